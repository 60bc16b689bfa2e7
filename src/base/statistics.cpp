#include "base/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

namespace cmatune {
namespace {

struct RankSum {
  double u = 0;     ///< Pairs in which x is greater; a tie counts half.
  double ties = 0;  ///< Σ t³ − t over the groups of t equal values.
};

RankSum rank_sum(std::span<const double> x, std::span<const double> y) {
  std::vector<std::pair<double, bool>> pooled;
  pooled.reserve(x.size() + y.size());
  for (const double value : x) pooled.emplace_back(value, true);
  for (const double value : y) pooled.emplace_back(value, false);
  std::ranges::sort(pooled);
  RankSum sum;
  double lower_y = 0;
  for (std::size_t first = 0, end = 0; first < pooled.size(); first = end) {
    double of_x = 0;
    do {
      of_x += pooled[end].second ? 1 : 0;
    } while (++end < pooled.size() && pooled[end].first == pooled[first].first);
    const double size = end - first;
    sum.u += of_x * (lower_y + (size - of_x) / 2);
    sum.ties += size * size * size - size;
    lower_y += size - of_x;
  }
  return sum;
}

/// P(U ≤ u) without ties. The orderings with U = k are counted by the coefficient of q^k in the
/// product over i = 1 … small of (1 − q^(large + i)) / (1 − q^i).
double exact_lower_tail(std::int64_t small, std::int64_t large, std::int64_t u) {
  if (u < 0) return 0;
  // Beyond the middle the counts would be small differences of large numbers.
  if (2 * u > small * large) return 1 - exact_lower_tail(small, large, small * large - u - 1);
  std::vector<double> counts{1};
  counts.resize(u + 1);
  double orderings = 1;
  for (std::int64_t i = 1; i <= small; ++i) {
    for (std::int64_t k = u; k >= large + i; --k) counts[k] -= counts[k - large - i];
    for (std::int64_t k = i; k <= u; ++k) counts[k] += counts[k - i];
    orderings = orderings * (large + i) / i;
  }
  return std::accumulate(counts.begin(), counts.end(), 0.0) / orderings;
}

double quantile_of_sorted(std::span<const double> sorted, double share) {
  const double position = share * (sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - below);
}

/// A mean, or a difference of means, as Student's distribution describes it.
struct Estimate {
  double value = 0;
  double variance = 0;
  double freedom = 0;
};

Estimate estimate_of_mean(std::span<const double> values) {
  const double count = values.size();
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return {centre, squares / (count - 1) / count, count - 1};
}

Interval interval_of(const Estimate& estimate) {
  double margin = estimate.variance == 0 ? 0 : std::numeric_limits<double>::quiet_NaN();
  if (estimate.variance > 0) {
    margin =
        quantile(boost::math::students_t(estimate.freedom), 0.975) * std::sqrt(estimate.variance);
  }
  return {estimate.value, estimate.value - margin, estimate.value + margin};
}

}  // namespace

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

RankExcess rank_excess(std::span<const double> x, std::span<const double> y) {
  const auto [u, ties] = rank_sum(x, y);
  const double pairs = x.size() * y.size();
  const double count = x.size() + y.size();
  return {u - pairs / 2, pairs / 12 * (count + 1 - ties / (count * (count - 1)))};
}

double mann_whitney_greater(std::span<const double> x, std::span<const double> y) {
  constexpr std::int64_t kLargestExact = 8;
  const auto [u, ties] = rank_sum(x, y);
  const std::int64_t small = std::min(std::ssize(x), std::ssize(y));
  const std::int64_t large = std::max(std::ssize(x), std::ssize(y));
  const double pairs = small * large;
  if (small <= kLargestExact && ties == 0) {
    return exact_lower_tail(small, large, std::llround(pairs - u));
  }
  const RankExcess excess = rank_excess(x, y);
  if (excess.variance <= 0) return 1;
  const double z = (excess.pairs - 0.5) / std::sqrt(excess.variance);
  return std::erfc(z / std::numbers::sqrt2) / 2;
}

BoxPlot box_plot(std::vector<double> values) {
  std::ranges::sort(values);
  BoxPlot box{.lower_quartile = quantile_of_sorted(values, 0.25),
              .median = quantile_of_sorted(values, 0.5),
              .upper_quartile = quantile_of_sorted(values, 0.75)};
  const double reach = 1.5 * (box.upper_quartile - box.lower_quartile);
  box.low = box.lower_quartile;
  box.high = box.upper_quartile;
  for (const double value : values) {
    if (value < box.lower_quartile - reach || value > box.upper_quartile + reach) {
      box.outliers.push_back(value);
    } else {
      box.low = std::min(box.low, value);
      box.high = std::max(box.high, value);
    }
  }
  return box;
}

Interval mean_interval(std::span<const double> values) {
  return interval_of(estimate_of_mean(values));
}

Interval paired_interval(std::span<const double> a, std::span<const double> b) {
  std::vector<double> differences(a.size());
  std::ranges::transform(a, b, differences.begin(), std::minus{});
  return mean_interval(differences);
}

Interval difference_interval(std::span<const double> a, std::span<const double> b) {
  const Estimate x = estimate_of_mean(a);
  const Estimate y = estimate_of_mean(b);
  const double variance = x.variance + y.variance;
  const double freedom =
      variance * variance /
      (x.variance * x.variance / x.freedom + y.variance * y.variance / y.freedom);
  return interval_of({x.value - y.value, variance, freedom});
}

}  // namespace cmatune
