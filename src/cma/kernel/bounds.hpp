// What happens to coordinates that lie outside the box (Caraffini et al. 2019).
#pragma once

#include <algorithm>
#include <bit>

#include "cma/kernel/state.hpp"
#include "cma/region.hpp"
#include "simd/lane_random.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

HWY_INLINE Mask is_outside(Real x, const Coordinate& c) { return (x < c.lower) | (x > c.upper); }

template <class Dim>
HWY_INLINE void project(const Real* from, int rows, Dim d, const Coordinate* coordinates, Real* x) {
#pragma GCC unroll 2
  for (int j = 0, size = d; j < size; ++j) {
    const Real lower = coordinates[j].lower;
    const Real upper = coordinates[j].upper;
    for (int i = 0; i < rows; ++i) x[i * d + j] = clamp(from[i * d + j], lower, upper);
  }
}

/// Sets `population.repaired`, before the repair.
template <class Dim>
HWY_INLINE void note_repairs(Population& population, Dim d, const Coordinate* coordinates) {
  const Real* x = population.x.data();
  Real* const repaired = population.repaired.at_least(population.rows);
  for (int i = 0; i < population.rows; ++i, x += d) {
    Mask outside = no_lanes();
    for (int j = 0; j < d; ++j) outside = outside | is_outside(x[j], coordinates[j]);
    repaired[i] = where(outside, 1);
  }
}

/// Which entries lie outside is unpredictable, so they are first marked without branching.
template <class Dim, class Repair>
HWY_INLINE void repair_each(Population& population, Dim d, const Coordinate* coordinates,
                            Repair repair) {
  Real* const x = population.x.data();
  const int entries = population.rows * d;
  const Real own_entries = population.count * static_cast<int>(d);
  for (int first = 0; first < entries; first += 64) {
    std::uint64_t marks = 0;
    const int last = std::min(first + 64, entries) - 1;
    for (int i = last, j = last % d; i >= first; --i, j = (j == 0 ? d : j) - 1) {
      marks = 2 * marks + static_cast<unsigned>(any(is_outside(x[i], coordinates[j])));
    }
    for (; marks != 0; marks &= marks - 1) {
      const unsigned i = first + std::countr_zero(marks);
      const Coordinate& c = coordinates[i % static_cast<unsigned>(d)];
      const Mask outside = (own_entries > i) & is_outside(x[i], c);
      // Without a far side there is nowhere to wrap round to, nor a width to draw from.
      const Real inside = HWY_UNLIKELY(c.open) ? 2 * clamp(x[i], c.lower, c.upper) - x[i]
                                               : repair(x[i], outside, c, c.upper - c.lower);
      // The last limit only guards against rounding.
      x[i] = select(outside, clamp(inside, c.lower, c.upper), x[i]);
    }
  }
}

template <class Dim>
HWY_INLINE void correct_bounds(const Settings& settings, Population& population, Dim d,
                               const Coordinate* coordinates, LaneRandom& random) {
  if (withholds_negative_weights(settings)) note_repairs(population, d, coordinates);
  Real* const points = population.x.data();
  const auto repair = [&](auto rule) { repair_each(population, d, coordinates, rule); };
  switch (settings.bound_correction) {
    case BoundCorrection::saturate:
      return project(points, population.rows, d, coordinates, points);
    case BoundCorrection::uniform:
      return repair([&](Real, Mask outside, const Coordinate& c, double width) {
        return fma(random.uniform(outside), width, c.lower);
      });
    case BoundCorrection::cotn:
      return repair([&](Real x, Mask outside, const Coordinate& c, double width) {
        const Real inward = min(abs(random.normals(outside).first) * (1.0 / 3), 1);
        return select(x > c.upper, fnma(inward, width, c.upper), fma(inward, width, c.lower));
      });
    case BoundCorrection::toroidal:
      return repair([](Real x, Mask, const Coordinate& c, double width) {
        return fnma(floor(fma(x, 1 / width, -c.lower / width)), width, x);
      });
    case BoundCorrection::mirror:
      return repair([](Real x, Mask, const Coordinate& c, double width) {
        const Real from_bottom = x - c.lower;
        return abs(fnma(round(from_bottom * (0.5 / width)), 2 * width, from_bottom)) + c.lower;
      });
    case BoundCorrection::project:
      std::copy_n(points, population.rows * d, population.drawn.at_least(population.rows * d));
      return project(points, population.rows, d, coordinates, points);
    case BoundCorrection::none:
      return;
  }
}

/// Beyond a bound, projected points are all alike, and nothing would draw the mean back. So it is
/// kept near enough for some points to fall inside, and their steps short enough to say something.
template <class Dim>
HWY_INLINE void keep_near_box(Distribution<Dim>& now, const Coordinate* coordinates) {
  for (int j = 0; j < now.d; ++j) {
    const Coordinate& c = coordinates[j];
    if (c.levels > 0) continue;
    const Real reach = now.deviation(j);
    now.mean[j] = clamp(now.mean[j], c.lower - reach, c.upper + reach);
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
