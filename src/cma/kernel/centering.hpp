// Discrete coordinates by a lower bound on their steps and integer centering (Marty, Hansen, Auger,
// Semet and Héron 2024), in place of the margin.
#pragma once

#include "cma/kernel/state.hpp"
#include "cma/margin.hpp"
#include "cma/region.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

HWY_INLINE Real nearest_level(Real x, double spacing) {
  return fma(round((clamp(x, -kBound, kBound) + kBound) * (1 / spacing)), spacing, -kBound);
}

/// A parent that has left the mean's level has only just crossed the threshold, as a rule, and
/// would hardly move the mean. So it is put on its level. The other parents move towards theirs by
/// as much as makes up for that, if they can. `x` is [rank][coordinate].
template <class Dim>
HWY_NOINLINE void centre_parents(const Distribution<Dim>& now, const Region& region, Real parents,
                                 Real* x) {
  const int rows = largest(parents);
  for (int j = 0; j < now.d; ++j) {
    if (region.coordinates[j].levels == 0) continue;
    const double spacing = spacing_of(region.coordinates[j].levels);
    const Real own_level = nearest_level(now.mean[j], spacing);
    Real bias = 0;
    Real room_up = 0;
    Real room_down = 0;
    for (int rank = 0; rank < rows; ++rank) {
      Real& entry = x[rank * now.d + j];
      const Real level = nearest_level(entry, spacing);
      const Real move = where(parents > rank, level - entry);
      const Mask stayed = equal(level, own_level);
      bias += where(!stayed, move);
      room_up += where(stayed, max(move, 0));
      room_down += where(stayed, min(move, 0));
      entry = select(stayed | (parents <= rank), entry, level);
    }
    const Real room = select(bias < 0, room_up, room_down);
    const Real share = where(room * bias < 0, min(-bias / room, 1));
    for (int rank = 0; rank < rows; ++rank) {
      Real& entry = x[rank * now.d + j];
      const Real move = own_level - entry;
      const Mask stayed = equal(nearest_level(entry, spacing), own_level);
      entry += where(stayed & (parents > rank) & (move * bias < 0), share * move);
    }
  }
}

/// Keeps the standard deviation of each discrete coordinate at `least_step` levels or more.
template <class Dim>
class LeastSteps {
 public:
  HWY_INLINE void start(Mask mask, Dim d) { set_all(stretch_, d, 1, mask); }

  /// σ has just been multiplied by `growth`. A stretch that made up for a falling σ is taken back
  /// as σ rises, or the steps would soon span all levels.
  HWY_NOINLINE void keep(Distribution<Dim>& now, const Region& region, Real least_step, Real growth,
                         Mask mask) {
    for (int j = 0; j < now.d; ++j) {
      if (region.coordinates[j].levels == 0) continue;
      const Real least = least_step * spacing_of(region.coordinates[j].levels);
      const Real relief = 1 / clamp(growth, 1, stretch_[j]);
      const Real factor = select(mask, max(least / now.deviation(j), relief), 1);
      now.scale[j] *= factor;
      stretch_[j] *= factor;
    }
  }

 private:
  Vector<Dim> stretch_{};
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
