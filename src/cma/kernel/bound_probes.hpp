#pragma once

#include "cma/kernel/bounds.hpp"
#include "cma/kernel/state.hpp"
#include "cma/region.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Under `project`, an optimum that is much nearer to a bound than the steps are long looks as if
/// it lay on the bound: each point that falls inside overshoots it. So when the rest has converged,
/// such a coordinate's steps are shortened until a point inside is no longer worse.
template <class Dim>
class BoundProbes {
 public:
  /// Values within `tolerance` count as equal. Tells in which lanes a bound is still in doubt.
  HWY_NOINLINE Mask observe(const Region& region, const Population& population, Real best,
                            Real last_best, Real tolerance, Distribution<Dim>& now) {
    const Real* const values = population.values.data();
    const Real worse_from = best + tolerance;
    Real alike = 0;
    for (int i = 0; i < population.rows; ++i) {
      alike += where((population.count > i) & (values[i] <= worse_from), 1);
    }
    const Mask stayed = abs(best - last_best) <= tolerance;
    set_all(settled_, now.d, 0, !stayed);
    const Mask converged = (2 * alike > population.count) & is_finite(best);
    Mask in_doubt = no_lanes();
    for (int j = 0; j < now.d && any(converged); ++j) {
      const Coordinate& c = region.coordinates[j];
      if (c.levels > 0) continue;
      const Real bound = clamp(now.mean[j], c.lower, c.upper);
      const Mask doubted = converged & is_outside(now.mean[j], c) & (settled_[j] < 1) &
                           (now.deviation(j) > max(0x1p-48 * abs(bound), kSmallestStep));
      Mask overshot = no_lanes();
      Mask matched = no_lanes();
      for (int i = 0; i < population.rows; ++i) {
        const Mask inside = (population.count > i) & !equal(population.x[i * now.d + j], bound);
        overshot = overshot | (inside & (values[i] > worse_from));
        matched = matched | (inside & (values[i] <= worse_from));
      }
      settled_[j] = select(doubted & matched, 1, settled_[j]);
      now.scale[j] =
          select(doubted & overshot & !matched, kShortening * now.scale[j], now.scale[j]);
      in_doubt = in_doubt | doubted;
    }
    return in_doubt;
  }

 private:
  static constexpr double kShortening = 0x1p-10;

  Vector<Dim> settled_{};  ///< 1 where a point inside has matched the present best value.
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
