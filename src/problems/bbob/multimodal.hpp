// The formulas of f3, f4 and f15 to f24.
#pragma once

#include "problems/bbob/chunk.hpp"
#include "problems/bbob/unimodal.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL::bbob_lanes {

/// rest + 10·(1 − cos 2πz), which is rest + 20·sin² πz.
HWY_INLINE Real add_ripple(Real rest, Real z) {
  constexpr double kSqrt20 = 4.47213595499958;
  const Real t = z - round(z);
  const Real sine = t * sine_ratio(t, kSqrt20, 0.5);
  return fma(sine, sine, rest);
}

HWY_INLINE Real rastrigin_term(Real z) { return add_ripple(z * z, z); }

template <class D>
HWY_INLINE void separable_rastrigin(Chunk<D> c) {
  c.shift();
  c.oscillate();
  c.skew(0.2);
  const Real* const weights = c.work.weights.data();
  c.finish([&](int k) {
    return c.sum(0, [&](int i) { return rastrigin_term(weights[i] * c.z[k + i]); });
  });
}

template <class D>
HWY_INLINE void bueche_rastrigin(Chunk<D> c) {
  c.shift();
  c.oscillate();
  const Real* const weights = c.work.weights.data();
  c.finish([&](int k) {
    const Real ripples = c.sum(0, [&](int i) {
      const Real z = weights[i] * c.z[k + i];
      return rastrigin_term(i % 2 == 0 ? max(10 * z, z) : z);
    });
    return fma(100, c.penalty(k), ripples);
  });
}

template <class D>
HWY_INLINE void rastrigin(Chunk<D> c) {
  c.shift_and_map();
  c.oscillate();
  c.skew(0.2);
  c.map(c.work.second_map);
  c.finish([&](int k) { return c.sum(0, [&](int i) { return rastrigin_term(c.z[k + i]); }); });
}

/// Σ 2⁻ʲ·2·cos 2π3ʲz over j < 6, from u = 2·cos 2πz. Tripling the angle turns u into u³ − 3u, and
/// can multiply the error by 9, so the chain is no longer.
HWY_INLINE Real six_harmonics(Real u) {
  Real total = u;
  double amplitude = 1;
  for (int j = 1; j < 6; ++j) {
    u *= fma(u, u, -3);
    total = fma(amplitude /= 2, u, total);
  }
  return total;
}

template <class D>
HWY_INLINE void weierstrass(Chunk<D> c) {
  c.shift_and_map();
  c.oscillate();
  c.map(c.work.second_map);
  for (int k = 0; k < c.size(); ++k) {
    c.spare[k] = 2 * cos_turns(729 * c.z[k]);
    c.z[k] = 2 * cos_turns(c.z[k]);
  }
  // The definition's half turn only changes the sign of every cosine.
  constexpr double kAmplitudes = 2 - 0x1p-11;
  const double per_coordinate = 1.0 / c.d;
  c.finish([&](int k) {
    const Real cosines = c.sum(0, [&](int i) {
      return fma(0x1p-6, six_harmonics(c.spare[k + i]), six_harmonics(c.z[k + i]));
    });
    const Real mean = max(0, fnma(0.5 * per_coordinate, cosines, kAmplitudes));
    return 10 * fma(mean, square(mean), per_coordinate * c.penalty(k));
  });
}

template <class D>
HWY_INLINE void schaffers(Chunk<D> c) {
  c.shift_and_map();
  c.skew(0.5);
  c.map(c.work.second_map);
  const auto for_each_pair = [&](const auto& visit) {
    for (int k = 0; k < c.size(); k += c.d) {
      for (int i = 1; i < c.d; ++i) visit(k + i);
    }
  };
  // With s the length of a pair, the terms need only powers of s^0.1. 0·s² passes overflow on.
  for_each_pair([&](int k) {
    const Real s2 = fma(c.z[k - 1], c.z[k - 1], square(c.z[k]));
    c.spare[k] = fma(0.05, log(s2), 0 * s2);
  });
  for_each_pair([&](int k) { c.spare[k] = exp(c.spare[k]); });
  const double per_pair = 1.0 / (c.d - 1);
  c.finish([&](int k) {
    const Real total = c.sum(1, [&](int i) {
      const Real fifth_root = square(c.spare[k + i]);
      const Real sine = sin_turns(fifth_root, 50 * kTurnsPerRadian);
      return square(fifth_root) * c.spare[k + i] * fma(sine, sine, 1);
    });
    return fma(10, c.penalty(k), square(per_pair * total));
  });
}

template <class D>
HWY_INLINE void griewank_rosenbrock(Chunk<D> c) {
  c.shift_and_map();
  const double per_pair = 1.0 / (c.d - 1);
  c.finish([&](int k) {
    return per_pair * c.sum(1, [&](int i) {
      const Real s = valley(c.z[k + i - 1], c.z[k + i]);
      return add_ripple(s * (10.0 / 4000), s * kTurnsPerRadian);
    });
  });
}

