// What happens to coordinates that lie outside the box (Caraffini et al. 2019).
#pragma once

#include <algorithm>
#include <bit>

#include "cma/kernel/state.hpp"
#include "cma/margin.hpp"
#include "simd/lane_random.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

HWY_INLINE Mask is_outside(Real x, const Coordinate& c) { return (x < c.lower) | (x > c.upper); }

/// Under `project` the CMA-ES learns from a point where it was drawn, if that is within a rim of
/// this share of the box's width. Long steps are thus repaired as by `saturate`, and a search that
/// is still wide does not waste its points outside.
constexpr double kRim = 0.03;

/// Onto the box, widened by a `rim` and then by one level of each discrete coordinate.
template <class Dim>
HWY_INLINE void project(const State<Dim>& s, MatrixView from, MatrixRef to, double rim = 0) {
  Vector<Dim> lower(s.d);
  Vector<Dim> upper(s.d);
  for (int j = 0; j < s.d; ++j) {
    const Coordinate& c = s.region.coordinates[j];
    const double room =
        rim == 0 ? 0 : rim * 2 * kBound * c.unit + (c.levels > 0 ? spacing_of(c.levels) : 0);
    lower[j] = c.lower - room;
    upper[j] = c.upper + room;
  }
  for (int i = 0; i < to.rows; ++i) {
    for (int j = 0; j < to.columns; ++j) to[i][j] = clamp(from[i][j], lower[j], upper[j]);
  }
}

/// Sets `marks` to 1 for the points outside and to 0 for the others. Tells whether there is any.
HWY_INLINE bool mark_outside(MatrixView x, const Coordinate* coordinates, VectorRef marks) {
  Mask anywhere = no_lanes();
  for (int i = 0; i < x.rows; ++i) {
    Mask outside = no_lanes();
    for (int j = 0; j < x.columns; ++j) outside = outside | is_outside(x[i][j], coordinates[j]);
    marks[i] = where(outside, 1);
    anywhere = anywhere | outside;
  }
  return any(anywhere);
}

/// Which entries lie outside is unpredictable, so they are first marked without branching.
template <class Repair>
HWY_INLINE void repair_each(MatrixRef points, Real count, const Coordinate* coordinates,
                            Repair repair) {
  const VectorRef x = points.entries();
  const int d = points.columns;
  const Real own_entries = count * d;
  for (int first = 0; first < x.size; first += 64) {
    std::uint64_t marks = 0;
    const int last = std::min(first + 64, x.size) - 1;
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
HWY_INLINE void correct_bounds(State<Dim>& s, MatrixRef points, LaneRandom& random) {
  const Coordinate* const coordinates = s.region.coordinates.data();
  if (withholds_negative_weights(s.settings) &&
      !mark_outside(points, coordinates, s.population.repaired.vector(points.rows))) {
    return;
  }
  const auto repair = [&](auto rule) {
    repair_each({points.data, points.rows, s.d}, s.population.count, coordinates, rule);
  };
  switch (s.settings.bound_correction) {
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
      project(s, points, s.population.drawn.matrix(points.rows, s.d), kRim);
      [[fallthrough]];
    case BoundCorrection::saturate:
      return project(s, points, points);
    case BoundCorrection::none:
      return;
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
