#include "cma_target/pilot_targets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/statistics.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

using Limits = std::numeric_limits<double>;
using Values = std::vector<double>;

/// Values above a stretch of this ratio, in which no run ever stood, are penalties.
constexpr double kCliff = 100;
constexpr int kTargetsBeyondBest = 8;

double quantile(Values values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * (values.size() - 1))];
}

/// ln(a / b), also where the ratio would overflow or b is subnormal.
double log_ratio(double a, double b) {
  int a_exponent = 0;
  int b_exponent = 0;
  const double fractions = std::frexp(a, &a_exponent) / std::frexp(b, &b_exponent);
  return scalar::log(fractions) + (a_exponent - b_exponent) * std::numbers::ln2;
}

/// x·e^−fall, likewise.
double lowered(double x, double fall) {
  const int halvings = static_cast<int>(fall / std::numbers::ln2);
  return std::ldexp(x * scalar::exp(halvings * std::numbers::ln2 - fall), -halvings);
}

/// The r ≥ 1 for which r + r² + … + r^count is `sum`.
double growth_for(double sum, int count) {
  double low = 1;
  double high = 2;
  for (int halving = 0; halving < 50; ++halving) {
    const double r = (low + high) / 2;
    double total = 0;
    for (int i = 0; i < count; ++i) total = (total + 1) * r;
    (total < sum ? low : high) = r;
  }
  return low;
}

/// Evenly on a log scale, unless that leaves fewer than half of them above `reached`, where most
/// runs spend their budget. Then half lie there, and the steps grow from there on.
Values spaced_gaps(double widest, double reached, double narrowest, int count) {
  const int steps = count - 1;
  const int upper = steps / 2;
  const double whole = log_ratio(widest, narrowest);
  double step = std::min(whole / steps, log_ratio(widest, reached) / upper);
  const double growth = growth_for(whole / step - upper, steps - upper);
  Values gaps{widest};
  double fall = 0;
  for (int i = 1; i < steps; ++i) {
    if (i > upper) step *= growth;
    gaps.push_back(std::max(lowered(widest, fall += step), narrowest));
  }
  gaps.push_back(narrowest);
  return gaps;
}

/// The runs on one instance, as gaps from the best result.
struct Survey {
  double best = Limits::infinity();
  double resolution = 0;  ///< Smaller gaps are rounding or noise.
  std::vector<Values> paths;
  Values short_results;  ///< Of those that improved on their first value.
  Values long_results;
};

Survey survey_of(std::span<const PilotRun* const> runs, const Problem& problem) {
  const double sign = sign_of(problem);
  Survey survey;
  for (const PilotRun* run : runs) survey.best = std::min(survey.best, sign * run->remeasured);
  const auto gap = [&](double value) {
    return std::min(sign * value - survey.best, Limits::max());
  };
  Values noises;
  for (const PilotRun* run : runs) {
    if (gap(run->remeasured) <= 2 * run->noise) noises.push_back(run->noise);
    Values& path = survey.paths.emplace_back();
    for (const double value : run->improvements) path.push_back(gap(value));
    if (run->budget > problem.budget) {
      survey.long_results.push_back(gap(run->remeasured));
    } else if (run->best != run->first) {
      survey.short_results.push_back(gap(run->remeasured));
    }
  }
  survey.resolution = std::max({2 * median(noises), 8 * Limits::epsilon() * std::abs(survey.best),
                                4 * Limits::denorm_min()});
  return survey;
}

/// A typical first gap that is no penalty. `passed` holds the gaps of all paths, rising.
double widest_gap(const Survey& survey, const Values& passed, double reached) {
  // Converging runs may leap too, so cliffs count only above where most runs make their way.
  double ceiling = std::max(reached, quantile(passed, 0.5));
  for (const double gap : passed) {
    if (gap > ceiling && gap / kCliff <= ceiling) ceiling = gap;
  }
  Values firsts;
  for (const Values& path : survey.paths) {
    const auto first = std::ranges::find_if(path, [&](double gap) { return gap <= ceiling; });
    if (first != path.end()) firsts.push_back(*first);
  }
  return firsts.empty() ? ceiling : median(firsts);
}

PilotTargets targets_of(const Survey& survey, int count) {
  Values passed;
  for (const Values& path : survey.paths) {
    if (path.size() == 1) continue;
    for (const double gap : path) {
      if (gap > survey.resolution) passed.push_back(gap);
    }
  }
  std::ranges::sort(passed);
  if (passed.empty()) passed.push_back(survey.resolution);
  const double narrowest = std::max(survey.resolution, passed.front() / 2);
  double reached = survey.short_results.empty() ? 0 : quantile(survey.short_results, 0.25);
  const double widest = std::max(widest_gap(survey, passed, reached), 2 * narrowest);
  reached = std::clamp(survey.short_results.empty() ? widest : reached, narrowest, widest / 2);

  // Long runs that end far apart have probably all missed the optimum.
  const double doubt =
      survey.long_results.empty() ? 0 : std::min(median(survey.long_results), reached);
  const int beyond =
      doubt > std::max(1e-6 * reached, 2 * survey.resolution) ? kTargetsBeyondBest : 0;
  PilotTargets targets{survey.best, spaced_gaps(widest, reached, narrowest, count - beyond)};
  for (int i = 1; i <= beyond; ++i) targets.gaps.push_back(-doubt / beyond * 2 * i);
  return targets;
}

/// Evenly on a log scale, from the median first value to near the best result.
PilotTargets format_1_targets(std::span<const PilotRun* const> runs, const Problem& problem) {
  Values firsts;
  Values bests;
  for (const PilotRun* run : runs) {
    firsts.push_back(sign_of(problem) * run->first);
    bests.push_back(sign_of(problem) * run->best);
  }
  std::ranges::sort(bests);
  const double best = bests.front();
  const double spread = median(firsts) - best;
  const double narrowest = std::max(
      {(bests[bests.size() / 4] - best) / 10, 1e-12 * spread, 1e-12 * std::abs(best), 1e-290});
  const double ratio = std::max(spread, 10 * narrowest) / narrowest;
  PilotTargets targets{.best = best, .value_scale = narrowest / kBbobPrecision};
  const int count = target_count(problem);
  for (int left = count - 1; left >= 0; --left) {
    targets.gaps.push_back(narrowest * scalar::pow(ratio, left / (count - 1.0)));
  }
  return targets;
}

}  // namespace

std::optional<PilotTargets> targets_from(std::span<const PilotRun* const> runs,
                                         const Problem& problem) {
  std::vector<const PilotRun*> usable;
  for (const PilotRun* run : runs) {
    if (std::isfinite(run->best) && std::isfinite(run->first)) usable.push_back(run);
  }
  if (usable.empty()) return {};
  if (usable.front()->budget == 0) return format_1_targets(usable, problem);
  return targets_of(survey_of(usable, problem), target_count(problem));
}

}  // namespace cmatune
