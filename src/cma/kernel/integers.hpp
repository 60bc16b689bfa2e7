// Discrete coordinates, by the margin or by a lower bound on their steps and integer centering
// (Marty, Hansen, Auger, Semet and Héron 2024).
#pragma once

#include "cma/kernel/state.hpp"
#include "cma/margin.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Takes the margin step on each discrete coordinate of the lanes in the mask.
template <class Dim>
HWY_NOINLINE void keep_margin(State<Dim>& s, Mask mask) {
  constexpr double kLeastStep = 1e-3;
  for (int j = 0; j < s.d; ++j) {
    const int levels = s.region.coordinates[j].levels;
    if (levels == 0) continue;
    const Real deviation = s.sigma * sqrt(s.variance(j));
    if (s.region.precision == Precision::point) {
      // At an outermost level the margin lets the steps shrink, until rounding would swallow them.
      s.scale[j] = max(s.scale[j], kLeastStep / levels / deviation);
    }
    for_each_lane(mask, [&](int lane) {
      double& mean = at(s.mean[j], lane);
      double& scale = at(s.scale[j], lane);
      const MarginCoordinate moved =
          margin_step({mean, scale}, at(deviation, lane), levels, at(s.rates.alpha, lane));
      mean = moved.mean;
      scale = moved.scale;
    });
  }
}

HWY_INLINE Real nearest_level(Real x, double spacing) {
  return fma(round((clamp(x, -kBound, kBound) + kBound) * (1 / spacing)), spacing, -kBound);
}

/// A parent that has left the mean's level has only just crossed the threshold, as a rule, and
/// would hardly move the mean. So it is put on its level. The other parents move towards theirs by
/// as much as makes up for that, if they can.
template <class Dim>
HWY_NOINLINE void centre_parents(const State<Dim>& s, Real parents, MatrixRef ranked) {
  for (int j = 0; j < s.d; ++j) {
    if (s.region.coordinates[j].levels == 0) continue;
    const VectorRef x = ranked.column(j).first(largest(parents));
    const double spacing = spacing_of(s.region.coordinates[j].levels);
    const Real own_level = nearest_level(s.mean[j], spacing);
    Real bias = 0;
    Real room_up = 0;
    Real room_down = 0;
    for (int i = 0; i < x.size; ++i) {
      const Real level = nearest_level(x[i], spacing);
      const Real move = where(parents > i, level - x[i]);
      const Mask stayed = equal(level, own_level);
      bias += where(!stayed, move);
      room_up += where(stayed, max(move, 0));
      room_down += where(stayed, min(move, 0));
      x[i] = select(stayed | (parents <= i), x[i], level);
    }
    const Real room = select(bias < 0, room_up, room_down);
    const Real share = where(room * bias < 0, min(-bias / room, 1));
    for (int i = 0; i < x.size; ++i) {
      const Real move = own_level - x[i];
      const Mask stayed = equal(nearest_level(x[i], spacing), own_level);
      x[i] += where(stayed & (parents > i) & (move * bias < 0), share * move);
    }
  }
}

/// Keeps the standard deviation of each discrete coordinate at `least_step` levels or more.
/// `stretch` is what that has done to A so far. It is taken back as σ rises, which it just has by
/// `growth`, or the steps would soon span all levels.
template <class Dim>
HWY_NOINLINE void keep_least_steps(State<Dim>& s, Mask mask, Real growth, Vector<Dim>& stretch) {
  for (int j = 0; j < s.d; ++j) {
    if (s.region.coordinates[j].levels == 0) continue;
    const Real least = s.rates.least_step * spacing_of(s.region.coordinates[j].levels);
    const Real relief = 1 / clamp(growth, 1, stretch[j]);
    const Real factor = select(mask, max(least / s.deviation(j), relief), 1);
    s.scale[j] *= factor;
    stretch[j] *= factor;
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
