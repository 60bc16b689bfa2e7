// The modules that learn the shape of the distribution.
#pragma once

#include "cma/kernel/state.hpp"
#include "simd/math.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The terms of C ← (1 + c₁(1 − h)c_c(2 − c_c) − c₁ − c_μΣw)·C + c₁p_c p_cᵀ + c_μΣ w°yyᵀ that the
/// step-size rule decides.
struct PathGate {
  Mask open;      ///< h
  Mask learning;  ///< The (1+1)-CMA-ES learns only from successes.
};

template <class Dim>
class CovarianceLearning {
 public:
  HWY_INLINE void start(const Settings& settings, Mask mask, Dim d) {
    forget_path(mask, d);
    if (settings.matrix != Matrix::ma) return;
    Real* const m = transform_.at_least(d * d);
    set_all(m, d * d, 0, mask);
    for (int j = 0; j < d; ++j) set_all(m + j * d + j, 1, 1, mask);
  }

  /// p_c
  [[nodiscard]] HWY_INLINE const Real* path() const { return path_; }

  HWY_INLINE void forget_path(Mask mask, Dim d) { set_all(path_, d, 0, mask); }

  /// Follows `Shape::rescale`.
  void rescale(const Settings& settings, const Real* factors, Dim d) {
    for (int j = 0; j < d; ++j) path_[j] *= factors[j];
    if (settings.matrix != Matrix::ma) return;
    for (int i = 0; i < d * d; ++i) transform_[i] *= factors[i / d];
  }

  /// Δ as the step-size path takes it: C^−½·Δ, or M⁻¹·Δ under matrix adaptation.
  HWY_INLINE void whitened_step(const Settings& settings, Distribution<Dim>& distribution,
                                const Selection<Dim>& selection, Real* whitened) {
    if (settings.matrix == Matrix::ma)
      return untransform(distribution, selection.step, 1, whitened);
    for (int j = 0; j < distribution.d; ++j) whitened[j] = selection.step[j];
    distribution.shape.whiten(whitened);
  }

  /// Hansen (2016), equations 45 to 47. The Cholesky variant (Krause, Arbonès and Igel 2016) and
  /// the separable one (Ros and Hansen 2008) are this update too; they differ in `Shape`.
  HWY_INLINE void update_covariance(const Settings& settings, const Rates<Real>& rates,
                                    PathGate gate, const Selection<Dim>& selection,
                                    Distribution<Dim>& distribution) {
    const Dim d = distribution.d;
    const int ranks = selection.rows;
    const Real c1 = where(gate.learning, rates.c1);
    const Real cc = where(gate.learning, rates.cc);
    const Real gain = where(gate.open, rates.pc_gain);
    for (int j = 0; j < d; ++j) path_[j] = fma(gain, selection.step[j], (1 - cc) * path_[j]);

    const Real* const y = selection.y.data();
    const Real* weights = selection.weights.data();
    Real weight_sum = 1;
    if (settings.active) {
      Real* const z = z_.at_least(ranks * d);
      distribution.shape.uncolour(y, ranks, z);
      weights = tame_negative_weights(selection, z, d, weight_sum);
    }
    if (settings.decoding > 0) learn_diagonal(rates, selection, weights, weight_sum, distribution);
    const Real kept = fnma(rates.cmu, weight_sum, 1 - c1) + where(!gate.open, c1 * cc * (2 - cc));
    Real* const weighted = scratch_.at_least(ranks);
#pragma GCC unroll 2
    for (int j = 0, rows = d; j < rows; ++j) {
      for (int i = 0; i < ranks; ++i) weighted[i] = weights[i] * y[i * d + j];
      Real* const row = distribution.shape.covariance() + row_start(j);
      const Real rank_one = c1 * path_[j];
      const auto update = [&](int k, Real rank_mu) {
        row[k] = fma(rates.cmu, rank_mu, fma(rank_one, path_[k], kept * row[k]));
      };
      if (distribution.shape.is_diagonal()) {
        update(j, dot(weighted, y + j, ranks, d));
      } else {
        for_each_dot(
            weighted, ranks, d, j + 1, [&](int k) { return y + k; }, update);
      }
    }
  }

  /// A ← A·D, for the D that the last `update_covariance` has found.
  HWY_NOINLINE void decode_diagonal(Mask mask, Selection<Dim>& selection,
                                    Distribution<Dim>& distribution) {
    for (int j = 0; j < distribution.d; ++j) {
      const Real factor = select(mask, exp(diagonal_change_[j]), 1);
      distribution.scale[j] *= factor;
      path_[j] = path_[j] / factor;
      selection.step[j] = selection.step[j] / factor;
    }
  }

