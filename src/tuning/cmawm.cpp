// CMA-ES with margin (Hamano et al. 2022) over one coordinate per tuned parameter.
#include "cma/margin.hpp"
#include "cma/search.hpp"
#include "tuning/full_runs_tuner.hpp"
#include "tuning/tuners.hpp"

namespace cmatune {
namespace {

/// The margin needs evenly spaced levels, so whole numbers on a log scale are searched as real
/// numbers and rounded.
int margin_levels(const Axis& axis) { return axis.domain().log ? 0 : axis.levels(); }

class MarginTuner final : public FullRunsTuner {
 public:
  MarginTuner(const TunerSpec& spec, bool plain) : FullRunsTuner(spec) {
    std::vector<int> levels;
    for (const Axis& axis : coordinates().axes()) levels.push_back(margin_levels(axis));
    search_ = make_meta_search(levels, spec.stream, plain);
  }

  [[nodiscard]] std::optional<SearchDistribution> distribution() const override {
    if (trying_first()) return {};
    return search_->distribution();
  }

 private:
  std::vector<Configuration> propose() override {
    const auto axes = coordinates().axes();
    std::vector<Configuration> generation;
    std::vector<double> point;
    for (const double x : search_->ask()) {
      const Axis& axis = axes[point.size()];
      const int levels = margin_levels(axis);
      point.push_back(levels > 0 ? axis.position_of_level(level_at(x, levels))
                                 : (x + kBound) / (2 * kBound));
      if (point.size() < axes.size()) continue;
      generation.push_back(coordinates().configuration_at(point));
      point.clear();
    }
    return generation;
  }

  void learn(std::span<const Candidate>, std::span<const Score> scores) override {
    if (trying_first()) return;
    const bool cut_short = scores.size() * coordinates().size() < search_->ask().size();
    if (cut_short) return;
    std::vector<double> values;
    values.reserve(scores.size());
    for (const Score& score : scores) values.push_back(-score.value);
    search_->tell(values);
  }

  std::unique_ptr<Search> search_;
};

}  // namespace

std::unique_ptr<Tuner> make_cmawm(const TunerSpec& spec) {
  return std::make_unique<MarginTuner>(spec, false);
}

std::unique_ptr<Tuner> make_default_cmawm(const TunerSpec& spec) {
  return std::make_unique<MarginTuner>(spec, true);
}

}  // namespace cmatune
