// What changes the diagonal A of continuous coordinates.
#pragma once

#include "cma/kernel/state.hpp"
#include "simd/math.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Diagonal decoding (Akimoto and Hansen 2020): the update of C's diagonal alone, at the faster
/// rates that d numbers allow, as ln D. Correlations damp it, since stretching an axis would spoil
/// them. Call it before C changes.
template <class Dim>
HWY_NOINLINE void learn_diagonal(const State<Dim>& s, Real w_sum, Vector<Dim>& log_d) {
  const Real damping = max(4 * (s.shape.correlation_factor() - 1), 1);
  const MatrixView y = s.y();
  for (int j = 0; j < s.d; ++j) {
    const Real inverse_variance = 1 / s.variance(j);
    Real squares = 0;
    for (int i = 0; i < y.rows; ++i) squares = fma(s.w()[i] * y[i][j], y[i][j], squares);
    const Term rank_one{s.rates.c_1_diagonal, fma(s.p_c[j] * s.p_c[j], inverse_variance, -1)};
    const Real rank_mu = s.rates.c_mu_diagonal * fma(squares, inverse_variance, -w_sum);
    log_d[j] = clamp((rank_mu + rank_one) / (2 * damping), -1, 1);
  }
}

/// A ← A·D
template <class Dim>
HWY_NOINLINE void decode_diagonal(State<Dim>& s, const Vector<Dim>& log_d) {
  for (int j = 0; j < s.d; ++j) {
    const Real factor = select(s.running(), exp(log_d[j]), 1);
    s.scale[j] *= factor;
    s.p_c[j] = s.p_c[j] / factor;
    s.delta[j] = s.delta[j] / factor;
  }
}

/// The limits on σ and on C's condition number are meant for a box that fits the problem. Where it
/// is far too wide, or lopsided, σ and C's diagonal are moved into A before they reach them. The
/// distribution stays the same. `m` is MA-ES's, or has no rows. Tells where it has happened.
template <class Dim>
HWY_NOINLINE Mask move_scale_into_a(State<Dim>& s, MatrixRef m) {
  constexpr double kExtreme = 1e4;
  const auto is_extreme = [](Real size) { return (size < 1 / kExtreme) | (size > kExtreme); };
  Mask due = is_extreme(s.sigma);
  for (int j = 0; j < s.d; ++j) due = due | is_extreme(s.variance(j));
  due = due & s.running() & (s.sigma > 0);
  if (!any(due)) return due;
  Vector<Dim> factors(s.d);
  for (int j = 0; j < s.d; ++j) {
    s.scale[j] = select(due, s.deviation(j), s.scale[j]);
    factors[j] = select(due, 1 / sqrt(s.variance(j)), 1);
    s.delta[j] *= factors[j];
    s.p_c[j] *= factors[j];
  }
  for (int j = 0; j < m.rows; ++j) m[j] *= factors[j];
  s.shape.rescale(due, factors);
  if (s.settings.step_size == StepSize::prior_xnes) {
    const Real log_sigma = where(due, log(s.sigma));
    for (int i = 0; i < s.selection.rows; ++i) s.selection.log_sigma[i] -= log_sigma;
  }
  s.sigma = select(due, 1, s.sigma);
  return due;
}

/// The limits on σ do not hold A in check. Tells where steps or points have left the normal
/// numbers.
template <class Dim>
HWY_NOINLINE Mask has_overflowed(const State<Dim>& s) {
  constexpr double kLeastReach = 1e-307;
  constexpr double kLongestY = 1e3;
  Mask sound = all_lanes();
  for (int j = 0; j < s.d; ++j) {
    sound = sound & (s.reach(j) > kLeastReach) & is_finite(s.mean[j] + kLongestY * s.reach(j));
  }
  return !sound;
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
