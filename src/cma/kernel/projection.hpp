// Under `project`, points beyond a bound are all alike, and the mean may leave the box.
#pragma once

#include "cma/kernel/bounds.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Nothing would draw back a mean that has left the box. So it stays so near that one point in ten
/// falls inside, in some coordinate. limit(j, lowest, highest) gets those limits.
template <class Dim, class Limit>
HWY_NOINLINE void for_each_mean_limit(const State<Dim>& s, Limit limit) {
  constexpr double kShareInside = 0.1;
  Real outside = 0;
  for (int j = 0; j < s.d; ++j) outside += where(is_outside(s.mean[j], s.region.coordinates[j]), 1);
  const Real deviations = -normal_quantile(kShareInside / max(outside, 1));
  for (int j = 0; j < s.d; ++j) {
    const Coordinate& c = s.region.coordinates[j];
    // A discrete coordinate's points are alike from its outermost threshold on.
    const double alike_inside = c.levels > 0 ? spacing_of(c.levels) / 2 : 0;
    const Real beyond = max(deviations * s.deviation(j) - alike_inside, 0);
    limit(j, c.lower - beyond, c.upper + beyond);
  }
}

/// The paths would take a step that the mean does not make for a reason to grow σ.
template <class Dim>
HWY_INLINE void limit_delta(State<Dim>& s) {
  for_each_mean_limit(s, [&](int j, Real lowest, Real highest) {
    const Real inverse_reach = 1 / s.reach(j);
    s.delta[j] = clamp(s.delta[j], min((lowest - s.mean[j]) * inverse_reach, 0),
                       max((highest - s.mean[j]) * inverse_reach, 0));
  });
}

template <class Dim>
HWY_INLINE void limit_mean(State<Dim>& s) {
  for_each_mean_limit(s,
                      [&](int j, Real low, Real high) { s.mean[j] = clamp(s.mean[j], low, high); });
}

/// An optimum that is much nearer to a bound than the steps are long looks as if it lay on the
/// bound: each point that falls inside overshoots it. So when the rest has converged, such a
/// coordinate's steps are shortened until a point inside matches the best value, within
/// `tolerance`. `settled` is 1 where one has. Only generations whose values are `all_true` can
/// show that. Tells in which lanes a bound is still in doubt.
template <class Dim>
HWY_NOINLINE Mask probe_bounds(State<Dim>& s, Real tolerance, Vector<Dim>& settled, Mask all_true) {
  constexpr double kShortening = 0x1p-10;
  constexpr double kResolution = 0x1p-48;
  const VectorView values = s.values();
  const Real count = s.population.count;
  const Real best = s.selection.best;
  const Real worse_from = best + tolerance;
  Real alike = 0;
  for (int i = 0; i < values.size; ++i) alike += where((count > i) & (values[i] <= worse_from), 1);
  fill(settled, 0, !(abs(best - s.selection.last_best) <= tolerance));
  const Mask converged = (2 * alike > count) & is_finite(best);
  Mask in_doubt = no_lanes();
  for (int j = 0; j < s.d && any(converged); ++j) {
    const Coordinate& c = s.region.coordinates[j];
    if (c.levels > 0) continue;
    const Real bound = clamp(s.mean[j], c.lower, c.upper);
    const Mask doubted = converged & is_outside(s.mean[j], c) & (settled[j] < 1) &
                         (s.deviation(j) > max(kResolution * abs(bound), kSmallestStep));
    Mask overshot = no_lanes();
    Mask matched = no_lanes();
    for (int i = 0; i < values.size; ++i) {
      const Mask inside = all_true & (count > i) & !equal(s.x()[i][j], bound);
      overshot = overshot | (inside & (values[i] > worse_from));
      matched = matched | (inside & (values[i] <= worse_from));
    }
    settled[j] = select(doubted & matched, 1, settled[j]);
    s.scale[j] = select(doubted & overshot & !matched, kShortening * s.scale[j], s.scale[j]);
    in_doubt = in_doubt | doubted;
  }
  return in_doubt;
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
