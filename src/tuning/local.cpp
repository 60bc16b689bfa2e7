// Improves the best settings so far by a few parameters at a time, beginning with the space's
// `first`. It is for large spaces in which good settings are known and most others are far worse.
#include <algorithm>
#include <cmath>
#include <functional>

#include "tuning/full_runs_tuner.hpp"
#include "tuning/neighbours.hpp"
#include "tuning/tuners.hpp"

namespace cmatune {
namespace {

class LocalTuner final : public FullRunsTuner {
 public:
  explicit LocalTuner(const TunerSpec& spec)
      : FullRunsTuner(spec), records_(coordinates().size()) {}

  [[nodiscard]] std::optional<Answer> answer() const override {
    if (members_.empty()) return {};
    const Member& best = std::ranges::max(
        members_, {}, [&](const Member& one) { return assured(one, kCautionOfAnswer); });
    return Answer{best.configuration, best.mean()};
  }

 private:
  static constexpr int kGenerationSize = 12;
  static constexpr int kScoredAgain = 2;
  static constexpr int kMostScores = 6;
  static constexpr std::size_t kMostMembers = 24;
  /// Standard errors by which a mean is lowered, since the highest of many is partly luck.
  static constexpr double kCaution = 1;
  static constexpr double kCautionOfAnswer = 2;

  struct Member {
    Configuration configuration;
    int count = 0;
    double sum = 0;
    double variances = 0;  ///< The sum of its scores' squared standard errors.

    [[nodiscard]] double mean() const { return sum / count; }
  };

  /// A change that raised a score, and may raise that of other settings too.
  struct Move {
    Configuration from;
    Configuration to;
    double gain = 0;
  };

  /// How often a change of one parameter was tried, and how often it paid.
  struct AxisRecord {
    double tries = 0;
    double wins = 0;
  };

  std::vector<Configuration> propose() override {
    Random random(generation_stream());
    std::vector<Configuration> generation;
    parents_.clear();
    for (std::size_t i = 0; i < std::min<std::size_t>(members_.size(), 2 * kScoredAgain); ++i) {
      if (members_[i].count < kMostScores && generation.size() < kScoredAgain)
        generation.push_back(members_[i].configuration);
    }
    parents_.resize(generation.size());
    while (generation.size() < kGenerationSize) {
      if (members_.empty()) {
        parents_.emplace_back();
        generation.push_back(coordinates().random_configuration(random));
        continue;
      }
      const Member& parent = members_[early_index(members_.size(), 0.5, random)];
      parents_.emplace_back(parent);
      generation.push_back(child_of(parent.configuration, generation, random));
    }
    return generation;
  }

  /// Each index is `ratio` times as likely as the one before.
  static std::size_t early_index(std::size_t size, double ratio, Random& random) {
    std::size_t index = 0;
    while (random.uniform() < ratio) ++index;
    return index % size;
  }

  Configuration child_of(const Configuration& parent, std::span<const Configuration> siblings,
                         Random& random) const {
    constexpr int kMostDraws = 30;
    constexpr double kRepeatsMove = 0.35;
    for (int draw = 0; draw < kMostDraws; ++draw) {
      Configuration child = parent;
      if (!moves_.empty() && random.uniform() < kRepeatsMove) {
        repeat(moves_[early_index(moves_.size(), 0.8, random)], child);
      } else {
        for (std::size_t left = 1 + early_index(4, 0.35, random); left > 0; --left)
          change_one(child, random);
      }
      const std::optional<Configuration> found = settled(std::move(child), coordinates(), random);
      if (found && std::ranges::count(siblings, *found) == 0 &&
          std::ranges::count(members_, *found, &Member::configuration) == 0)
        return *found;
    }
    return coordinates().random_configuration(random);
  }

  void repeat(const Move& move, Configuration& configuration) const {
    for (const Axis& axis : coordinates().axes()) {
      const Parameter& parameter = *axis.domain().parameter;
      if (parameter.get(move.to) != parameter.get(move.from))
        parameter.set(configuration, parameter.get(move.to));
    }
  }

  /// Those that were seldom tried, or have paid, are chosen most often.
  void change_one(Configuration& configuration, Random& random) const {
    const Space& space = coordinates().space();
    const Axis* chosen = nullptr;
    double total = 0;
    for (int i = 0; i < coordinates().size(); ++i) {
      const Axis& axis = coordinates().axes()[i];
      if (!is_active(space, *axis.domain().parameter, configuration)) continue;
      const double weight = (1 + 3 * records_[i].wins) / (1 + records_[i].tries);
      if (random.uniform() * (total += weight) <= weight) chosen = &axis;
    }
    if (chosen == nullptr) return;
    const Parameter& parameter = *chosen->domain().parameter;
    const Value value = parameter.get(configuration);
    const Value home = space.first.empty() ? value : parameter.get(space.first.front());
    parameter.set(configuration, neighbour_of(value, *chosen, home, random));
  }

  void learn(std::span<const Candidate> generation, std::span<const Score> scores) override {
    for (std::size_t i = 0; i < generation.size(); ++i) {
      const Configuration& configuration = generation[i].configuration;
      const double value = scores[i].value;
      auto member = std::ranges::find(members_, configuration, &Member::configuration);
      if (member == members_.end()) member = members_.insert(member, {configuration});
      if (member->count > 0) {
        const double deviation = value - member->mean();
        repeat_squares_ += deviation * deviation * member->count / (member->count + 1);
        ++repeats_;
      }
      ++member->count;
      member->sum += value;
      member->variances += scores[i].standard_error * scores[i].standard_error;
      if (i < parents_.size() && parents_[i]) judge(*parents_[i], *member);
    }
    std::ranges::stable_sort(members_, std::greater{},
                             [&](const Member& one) { return assured(one, kCaution); });
    std::ranges::stable_sort(moves_, std::greater{}, &Move::gain);
    members_.resize(std::min(members_.size(), kMostMembers));
    moves_.resize(std::min(moves_.size(), kMostMembers));
    // Early gains are the largest, and must make way once the best settings hold them.
    for (Move& move : moves_) move.gain *= 0.8;
  }

  void judge(const Member& parent, const Member& child) {
    const double gain = assured(child, kCaution) - parent.mean();
    if (gain > 0) moves_.push_back({parent.configuration, child.configuration, gain});
    for (int i = 0; i < coordinates().size(); ++i) {
      const Parameter& parameter = *coordinates().axes()[i].domain().parameter;
      if (parameter.get(parent.configuration) == parameter.get(child.configuration)) continue;
      ++records_[i].tries;
      records_[i].wins += gain > 0 ? 1 : 0;
    }
  }

  /// Few runs may show no spread by chance, so the spread of repeated scores counts too.
  [[nodiscard]] double assured(const Member& member, double caution) const {
    const double variance =
        std::max(member.variances / member.count, repeat_squares_ / std::max(repeats_, 1.0));
    return member.mean() - caution * std::sqrt(variance / member.count);
  }

  std::vector<Member> members_;                 ///< The best first.
  std::vector<Move> moves_;                     ///< Likewise.
  std::vector<std::optional<Member>> parents_;  ///< Of the generation last proposed.
  std::vector<AxisRecord> records_;
  double repeat_squares_ = 0;
  double repeats_ = 0;
};

}  // namespace

std::unique_ptr<Tuner> make_local_tuner(const TunerSpec& spec) {
  return std::make_unique<LocalTuner>(spec);
}

}  // namespace cmatune
