// Sequential model-based algorithm configuration (Hutter, Hoos and Leyton-Brown 2011), with the
// defaults of SMAC3 2.3's hyperparameter facade.
#include <algorithm>

#include "cma/quasi_random.hpp"
#include "tuning/full_runs_tuner.hpp"
#include "tuning/models/improvement_search.hpp"
#include "tuning/tuners.hpp"

namespace cmatune {
namespace {

constexpr int kCandidatesPerFit = 8;
constexpr int kDesignPointsPerParameter = 10;
constexpr double kRandomShare = 0.2;
constexpr int kTriesForANewPoint = 16;

/// Of costs scaled to end at 1 and to start as far above 0 as the 5th percentile is above them.
std::vector<double> log_scaled(std::vector<double> costs) {
  const double rank = 0.05 * (costs.size() - 1.0);
  const auto below = static_cast<std::size_t>(rank);
  std::vector<double> lowest(std::min(below + 2, costs.size()));
  std::ranges::partial_sort_copy(costs, lowest);
  const double percentile = lowest[below] + (rank - below) * (lowest.back() - lowest[below]);
  const double origin = lowest[0] - (percentile - lowest[0]) - 1e-10;
  const double width = std::ranges::max(costs) - origin;
  for (double& cost : costs) cost = scalar::log((cost - origin) / width);
  return costs;
}

class Smac final : public FullRunsTuner {
 public:
  explicit Smac(const TunerSpec& spec)
      : FullRunsTuner(spec),
        features_(coordinates()),
        design_stream_(spec.stream.child("design")) {}

 private:
  std::vector<Configuration> propose() override {
    std::vector<Configuration> generation = design_points();
    if (generation.size() == kCandidatesPerFit) return generation;
    Random random(generation_stream());
    forest_.fit(features_, points_, log_scaled(costs_), random, kernels_);
    const auto promising = promising_points(forest_, features_, points_, random, kernels_);
    auto next = promising.begin();
    // A small space runs out of new points. Then old ones are scored again.
    for (int repeats = 0; generation.size() < kCandidatesPerFit;) {
      CodedPoint point(features_.size());
      if (next == promising.end() || random.uniform() < kRandomShare) {
        features_.draw(point, random);
        ++repeats;
      } else {
        point = *next++;
      }
      const Configuration configuration = features_.configuration_at(point);
      const bool repeated =
          was_scored(features_.visible(point)) || std::ranges::count(generation, configuration) > 0;
      if (repeated && repeats < kTriesForANewPoint) continue;
      generation.push_back(configuration);
    }
    return generation;
  }

  /// SMAC3 starts with its whole design, cut to a quarter of the budget. Spreading the design over
  /// every fourth candidate gives it that size at any budget, so a study can be extended.
  [[nodiscard]] std::vector<Configuration> design_points() const {
    const auto design_size = [&](std::int64_t candidates) -> std::int64_t {
      if (candidates == 0) return 0;
      return std::clamp<std::int64_t>(candidates / 4, kCandidatesPerFit,
                                      kDesignPointsPerParameter * features_.size());
    };
    const std::int64_t first = design_size(proposed());
    const std::int64_t end = design_size(proposed() + kCandidatesPerFit);
    std::vector<Configuration> design;
    if (first == end) return design;
    QuasiRandom sobol;
    sobol.start_sobol_sequence(features_.size(), design_stream_);
    std::vector<double> point(features_.size());
    for (std::int64_t i = 0; i < end; ++i) {
      sobol.next(point.data(), 1);
      if (i >= first) design.push_back(coordinates().configuration_at(point));
    }
    return design;
  }

  [[nodiscard]] bool was_scored(std::span<const Code> point) const {
    for (auto row = points_.begin(); row != points_.end(); row += features_.size()) {
      if (std::equal(point.begin(), point.end(), row)) return true;
    }
    return false;
  }

  void learn(std::span<const Candidate> generation, std::span<const Score> scores) override {
    for (std::size_t i = 0; i < generation.size(); ++i) {
      const auto point = coordinates().point_of(generation[i].configuration);
      if (!point) continue;
      costs_.push_back(1 - scores[i].value);
      for (int feature = 0; feature < features_.size(); ++feature) {
        points_.push_back(features_.code_at(feature, (*point)[feature]));
      }
    }
  }

  Features features_;
  Stream design_stream_;
  ModelKernels kernels_ = model_kernels();
  /// [row][feature]
  std::vector<Code> points_;
  std::vector<double> costs_;
  Forest forest_;
};

}  // namespace

std::unique_ptr<Tuner> make_smac(const TunerSpec& spec) { return std::make_unique<Smac>(spec); }

}  // namespace cmatune
