// What happens to coordinates that lie outside the box (Caraffini et al. 2019).
#pragma once

#include <algorithm>
#include <bit>

#include "cma/kernel/state.hpp"
#include "cma/margin.hpp"
#include "cma/region.hpp"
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
HWY_INLINE void project(const Real* from, int rows, Dim d, const Coordinate* coordinates, Real* x,
                        double rim = 0) {
  Vector<Dim> lower;
  Vector<Dim> upper;
  for (int j = 0; j < d; ++j) {
    const Coordinate& c = coordinates[j];
    const double room =
        rim == 0 ? 0 : rim * 2 * kBound * c.unit + (c.levels > 0 ? spacing_of(c.levels) : 0);
    lower[j] = c.lower - room;
    upper[j] = c.upper + room;
  }
  for (int i = 0; i < rows; ++i, from += d, x += d) {
    for (int j = 0; j < d; ++j) x[j] = clamp(from[j], lower[j], upper[j]);
  }
}

/// Sets `population.repaired`, before the repair. Tells whether there is any point to repair.
template <class Dim>
HWY_INLINE bool note_repairs(Population& population, Dim d, const Coordinate* coordinates) {
  const Real* x = population.x.data();
  const int rows = population.rows;
  Real* const repaired = population.repaired.at_least(rows);
  Mask anywhere = no_lanes();
  for (int i = 0; i < rows; ++i, x += d) {
    Mask outside = no_lanes();
    for (int j = 0; j < d; ++j) outside = outside | is_outside(x[j], coordinates[j]);
    repaired[i] = where(outside, 1);
    anywhere = anywhere | outside;
  }
  return any(anywhere);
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
  if (withholds_negative_weights(settings)) {
    population.any_repaired = note_repairs(population, d, coordinates);
    if (!population.any_repaired) return;
  }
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
      project(points, population.rows, d, coordinates,
              population.drawn.at_least(population.rows * d), kRim);
      return project(points, population.rows, d, coordinates, points);
    case BoundCorrection::none:
      return;
  }
}

/// Under `project`, points beyond a bound are all alike, and nothing would draw back a mean that
/// has left the box. So it stays so near that one point in ten falls inside, in some coordinate.
template <class Dim>
class MeanLimits {
 public:
  HWY_INLINE MeanLimits(const Distribution<Dim>& now, const Coordinate* coordinates) {
    Real outside = 0;
    for (int j = 0; j < now.d; ++j) outside += where(is_outside(now.mean[j], coordinates[j]), 1);
    const Real deviations = -normal_quantile(0.1 / max(outside, 1));
    for (int j = 0; j < now.d; ++j) {
      const Coordinate& c = coordinates[j];
      // A discrete coordinate's points are alike from its outermost threshold on.
      const double alike_inside = c.levels > 0 ? spacing_of(c.levels) / 2 : 0;
      const Real reach = max(deviations * now.deviation(j) - alike_inside, 0);
      lowest_[j] = c.lower - reach;
      highest_[j] = c.upper + reach;
    }
  }

  /// Cuts Δ, since the paths would take a step that the mean does not make for a reason to grow σ.
  HWY_INLINE void cut(const Distribution<Dim>& now, Real* step) const {
    for (int j = 0; j < now.d; ++j) {
      const Real inverse_reach = 1 / (now.sigma * now.scale[j]);
      step[j] = clamp(step[j], min((lowest_[j] - now.mean[j]) * inverse_reach, 0),
                      max((highest_[j] - now.mean[j]) * inverse_reach, 0));
    }
  }

  HWY_INLINE void enforce(Distribution<Dim>& now) const {
    for (int j = 0; j < now.d; ++j) now.mean[j] = clamp(now.mean[j], lowest_[j], highest_[j]);
  }

 private:
  Vector<Dim> lowest_;
  Vector<Dim> highest_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