template <class D>
HWY_INLINE void schwefel(Chunk<D> c) {
  const Real* const signs = c.work.signs.data();
  const Real* const doubled = c.work.doubled.data();
  const Real* const weights = c.work.weights.data();
  const double per_coordinate = 1.0 / c.d;
  c.finish([&](int k) {
    Real previous = 0;
    Real waves = 0;
    Real penalty = 0;
    for (int i = 0; i < c.d; ++i) {
      const Real offset = fma(signs[i] + signs[i], c.x[k + i], -doubled[i]);
      const Real coupled = i == 0 ? offset : fma(0.25, previous, offset);
      const Real z = fma(weights[i], coupled, 100 * bbob::kSchwefelOptimum);
      const Real outside = max(0, abs(z) - 500);
      penalty = fma(outside, outside, penalty);
      waves = fma(z, sin_turns(sqrt(abs(z)), kTurnsPerRadian), waves);
      previous = offset;
    }
    return 0.01 * (penalty + fnma(per_coordinate, waves, 418.9828872724339));
  });
}

template <class D>
HWY_INLINE void gallagher(Chunk<D> c) {
  map_points(c.work.first_map.data(), c.x, c.z, c.points, c.d);
  Real* const depths = c.values;
  c.work.peaks.find(c.z, c.points, c.work.needed, c.d, depths);
  // The search passes over NaN scores; the penalty restores them.
  for (int p = 0; p < c.points; ++p) depths[p] = fnma(10, exp(depths[p]), 10);
  oscillate(depths, c.spare, c.points);
  const Real* depth = depths;
  c.finish([&](int k) { return square(*depth++) + c.penalty(k); });
}

/// Replaces each z by Σ |2ʲz − round 2ʲz|/2ʲ over j = 1 … 32. With g the distance of term j from
/// 2^−(j+2), term j + 1 is 2^−(j+2) − g, so the next g is |g − 2^−(j+3)|.
inline HWY_NOINLINE void sum_sawteeth(Real* z, int count) {
  constexpr int kWays = Workspace::kInterleaved;
  for (int k = 0; k < count; k += kWays) {
    Real gaps[kWays];
    Real totals[kWays];
    for (int w = 0; w < kWays; ++w) {
      gaps[w] = abs(fnma(0.5, round(2 * z[k + w]), z[k + w]));
      totals[w] = gaps[w] + (0.25 - 0x1p-33);
    }
    double half_tooth = 0.125;
    for (int j = 1; j < 32; ++j, half_tooth /= 2) {
      for (int w = 0; w < kWays; ++w) {
        gaps[w] = abs(gaps[w] - half_tooth);
        // The multipliers would idle otherwise.
        totals[w] = fnma(1, gaps[w], totals[w]);
      }
    }
    for (int w = 0; w < kWays; ++w) z[k + w] = totals[w];
  }
}

template <class D>
HWY_INLINE void katsuura(Chunk<D> c) {
  c.shift_and_map();
  sum_sawteeth(c.z, c.size());
  for (int k = 0; k < c.size(); k += c.d) {
    // Each sum is at most ⅓, so the product stays under 1e120 in 100 dimensions.
    Real product = 1;
    for (int i = 0; i < c.d; ++i) product *= fma(i + 1, c.z[k + i], 1);
    c.spare[k] = c.work.katsuura_power * log(product);
  }
  const double scale = 10.0 / (c.d * c.d);
  c.finish([&](int k) { return fma(scale, exp(c.spare[k]) - 1, c.penalty(k)); });
}

template <class D>
HWY_INLINE void lunacek(Chunk<D> c) {
  constexpr double kMu0 = bbob::kLunacekOptimum;
  const double s = 1 - 0.5 / (std::sqrt(c.d + 20.0) - 4.1);
  const double between_funnels = kMu0 + std::sqrt((kMu0 * kMu0 - 1) / s);
  const Real* const signs = c.work.signs.data();
  const Real* const doubled = c.work.doubled.data();
  c.for_each_coordinate(
      [&](int k, int i) { c.z[k] = fma(signs[i] + signs[i], c.x[k], -doubled[i]); });
  const Real* const unmapped = c.z;
  c.map(c.work.first_map);
  c.finish([&](int k) {
    const Real near = c.sum(0, [&](int i) { return square(unmapped[k + i]); });
    const Real far = c.sum(0, [&](int i) { return square(unmapped[k + i] + between_funnels); });
    Real total = min(near, fma(s, far, static_cast<int>(c.d)));
    for (int i = 0; i < c.d; ++i) total = add_ripple(total, c.z[k + i]);
    return fma(1e4, c.penalty(k), total);
  });
}

}  // namespace cmatune::CMATUNE_KERNEL::bbob_lanes
CMATUNE_AFTER_KERNEL
