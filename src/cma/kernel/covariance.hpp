// The update of C. The Cholesky variant (Krause, Arbonès and Igel 2016) and the separable one (Ros
// and Hansen 2008) use it too; they differ in `Shape`.
#pragma once

#include "cma/kernel/state.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// p_c ← (1 − c_c)·p_c + h_σ·√(c_c(2 − c_c)μ_eff)·Δ  (45)
template <class Dim>
HWY_INLINE void update_p_c(State<Dim>& s) {
  const Real decay = 1 - where(s.learns, s.rates.c_c);
  const Real gain = where(s.h_sigma, s.rates.p_c_gain);
  for (int j = 0; j < s.d; ++j) s.p_c[j] = decay * s.p_c[j] + Term{gain, s.delta[j]};
}

/// Turns w into w° (46): a negative weight is multiplied by d/|z|², which keeps C positive
/// definite. Gives the former Σw.
HWY_INLINE Real rescale_negative_weights(VectorRef w, MatrixView z) {
  Real sum = 1;
  for (int i = 0; i < w.size; ++i) {
    const Mask negative = w[i] < 0;
    if (!any(negative)) continue;
    sum += where(negative, w[i]);
    const Real square = squared_norm(z[i]);
    w[i] = select(negative, where(square > 0, w[i] * z.columns / square), w[i]);
  }
  return sum;
}

/// The same for z = L⁻¹·y.
template <class Dim>
HWY_INLINE Real rescale_negative_weights(State<Dim>& s) {
  const MatrixRef z = s.z.matrix(s.selection.rows, s.d);
  s.shape.apply_l_inverse(s.y(), z);
  return rescale_negative_weights(s.selection.w.vector(z.rows), z);
}

/// C ← (1 + c₁(1 − h_σ)c_c(2 − c_c) − c₁ − c_μΣw)·C + c₁·p_c p_cᵀ + c_μ·Σ w°yyᵀ  (47)
template <class Dim>
HWY_INLINE void update_c(State<Dim>& s, Real w_sum) {
  const Real c_1 = where(s.learns, s.rates.c_1);
  const Real c_c = where(s.learns, s.rates.c_c);
  const Real c_mu = s.rates.c_mu;
  const Real decay = fnma(c_mu, w_sum, 1 - c_1) + where(!s.h_sigma, c_1 * c_c * (2 - c_c));
  const TriangleRef c = s.shape.c();
  const MatrixView y = s.y();
  const VectorView w = s.w();
  const VectorRef wy = s.scratch.vector(y.rows);
#pragma GCC unroll 2
  for (int j = 0; j < c.rows; ++j) {
    for (int i = 0; i < y.rows; ++i) wy[i] = w[i] * y[i][j];
    const Real c_1_p_c = c_1 * s.p_c[j];
    const auto update = [&](int k, Real sum_of_wyy) {
      const Term rank_one{c_1_p_c, s.p_c[k]};
      const Term rank_mu{c_mu, sum_of_wyy};
      c[j][k] = decay * c[j][k] + rank_one + rank_mu;
    };
    if (s.shape.is_diagonal()) {
      update(j, dot(wy, y.column(j)));
    } else {
      multiply(y.transposed().first(j + 1), wy, update);
    }
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
