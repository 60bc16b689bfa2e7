// The noise-aware tuner of docs/race.md: the space's first settings, a search guided by a
// regression, a final, and one more scoring of the winner.
#include <algorithm>
#include <numeric>

#include "tuning/race/final.hpp"
#include "tuning/race/population.hpp"
#include "tuning/tuners.hpp"

namespace cmatune {
namespace {

class RaceTuner final : public Tuner {
 public:
  explicit RaceTuner(const TunerSpec& spec) : schedule_(spec), population_(spec, schedule_) {
    const auto first = spec.space.first.begin();
    generation_ = {
        Stage::first, {first, first + schedule_.first_settings}, schedule_.rounds_per_candidate};
    if (generation_.configurations.empty()) generation_ = next_generation();
  }

  std::vector<Candidate> ask() override {
    std::vector<Candidate> generation;
    std::uint64_t stream = told_;
    for (const Configuration& configuration : generation_.configurations) {
      // Finalists are alike, so the same random numbers make their differences less noisy.
      if (generation_.stage == Stage::final) stream = told_;
      for (std::int64_t left = generation_.rounds; left > 0;
           left -= schedule_.rounds_per_candidate) {
        const int rounds = std::min<std::int64_t>(left, schedule_.rounds_per_candidate);
        generation.push_back({configuration, {0, rounds * schedule_.runs_per_round}, stream++});
      }
    }
    return generation;
  }

  void tell(std::span<const Candidate> generation, std::span<const Score> scores) override {
    std::vector<double> means(generation_.configurations.size());
    const std::size_t candidates_each = generation.size() / means.size();
    const double runs_each = generation_.rounds * schedule_.runs_per_round;
    for (std::size_t i = 0; i < generation.size(); ++i) {
      means[i / candidates_each] += generation[i].runs.count / runs_each * scores[i].value;
    }
    told_ += generation.size();
    learn(means);
    generation_ = next_generation();
  }

  [[nodiscard]] std::optional<Answer> answer() const override { return answer_; }

 private:
  enum class Stage { first, search, final, check };

  /// One generation: settings that all get the same number of rounds.
  struct Generation {
    Stage stage = Stage::first;
    std::vector<Configuration> configurations;
    std::int64_t rounds = 0;
  };

  void learn(std::span<const double> means) {
    switch (generation_.stage) {
      case Stage::first:
        return rank_first_settings(means);
      case Stage::search:
        answer_ = population_.learn(means);
        return;
      case Stage::final:
        answer_ = final_->learn(means);
        return;
      case Stage::check:
        answer_ = {generation_.configurations.front(), means.front()};
        return;
    }
  }

  /// The best few go to the final.
  void rank_first_settings(std::span<const double> means) {
    constexpr std::size_t kMostQualified = 4;
    std::vector<int> order(means.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](int i) { return means[i]; });
    order.resize(std::min(order.size(), kMostQualified));
    for (const int i : order) favourites_.push_back(generation_.configurations[i]);
    answer_ = {favourites_.front(), means[order.front()]};
  }

  Generation next_generation() {
    if (generation_.stage == Stage::check) return {Stage::check};
    if (!population_.finished()) {
      return {Stage::search, population_.configurations(), schedule_.rounds_per_point};
    }
    if (!final_) {
      // After the best first setting, which is the safer answer if no final is affordable.
      favourites_.insert(favourites_.begin() + (favourites_.empty() ? 0 : 1), population_.summit());
      final_.emplace(favourites_, population_.ranking(), schedule_.final_rounds,
                     population_.noise());
    }
    if (!final_->decided()) return {Stage::final, final_->configurations(), final_->rounds_each()};
    return {Stage::check, final_->configurations(), schedule_.check_rounds + final_->rounds_left()};
  }

  Schedule schedule_;
  Population population_;
  std::vector<Configuration> favourites_;
  std::optional<Final> final_;
  Generation generation_;
  std::uint64_t told_ = 0;
  std::optional<Answer> answer_;
};

}  // namespace

std::unique_ptr<Tuner> make_race(const TunerSpec& spec) {
  return std::make_unique<RaceTuner>(spec);
}

}  // namespace cmatune
