#pragma once

#include "cma/kernel/covariance.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// MA-ES (Beyer and Sendhoff 2017) learns a matrix M with C = MMᵀ.
template <class Dim>
class MatrixAdaptation {
 public:
  /// Without rows under the other modules.
  HWY_INLINE MatrixRef m(const State<Dim>& s) {
    return m_.matrix(s.settings.matrix == Matrix::ma ? s.d : 0, s.d);
  }

  /// zᵢ = M⁻¹·yᵢ = Mᵀ·C⁻¹·yᵢ. The z that was drawn will not do: points get repaired, and elites
  /// stay.
  HWY_INLINE void apply_inverse(const State<Dim>& s, MatrixView y, MatrixRef z) {
    s.shape.apply_l_inverse(y, z);
    for (int i = 0; i < z.rows; ++i) {
      Vector<Dim> solved(s.d);
      copy(z[i], solved);
      s.shape.apply_l_inverse_transposed(solved);
      multiply(m_.matrix(s.d, s.d).transposed(), solved,
               [&](int k, Real product) { z[i][k] = product; });
    }
  }

  /// M ← M·(I + c₁/2·(p_σ p_σᵀ − I) + c_μ/2·Σw°(zzᵀ − I))
  void update(State<Dim>& s) {
    const MatrixView y = s.y();
    const MatrixRef z = s.z.matrix(y.rows, s.d);
    apply_inverse(s, y, z);
    const VectorRef w = s.selection.w.vector(y.rows);
    const Real decay = 1 - 0.5 * fma(s.rates.c_mu, rescale_negative_weights(w, z), s.rates.c_1);
    const MatrixRef m = m_.matrix(s.d, s.d);
    const TriangleRef c = s.shape.c();
    const VectorRef wy = s.scratch.vector(y.rows);
    for (int j = 0; j < m.rows; ++j) {
      for (int i = 0; i < y.rows; ++i) wy[i] = 0.5 * s.rates.c_mu * w[i] * y[i][j];
      const Real m_p_sigma = 0.5 * s.rates.c_1 * dot(m[j], s.p_sigma);
      multiply(z.transposed(), wy, [&](int k, Real rank_mu) {
        const Term rank_one{m_p_sigma, s.p_sigma[k]};
        m[j][k] = rank_mu + Term{decay, m[j][k]} + rank_one;
      });
      multiply(m.first(j + 1), m[j], [&](int k, Real product) { c[j][k] = product; });
    }
  }

 private:
  Buffer m_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
