#pragma once

#include "cma/kernel/state.hpp"
#include "cma/margin.hpp"
#include "cma/region.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Takes the margin step on each discrete coordinate of the lanes in the mask.
template <class Dim>
HWY_NOINLINE void keep_margin(Distribution<Dim>& now, const Region& region, Real alpha, Mask mask) {
  for (int j = 0; j < now.d; ++j) {
    const int levels = region.coordinates[j].levels;
    if (levels == 0) continue;
    const Real deviation = now.sigma * sqrt(now.shape.covariance()[diagonal_at(j)]);
    if (region.precision == Precision::point) {
      // At an outermost level the margin lets the steps shrink, until rounding would swallow them.
      now.scale[j] = max(now.scale[j], 1e-3 / levels / deviation);
    }
    for_each_lane(mask, [&](int lane) {
      double& mean = at(now.mean[j], lane);
      double& scale = at(now.scale[j], lane);
      const MarginCoordinate moved =
          margin_step({mean, scale}, at(deviation, lane), levels, at(alpha, lane));
      mean = moved.mean;
      scale = moved.scale;
    });
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
