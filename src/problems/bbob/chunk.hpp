#pragma once

#include <algorithm>
#include <utility>

#include "cma/limits.hpp"
#include "problems/bbob/peak_search.hpp"
#include "problems/bbob/transforms.hpp"
#include "simd/real_array.hpp"
#include "simd/scalar.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL::bbob_lanes {

/// A `bbob::Instance` in each lane, and room to work on `most_points` points.
struct Workspace {
  /// A loop may work on this many vectors at once, and so run past the last point.
  static constexpr int kInterleaved = 6;

  explicit Workspace(int d)
      : most_points(std::max(16, 128 / d)),
        katsuura_power(10 / scalar::pow(d, 1.2)),
        x_opt(d),
        signs(d),
        doubled(d),
        weights(d),
        first_map(d * d),
        second_map(d * d),
        z(most_points * d + kInterleaved),
        spare(z.size()),
        peaks(d, most_points) {}

  Real f_opt{};
  Real needed{};  ///< How many points of the current chunk each lane needs.
  int most_points;
  double katsuura_power;
  double plateau_slope = 1e-4;  ///< On f7's lowest step.
  RealArray x_opt;
  RealArray signs;    ///< Of x_opt.
  RealArray doubled;  ///< 2·|x_opt|
  RealArray weights;
  RealArray first_map;
  RealArray second_map;
  RealArray z;
  RealArray spare;
  PeakSearch peaks;
};

/// Points on their way through a formula: `x` as given, `z` as transformed so far.
template <class Dimension>
struct Chunk {
  Workspace& work;
  Dimension d;
  int points;
  const Real* x;
  Real* values;
  Real* z = work.z.data();
  Real* spare = work.spare.data();

  [[nodiscard]] HWY_INLINE int size() const { return points * d; }

  /// Calls visit(k, i) for each coordinate i of each point; k is its index in `x` and `z`.
  template <class Visit>
  HWY_INLINE void for_each_coordinate(const Visit& visit) const {
    for (int p = 0; p < points; ++p) {
      for (int i = 0; i < d; ++i) visit(p * d + i, i);
    }
  }

  /// z = x − x_opt.
  HWY_INLINE void shift() {
    const Real* const x_opt = work.x_opt.data();
    for_each_coordinate([&](int k, int i) { z[k] = x[k] - x_opt[i]; });
  }

  HWY_INLINE void map(const RealArray& matrix) {
    map_points(matrix.data(), z, spare, points, d);
    std::swap(z, spare);
  }

  HWY_INLINE void shift_and_map() {
    shift();
    map(work.first_map);
  }

  HWY_INLINE void oscillate() { bbob_lanes::oscillate(z, spare, size()); }
  HWY_INLINE void skew(double beta) { bbob_lanes::skew(beta, z, spare, points, d); }

  /// Σ term(i) over the coordinates from `first` on.
  template <class Term>
  [[nodiscard]] HWY_INLINE Real sum(int first, const Term& term) const {
    Real total = term(first);
    for (int i = first + 1; i < d; ++i) total += term(i);
    return total;
  }

  /// f_pen of the point that starts at k. It is not finite if a coordinate is not.
  [[nodiscard]] HWY_INLINE Real penalty(int k) const {
    return sum(0, [&](int i) { return square(max(0, abs(x[k + i]) - kBound)); });
  }

  /// Sets each point's value to f_opt + excess(k), k being the index of its first coordinate.
  template <class Excess>
  HWY_INLINE void finish(const Excess& excess) const {
    const Real f_opt = work.f_opt;
    for (int p = 0; p < points; ++p) values[p] = excess(p * d) + f_opt;
  }
};

}  // namespace cmatune::CMATUNE_KERNEL::bbob_lanes
CMATUNE_AFTER_KERNEL
