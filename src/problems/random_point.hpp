#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cma/frame.hpp"
#include "simd/scalar.hpp"

namespace cmatune {

/// Anywhere in the box, in the user's units; around the start where the box has no end.
inline void draw_point(const Frame& frame, Random& random, std::span<double> point) {
  std::vector<double> x;
  for (const Coordinate& c : frame.region().coordinates) {
    const double offset = kBound * c.unit * (2 * random.uniform() - 1);
    x.push_back(std::clamp(c.centre + offset, c.lower, c.upper));
  }
  frame.to_user(x, x);
  std::ranges::copy(x, point.begin());
}

}  // namespace cmatune
