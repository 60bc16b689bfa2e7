#pragma once

#include "cma/kernel/state.hpp"
#include "simd/math.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Sends the mean back to the segment's best point, with shorter steps, after a generation that
/// says nothing about where to go: it gave no finite value, or all of it was worse than the start.
template <class Dim>
class Retreat {
 public:
  /// `start_value` is that of the mean, or +∞. With `holds`, the mean stays until it is matched.
  HWY_INLINE void start(Mask mask, const Distribution<Dim>& distribution, double start_value,
                        bool holds) {
    for (int j = 0; j < distribution.d; ++j) {
      best_point_[j] = select(mask, distribution.mean[j], best_point_[j]);
    }
    best_value_ = select(mask, start_value, best_value_);
    to_match_ = select(mask, holds ? min(start_value, kLargest) : kLargest, to_match_);
    in_a_row_ = where(!mask, in_a_row_);
  }

  /// `best_point` is the generation's. Tells where to retreat.
  HWY_INLINE Mask observe(Real best_value, const Real* best_point, Dim d) {
    const Mask improved = best_value < best_value_;
    for (int j = 0; j < d; ++j) best_point_[j] = select(improved, best_point[j], best_point_[j]);
    best_value_ = min(best_value, best_value_);
    const Mask retreats = (best_value > to_match_) & is_finite(best_value_);
    to_match_ = select(retreats, to_match_, kLargest);
    in_a_row_ = where(retreats, in_a_row_ + 1);
    return retreats;
  }

  /// `sigma` is the one that the generation was drawn with. It is halved, and shrinks ever faster,
  /// so that a box that is too wide by many orders of magnitude costs few generations.
  HWY_INLINE void apply(Mask mask, Real sigma, Distribution<Dim>& distribution) const {
    for (int j = 0; j < distribution.d; ++j) {
      distribution.mean[j] = select(mask, best_point_[j], distribution.mean[j]);
    }
    const Real factor = exp(-std::numbers::ln2 * min(fma(in_a_row_, 0.25, 0.75), 16));
    distribution.sigma = select(mask, sigma * factor, distribution.sigma);
  }

 private:
  static constexpr double kLargest = std::numeric_limits<double>::max();

  Vector<Dim> best_point_{};
  Real best_value_ = kInfinity;
  Real to_match_ = kLargest;
  Real in_a_row_ = 0;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
