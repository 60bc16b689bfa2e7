#include "problems/measure.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simd/scalar.hpp"

namespace cmatune {
namespace {

/// What one target is worth to the measures that count it in fractions.
constexpr std::int64_t kWholeTarget = std::int64_t{1} << 30;

/// Σ ln((B + 1)/t) / ln(B + 1) over the hitting times. Their product spares most logarithms.
double log_area(const RunProgress& run) {
  constexpr double kFarFromOverflow = 1e280;
  double log_times = 0;
  double product = 1;
  for (const std::uint32_t time : run.times) {
    product *= time;
    if (product < kFarFromOverflow) continue;
    log_times += scalar::log(product);
    product = 1;
  }
  return std::ssize(run.times) - (log_times + scalar::log(product)) / scalar::log(run.budget + 1.0);
}

/// The targets that were hit, and the part of the way from the last of them to the next.
double targets_at_end(const RunProgress& run) {
  const std::size_t reached = run.times.size();
  if (reached == 0 || reached == run.targets.size()) return reached;
  const double hit = run.targets[reached - 1];
  const double next = run.targets[reached];
  const bool has_log_scale = next > 0 && std::isfinite(hit / next) && hit / next > 1;
  const double part = has_log_scale ? scalar::log(hit / run.gap) / scalar::log(hit / next)
                                    : (hit / 2 - run.gap / 2) / (hit / 2 - next / 2);
  return reached + (part > 0 ? std::min(part, 1.0) : 0);
}

}  // namespace

std::int64_t earned_by(MeasureKind measure, const RunProgress& run) {
  if (measure == MeasureKind::auc) {
    return std::ssize(run.times) * (run.budget + 1) -
           std::accumulate(run.times.begin(), run.times.end(), std::int64_t{0});
  }
  return std::llround(kWholeTarget *
                      (measure == MeasureKind::log_auc ? log_area(run) : targets_at_end(run)));
}

std::int64_t most_earned_by(MeasureKind measure, int targets, std::int64_t budget) {
  return targets * (measure == MeasureKind::auc ? budget : kWholeTarget);
}

}  // namespace cmatune
