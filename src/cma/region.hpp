#pragma once

#include <algorithm>
#include <vector>

#include "cma/limits.hpp"
#include "cmatune/settings.hpp"

namespace cmatune {

/// One coordinate of the CMA-ES. As it comes, it is one of [−5, 5]^d.
struct Coordinate {
  /// 0 for a continuous one, or the number of its levels, at least 2; see cma/margin.hpp.
  int levels = 0;
  double lower = -kBound;
  double upper = kBound;
  /// Whether a bound only stands in for an infinite one.
  bool open = false;
  /// A restart draws its mean from centre ± 5·unit, and its steps are σ·unit long.
  double centre = 0;
  double unit = 1;

  /// Of where a restart may begin.
  [[nodiscard]] double lowest() const { return std::max(lower, centre - kBound * unit); }
  [[nodiscard]] double highest() const { return std::min(upper, centre + kBound * unit); }
};

/// Where the CMA-ES searches, in its own coordinates. `Frame` makes one from a user's box.
struct Region {
  std::vector<Coordinate> coordinates;
  /// The first point and the first mean. If empty, the first segment begins like a restart.
  std::vector<double> start = {};
  /// The first segment's standard deviations, in place of σ·unit. May be empty.
  std::vector<double> step = {};
  Precision precision = Precision::box;

  [[nodiscard]] int dimension() const { return static_cast<int>(coordinates.size()); }
  [[nodiscard]] int discrete_count() const {
    return static_cast<int>(std::ranges::count_if(coordinates, &Coordinate::levels));
  }
};

}  // namespace cmatune
