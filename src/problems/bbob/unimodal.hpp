// The formulas of f1, f2 and f5 to f14.
//
// `log` maps NaN and ∞ to finite numbers, so a power z^a is written z·z^(a−1) to pass them on.
#pragma once

#include "problems/bbob/chunk.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL::bbob_lanes {

template <class D>
HWY_INLINE Real squares_from(const Chunk<D>& c, int k, int first) {
  return c.sum(first, [&](int i) { return square(c.z[k + i]); });
}

template <class D>
HWY_INLINE Real weighted_squares(const Chunk<D>& c, int k) {
  return c.sum(0, [&](int i) { return c.work.weights[i] * square(c.z[k + i]); });
}

/// The Rosenbrock term of two neighbouring coordinates, each less its optimal value of 1.
HWY_INLINE Real valley(Real a, Real b) { return fma(a, a, 100 * square(fma(a, a + 2, -b))); }

template <class D>
HWY_INLINE void sphere(Chunk<D> c) {
  const Real* const x_opt = c.work.x_opt.data();
  c.finish([&](int k) { return c.sum(0, [&](int i) { return square(c.x[k + i] - x_opt[i]); }); });
}

template <bool kRotated, class D>
HWY_INLINE void ellipsoid(Chunk<D> c) {
  c.shift();
  if (kRotated) c.map(c.work.first_map);
  c.oscillate();
  c.finish([&](int k) { return weighted_squares(c, k); });
}

template <class D>
HWY_INLINE void linear_slope(Chunk<D> c) {
  c.finish([&](int k) {
    return c.sum(0, [&](int i) {
      const Real x = c.x[k + i];
      // 0·x keeps an infinite coordinate on the flat side from being optimal.
      return fma(c.work.weights[i], max(0, fnma(c.work.signs[i], x, 5)), 0 * x);
    });
  });
}

template <class D>
HWY_INLINE void attractive_sector(Chunk<D> c) {
  c.shift_and_map();
  for (int k = 0; k < c.size(); k += c.d) {
    c.z[k] = c.sum(0, [&](int i) {
      const Real z = c.z[k + i];
      return square(select(z * c.work.signs[i] > 0, 100 * z, z));
    });
    c.spare[k] = log(c.z[k]);
  }
  for (int k = 0; k < c.size(); k += c.d) {
    c.spare[k] = fma(0.9 * kWaveHeight, wave(1, c.spare[k]), -0.1 * c.spare[k]);
  }
  c.finish([&](int k) { return c.z[k] * exp(c.spare[k]); });
}

template <class D>
HWY_INLINE void step_ellipsoid(Chunk<D> c) {
  c.shift_and_map();
  for (int p = 0; p < c.points; ++p) c.values[p] = c.work.plateau_slope * abs(c.z[p * c.d]);
  for (int k = 0; k < c.size(); ++k) {
    const Real z = c.z[k];
    c.z[k] = select(abs(z) > 0.5, floor(z + 0.5), 0.1 * floor(fma(10, z, 0.5)));
  }
  c.map(c.work.second_map);
  const Real* slope = c.values;
  c.finish([&](int k) { return fma(0.1, max(*slope++, weighted_squares(c, k)), c.penalty(k)); });
}

template <bool kRotated, class D>
HWY_INLINE void rosenbrock(Chunk<D> c) {
  c.shift();
  if (kRotated) {
    c.map(c.work.first_map);
  } else if (const double scale = bbob::rosenbrock_scale(c.d); scale != 1) {
    for (int k = 0; k < c.size(); ++k) c.z[k] *= scale;
  }
  c.finish(
      [&](int k) { return c.sum(1, [&](int i) { return valley(c.z[k + i - 1], c.z[k + i]); }); });
}

template <class D>
HWY_INLINE void discus(Chunk<D> c) {
  c.shift_and_map();
  c.oscillate();
  c.finish([&](int k) { return fma(1e6, square(c.z[k]), squares_from(c, k, 1)); });
}

template <class D>
HWY_INLINE void bent_cigar(Chunk<D> c) {
  c.shift_and_map();
  c.skew(0.5);
  c.map(c.work.first_map);
  c.finish([&](int k) { return fma(1e6, squares_from(c, k, 1), square(c.z[k])); });
}

template <class D>
HWY_INLINE void sharp_ridge(Chunk<D> c) {
  c.shift_and_map();
  c.finish([&](int k) { return fma(100, sqrt(squares_from(c, k, 1)), square(c.z[k])); });
}

template <class D>
HWY_INLINE void different_powers(Chunk<D> c) {
  c.shift_and_map();
  const double step = 4.0 / (c.d - 1);
  for (int k = 0; k < c.size(); k += c.d) {
    for (int i = 1; i < c.d - 1; ++i) c.spare[k + i] = step * i * log(abs(c.z[k + i]));
  }
  c.finish([&](int k) {
    // The first and last powers, 2 and 6, are whole.
    const Real last = square(c.z[k + c.d - 1]);
    Real total = fma(last, square(last), square(c.z[k]));
    for (int i = 1; i < c.d - 1; ++i) total = fma(square(c.z[k + i]), exp(c.spare[k + i]), total);
    return sqrt(total);
  });
}

}  // namespace cmatune::CMATUNE_KERNEL::bbob_lanes
CMATUNE_AFTER_KERNEL