  /// MA-ES (Beyer and Sendhoff 2017): M ← M·(I + c₁/2·(ssᵀ − I) + c_μ/2·Σw(zzᵀ − I)), C = MMᵀ.
  void update_transform(const Rates<Real>& rates, const Real* s, const Selection<Dim>& selection,
                        Distribution<Dim>& distribution) {
    const Dim d = distribution.d;
    const int ranks = selection.rows;
    const Real* const y = selection.y.data();
    Real* const z = z_.at_least(ranks * d);
    untransform(distribution, y, ranks, z);
    Real weight_sum = 1;
    const Real* const weights = tame_negative_weights(selection, z, d, weight_sum);
    const Real kept = 1 - 0.5 * fma(rates.cmu, weight_sum, rates.c1);
    Real* const m = transform_.data();
    Real* const weighted = scratch_.at_least(ranks);
    for (int j = 0; j < d; ++j) {
      for (int i = 0; i < ranks; ++i) weighted[i] = 0.5 * rates.cmu * weights[i] * y[i * d + j];
      Real* const row = m + j * d;
      const Real rank_one = 0.5 * rates.c1 * dot(row, s, d);
      for_each_dot(
          weighted, ranks, d, d, [&](int k) { return z + k; },
          [&](int k, Real rank_mu) { row[k] = fma(rank_one, s[k], fma(kept, row[k], rank_mu)); });
      Real* const c = distribution.shape.covariance() + row_start(j);
      for_each_dot(
          row, d, 1, j + 1, [&](int k) { return m + k * d; },
          [&](int k, Real product) { c[k] = product; });
    }
  }

 private:
  /// Diagonal decoding (Akimoto and Hansen 2020): the update of C's diagonal alone, at the faster
  /// rates that d numbers allow. Correlations damp it, since stretching an axis would spoil them.
  HWY_NOINLINE void learn_diagonal(const Rates<Real>& rates, const Selection<Dim>& selection,
                                   const Real* weights, Real weight_sum,
                                   const Distribution<Dim>& distribution) {
    const Dim d = distribution.d;
    const Real damping = max(4 * (distribution.shape.correlation_factor() - 1), 1);
    const Real* const y = selection.y.data();
    for (int j = 0; j < d; ++j) {
      const Real inverse_variance = 1 / distribution.shape.covariance()[diagonal_at(j)];
      Real squares = 0;
      for (int i = 0; i < selection.rows; ++i) {
        squares = fma(weights[i] * y[i * d + j], y[i * d + j], squares);
      }
      const Real rank_one = fma(path_[j] * path_[j], inverse_variance, -1);
      const Real rank_mu = fma(squares, inverse_variance, -weight_sum);
      diagonal_change_[j] = clamp(
          fma(rates.c1_diagonal, rank_one, rates.cmu_diagonal * rank_mu) / (2 * damping), -1, 1);
    }
  }

  /// z = M⁻¹·y = Mᵀ·C⁻¹·y. The z that was drawn will not do: points get repaired, and elites stay.
  void untransform(const Distribution<Dim>& distribution, const Real* y, int count, Real* z) const {
    const Dim d = distribution.d;
    distribution.shape.uncolour(y, count, z);
    for (int i = 0; i < count; ++i, z += d) {
      Vector<Dim> solved;
      for (int j = 0; j < d; ++j) solved[j] = z[j];
      distribution.shape.solve_transposed(solved);
      for_each_dot(
          solved, d, d, d, [&](int k) { return transform_.data() + k; },
          [&](int k, Real product) { z[k] = product; });
    }
  }

  /// w°: a negative weight is multiplied by d/|z|², which keeps C positive definite. Adds the
  /// negative weights to `sum`.
  HWY_INLINE const Real* tame_negative_weights(const Selection<Dim>& selection, const Real* z,
                                               Dim d, Real& sum) {
    Real* const tamed = tamed_.at_least(selection.rows);
    const Real* const weights = selection.weights.data();
    for (int i = 0; i < selection.rows; ++i) {
      const Real weight = tamed[i] = weights[i];
      const Mask negative = weight < 0;
      if (!any(negative)) continue;
      const Real square = squared_norm(z + i * d, d);
      tamed[i] = select(negative, where(square > 0, weight * static_cast<int>(d) / square), weight);
      sum += where(negative, weight);
    }
    return tamed;
  }

  Vector<Dim> path_{};
  Vector<Dim> diagonal_change_{};  ///< ln D
  RealArray transform_;            ///< M, row by row.
  RealArray z_;
  RealArray tamed_;
  RealArray scratch_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
