#include "runner/cost_scale.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

/// Sums and differences of costs up to this do not overflow.
constexpr double kLargestCost = 1e300;
/// Of a usual cost: what is left of it after rounding errors.
constexpr double kSmallestRatio = 1e-16;

/// The logarithm is mirrored at 0, so that a cost below all the pilot's still counts as better.
double position_of(double cost, double log_from) {
  cost = std::clamp(cost, -kLargestCost, kLargestCost);
  if (log_from == 0) return cost;
  return std::copysign(scalar::log(std::abs(cost) + log_from) - scalar::log(log_from), cost);
}

/// Its spread is 0 if the costs are all alike.
CostScale scale_of(std::vector<double> costs, bool is_log) {
  CostScale scale;
  if (is_log) scale.log_from = std::max(kSmallestRatio * std::abs(median(costs)), 1 / kLargestCost);
  for (double& cost : costs) cost = position_of(cost, scale.log_from);
  scale.centre = median(costs);
  for (double& cost : costs) cost = std::abs(cost - scale.centre);
  // The median, since one cost may be a penalty far above the others.
  scale.spread = median(costs) > 0 ? 2 * median(costs) : mean(costs);
  return scale;
}

}  // namespace

double CostScale::score(double cost) const {
  if (std::isinf(cost)) return 0;
  const double lead = centre - position_of(cost, log_from);
  return 0.5 + 0.5 * lead / (spread + std::abs(lead));
}

std::vector<CostScale> scales_from(std::span<const std::vector<double>> costs, CostAxis axis) {
  std::vector<double> all;
  for (const std::vector<double>& own : costs) all.insert(all.end(), own.begin(), own.end());
  const bool is_log =
      axis == CostAxis::automatic ? std::ranges::min(all) > 0 : axis == CostAxis::log;
  const CostScale pooled = scale_of(all, is_log);
  std::vector<CostScale> scales;
  std::vector<double> spreads;
  for (const std::vector<double>& own : costs) {
    scales.push_back(own.empty() ? pooled : scale_of(own, is_log));
    if (!own.empty() && scales.back().spread > 0) spreads.push_back(scales.back().spread);
  }
  const double usual = spreads.empty() ? 1 : median(spreads);
  for (CostScale& scale : scales) {
    // A spread from so few costs is rough, and those of logarithms compare between instances.
    if (is_log) scale.spread = (scale.spread + usual) / 2;
    if (scale.spread == 0) scale.spread = scale.centre != 0 ? std::abs(scale.centre) : usual;
  }
  return scales;
}

}  // namespace cmatune
