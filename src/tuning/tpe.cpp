// The Tree-structured Parzen Estimator (Bergstra et al. 2011), with the defaults of Optuna 4.8.
#include <algorithm>

#include "tuning/full_runs_tuner.hpp"
#include "tuning/models/parzen.hpp"
#include "tuning/tuners.hpp"

namespace cmatune {
namespace {

constexpr int kStartupTrials = 10;
constexpr int kMostGoodTrials = 25;

/// The trials in which one parameter was active.
struct AxisHistory {
  struct Entry {
    double position;
    int trial;
  };
  std::vector<int> trials;
  /// By position up to `sorted`. Sorting waits for an `ask`, which keeps restoring cheap.
  std::vector<Entry> entries;
  std::ptrdiff_t sorted = 0;

  void sort() {
    const auto lower = [](const Entry& a, const Entry& b) { return a.position < b.position; };
    std::stable_sort(entries.begin() + sorted, entries.end(), lower);
    std::inplace_merge(entries.begin(), entries.begin() + sorted, entries.end(), lower);
    sorted = std::ssize(entries);
  }
};

class Tpe final : public FullRunsTuner {
 public:
  explicit Tpe(const TunerSpec& spec) : FullRunsTuner(spec), histories_(coordinates().size()) {}

 private:
  std::vector<Configuration> propose() override {
    Random random(generation_stream());
    std::vector<double> point(coordinates().size());
    const int trials = static_cast<int>(aucs_.size());
    if (trials < kStartupTrials) {
      std::vector<Configuration> startup(kStartupTrials - trials);
      for (Configuration& configuration : startup)
        configuration = coordinates().random_configuration(random);
      return startup;
    }
    is_good_.assign(trials, 0);
    for (int i = 0; i < std::min((trials + 9) / 10, kMostGoodTrials); ++i)
      is_good_[leaders_[i]] = 1;
    weights_.resize(trials);
    for (int axis = 0; axis < coordinates().size(); ++axis) {
      const std::vector<int>& active = histories_[axis].trials;
      if (axis == 0 || coordinates().conditional()) weigh(active);
      point[axis] = choose(axis, random);
    }
    return {coordinates().configuration_at(point)};
  }

  /// There are too few good trials for their age to count.
  void weigh(const std::vector<int>& trials) {
    const auto others = std::ranges::count_if(trials, [&](int trial) { return !is_good_[trial]; });
    const RecencyWeights recency(static_cast<int>(others));
    int rank = 0;
    for (const int trial : trials) weights_[trial] = is_good_[trial] ? 1 : recency(rank++);
  }

  /// Of some draws from the good trials' distribution, the one most unlike the other trials.
  double choose(int axis, Random& random) {
    AxisHistory& history = histories_[axis];
    history.sort();
    observations_.resize(history.entries.size());
    std::vector<WeightedPosition> good;
    good.reserve(kMostGoodTrials);
    auto other = observations_.begin();
    for (const auto [position, trial] : history.entries) {
      if (is_good_[trial]) {
        good.push_back({position, 1});
      } else {
        *other++ = {position, weights_[trial]};
      }
    }
    estimator_.fit(coordinates().axes()[axis], good);
    const ParzenEstimator::Draws draws = estimator_.draw(random);
    ParzenEstimator::Draws ratios = estimator_.likelihoods(draws);
    estimator_.fit(coordinates().axes()[axis], {observations_.begin(), other});
    std::ranges::transform(ratios, estimator_.likelihoods(draws), ratios.begin(), std::divides{});
    return draws[std::ranges::max_element(ratios) - ratios.begin()];
  }

  void learn(std::span<const Candidate> generation, std::span<const Score> scores) override {
    for (std::size_t i = 0; i < generation.size(); ++i) {
      const auto point = coordinates().point_of(generation[i].configuration);
      if (!point) continue;
      const int trial = static_cast<int>(aucs_.size());
      aucs_.push_back(scores[i].value);
      const auto higher = [&](int a, int b) { return aucs_[a] > aucs_[b]; };
      leaders_.insert(std::ranges::upper_bound(leaders_, trial, higher), trial);
      if (leaders_.size() > kMostGoodTrials) leaders_.pop_back();
      for (int axis = 0; axis < coordinates().size(); ++axis) {
        if ((*point)[axis] == Coordinates::kInactive) continue;
        histories_[axis].trials.push_back(trial);
        histories_[axis].entries.push_back({(*point)[axis], trial});
      }
    }
  }

  std::vector<double> aucs_;
  /// The best trials, best first.
  std::vector<int> leaders_;
  std::vector<AxisHistory> histories_;

  // Working space of `propose`.
  std::vector<char> is_good_;
  std::vector<double> weights_;
  std::vector<WeightedPosition> observations_;
  ParzenEstimator estimator_{model_kernels()};
};

}  // namespace

std::unique_ptr<Tuner> make_tpe(const TunerSpec& spec) { return std::make_unique<Tpe>(spec); }

}  // namespace cmatune
