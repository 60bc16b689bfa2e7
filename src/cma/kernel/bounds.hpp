// What happens to coordinates that lie outside the box (Caraffini et al. 2019).
#pragma once

#include <span>
#include <vector>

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
HWY_INLINE void project(const Region& region, Dim d, MatrixView from, MatrixRef to,
                        double rim = 0) {
  Vector<Dim> lower(d);
  Vector<Dim> upper(d);
  for (int j = 0; j < d; ++j) {
    const Coordinate& c = region.coordinates[j];
    const double room =
        rim == 0 ? 0 : rim * 2 * kBound * c.unit + (c.levels > 0 ? spacing_of(c.levels) : 0);
    lower[j] = c.lower - room;
    upper[j] = c.upper + room;
  }
  for (int i = 0; i < to.rows; ++i) {
    for (int j = 0; j < to.columns; ++j) to[i][j] = clamp(from[i][j], lower[j], upper[j]);
  }
}

struct Entry {
  int row;
  int column;
};

/// Lists in `room` the entries of x that lie outside in any lane, and sets `repaired`. Which they
/// are is unpredictable, so nothing here branches on it.
template <class Dim>
HWY_INLINE std::span<const Entry> find_outside(State<Dim>& s, std::vector<Entry>& room) {
  const MatrixView x = s.x();
  const VectorRef repaired = s.population.repaired.vector(x.rows);
  const Coordinate* const coordinates = s.region.coordinates.data();
  if (HWY_UNLIKELY(std::ssize(room) < x.entries().size)) room.resize(x.entries().size);
  Entry* end = room.data();
  for (int i = 0; i < x.rows; ++i) {
    Mask anywhere = no_lanes();
    for (int j = 0; j < x.columns; ++j) {
      const Mask outside = is_outside(x[i][j], coordinates[j]);
      *end = {i, j};
      end += any(outside) ? 1 : 0;
      anywhere = anywhere | outside;
    }
    repaired[i] = where(anywhere, 1);
  }
  return {room.data(), end};
}

template <class Dim, class Rule>
HWY_INLINE void repair_each(State<Dim>& s, std::span<const Entry> entries, Rule rule) {
  const MatrixRef points{s.population.x.data(), s.population.rows, s.d};
  for (const auto [i, j] : entries) {
    const Coordinate& c = s.region.coordinates[j];
    const Real x = points[i][j];
    const Mask outside = (s.population.count > i) & is_outside(x, c);
    // Without a far side there is nowhere to wrap round to, nor a width to draw from.
    const Real inside = HWY_UNLIKELY(c.open) ? 2 * clamp(x, c.lower, c.upper) - x
                                             : rule(x, outside, c, c.upper - c.lower);
    // The last limit only guards against rounding.
    points[i][j] = select(outside, clamp(inside, c.lower, c.upper), x);
  }
}

template <class Dim>
HWY_INLINE void correct_bounds(State<Dim>& s, MatrixRef points, LaneRandom& random,
                               std::vector<Entry>& room) {
  const auto repair = [&](auto rule) { repair_each(s, find_outside(s, room), rule); };
  switch (s.settings.bound_correction) {
    case BoundCorrection::saturate:
      if (withholds_negative_weights(s.settings) && find_outside(s, room).empty()) return;
      return project(s.region, s.d, points, points);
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
      project(s.region, s.d, points, s.population.drawn.matrix(points.rows, s.d), kRim);
      return project(s.region, s.d, points, points);
    case BoundCorrection::none:
      return;
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
