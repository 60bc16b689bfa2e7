#include "cma/margin.hpp"

#include <algorithm>

#include "cma/limits.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

/// Between `level` and the one above it.
double threshold_above(int level, int levels) {
  return kBound * (2 * level + 2 - levels) / (levels - 1);
}

/// Φ⁻¹(1 − p)
double upper_quantile(double p) { return -scalar::normal_quantile(p); }

}  // namespace

int level_at(double x, int levels) {
  const double scaled = (x + kBound) / (2 * kBound) * (levels - 1);
  if (!(scaled > 0)) return 0;
  // Rounding can only blur which side of the one threshold near x it lies on.
  const int below = static_cast<int>(std::min<double>(scaled, levels - 2));
  return x > threshold_above(below, levels) ? below + 1 : below;
}

double position_of_level(int level, int levels) {
  return kBound * (2 * level + 1 - levels) / (levels - 1);
}

MarginCoordinate margin_step(MarginCoordinate before, double deviation, int levels, double alpha) {
  const int level = level_at(before.mean, levels);
  const double spread = deviation * before.scale;
  if (level == 0 || level == levels - 1) {
    const double threshold = threshold_above(level == 0 ? 0 : level - 1, levels);
    const double reach = spread * upper_quantile(alpha);
    return {std::clamp(before.mean, threshold - reach, threshold + reach), before.scale};
  }
  const double low = threshold_above(level - 1, levels);
  const double high = threshold_above(level, levels);
  double p_low = scalar::normal_cdf((low - before.mean) / spread);
  double p_high = scalar::normal_cdf((before.mean - high) / spread);
  const double p_middle = 1 - p_low - p_high;
  p_low = std::max(p_low, alpha / 2);
  p_high = std::max(p_high, alpha / 2);
  const double total = p_low + p_high + p_middle;
  const double excess = (1 - total) / (total - 1.5 * alpha);
  const auto quantile = [&](double p) {
    return upper_quantile(std::clamp(p + excess * (p - alpha / 2), 1e-10, 0.5 - 1e-10));
  };
  const double q_low = quantile(p_low);
  const double q_high = quantile(p_high);
  return {(low * q_high + high * q_low) / (q_low + q_high),
          (high - low) / ((q_low + q_high) * deviation)};
}

}  // namespace cmatune
