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
  explicit Retreat(Dim d) : best_point_(d, 0) {}

  /// `start_value` is that of the mean, or +∞.
  HWY_INLINE void start(const State<Dim>& s, Mask mask, double start_value) {
    // The mean stays until its value is matched, unless a step was given to say how far to look.
    const bool holds = s.settings.retreat && s.region.step.empty();
    copy(s.mean, best_point_, mask);
    best_value_ = select(mask, start_value, best_value_);
    to_match_ = select(mask, holds ? min(start_value, kLargest) : kLargest, to_match_);
    in_a_row_ = where(!mask, in_a_row_);
  }

  /// `best_point` is the generation's, and `sigma` what it was drawn with. Tells where it retreats.
  HWY_NOINLINE Mask follow(State<Dim>& s, VectorView best_point, Real sigma) {
    const Real best = s.selection.best;
    copy(best_point, best_point_, best < best_value_);
    best_value_ = min(best, best_value_);
    const Mask lost = (best > to_match_) & is_finite(best_value_);
    to_match_ = select(lost, to_match_, kLargest);
    in_a_row_ = where(lost, in_a_row_ + 1);

    const Mask retreats = s.running() & lost;
    copy(best_point_, s.mean, retreats);
    fill(s.p_c, 0, retreats);
    // Ever more, so that a box that is too wide by many orders of magnitude costs few generations.
    const Real halvings = min(fma(in_a_row_, 0.25, 0.75), kMostHalvings);
    s.sigma = select(retreats, sigma * exp(-std::numbers::ln2 * halvings), s.sigma);
    return retreats;
  }

 private:
  static constexpr double kLargest = std::numeric_limits<double>::max();
  static constexpr double kMostHalvings = 16;

  Vector<Dim> best_point_;
  Real best_value_ = kInfinity;
  Real to_match_ = kLargest;
  Real in_a_row_ = 0;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
