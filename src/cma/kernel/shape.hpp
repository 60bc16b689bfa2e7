#pragma once

#include "cma/kernel/inverse_root.hpp"
#include "cma/kernel/vectors.hpp"
#include "cma/strategy.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The covariance matrix C and what is derived from it. Points are drawn through its Cholesky
/// factor L, whichever module learns C.
template <class Dim>
class Shape {
 public:
  explicit Shape(Dim d) : d_(d), inverse_root_(d) {
    for (RealArray* rows : {&covariance_, &decomposed_, &factor_}) rows->at_least(row_start(d));
  }

  void configure(const Settings& settings) {
    diagonal_ = settings.matrix == Matrix::separable || settings.matrix == Matrix::none || d_ == 1;
    symmetric_root_ = settings.matrix == Matrix::full && !diagonal_ &&
                      settings.step_size == StepSize::csa && !is_one_plus_one(settings);
  }

  HWY_INLINE void reset(Mask mask) {
    set_identity(covariance_.data(), d_, mask);
    set_identity(factor_.data(), d_, mask);
    set_all(inverse_diagonal_, d_, 1, mask);
    age_ = where(!mask, age_);
    as_reset_ = as_reset_ | mask;
    if (d_ >= kLazyFrom) set_identity(decomposed_.data(), d_, mask);
    if (symmetric_root_ && d_ > 2) inverse_root_.reset(mask);
  }

  /// The lower triangle of C.
  HWY_INLINE Real* covariance() { return covariance_.data(); }
  [[nodiscard]] HWY_INLINE const Real* covariance() const { return covariance_.data(); }
  [[nodiscard]] HWY_INLINE bool is_diagonal() const { return diagonal_; }

  /// Whether one of these lanes has just had C decomposed.
  [[nodiscard]] HWY_INLINE bool any_fresh(Mask mask) const { return any(mask & equal(age_, 0)); }

  /// C ← D·C·D for the diagonal D of these factors, which are 1 outside the mask.
  void rescale(Mask mask, const Real* factors) {
    Real* c = covariance();
    for (int j = 0; j < d_; ++j) {
      for (int k = 0; k <= j; ++k) *c++ *= factors[j] * factors[k];
    }
    age_ = select(mask, kInfinity, age_);
  }

  /// Follows a change of C, in each lane only every `gap` generations. Tells where C is sound.
  HWY_INLINE Mask decompose(Real gap) {
    const Real* c = covariance();
    if (d_ >= kLazyFrom) {
      const Mask due = age_ + 1 >= gap;
      age_ = where(!due, age_ + 1);
      if (!any(due)) return all_lanes();
      // The other lanes redo their last decomposition, and so keep it.
      Real* const kept = decomposed_.data();
      for (int i = 0; i < row_start(d_); ++i) kept[i] = select(due, c[i], kept[i]);
      c = kept;
      as_reset_ = as_reset_ & !due;
    }
    const Mask factored = factorise(c);
    if (d_ == 2) {
      // (tr C)²/det C = κ + 2 + 1/κ
      const Real ratio = (c[0] + c[2]) * inverse_diagonal_[0] * inverse_diagonal_[1];
      return factored & (ratio * ratio <= kLargestCondition);
    }
    if (!symmetric_root_) return factored;
    const Mask conditioned = inverse_root_.decompose(c);
    // Decomposing I rounds differently, and a lane's bits must not depend on when its neighbours
    // do.
    if (d_ >= kLazyFrom && any(as_reset_)) inverse_root_.reset(as_reset_);
    return factored & conditioned;
  }

  /// The most by which a coordinate's standard deviation exceeds what is left of it once those
  /// before it are known: 1 without correlations.
  [[nodiscard]] HWY_INLINE Real correlation_factor() const {
    const Real* const c = d_ >= kLazyFrom ? decomposed_.data() : covariance();
    Real most = 1;
    for (int j = 0; j < d_; ++j) {
      most = max(most, c[diagonal_at(j)] * inverse_diagonal_[j] * inverse_diagonal_[j]);
    }
    return sqrt(most);
  }

  /// take(i, j, (L·zᵢ)ⱼ) for `count` vectors z.
  template <class Take>
  HWY_INLINE void colour(const Real* z, int count, Take take) const {
    const int d = d_;
#pragma GCC unroll 2
    for (int j = 0; j < d; ++j) {
      const int first = first_column(j);
      for_each_dot(
          factor_.data() + row_start(j) + first, j + 1 - first, 1, count,
          [&](int i) { return z + i * d + first; }, [&](int i, Real y) { take(i, j, y); });
    }
  }

  /// zᵢ = L⁻¹·yᵢ for `count` vectors, which may be in place. |zᵢ| = |C^−½·yᵢ|.
  HWY_INLINE void uncolour(const Real* y, int count, Real* z) const {
    const int d = d_;
#pragma GCC unroll 2
    for (int j = 0; j < d; ++j) {
      const int first = first_column(j);
      const Real inverse = inverse_diagonal_[j];
      for_each_dot(
          factor_.data() + row_start(j) + first, j - first, 1, count,
          [&](int i) { return z + i * d + first; },
          [&](int i, Real known) { z[i * d + j] = (y[i * d + j] - known) * inverse; });
    }
  }

  /// v ← L⁻ᵀ·v
  HWY_INLINE void solve_transposed(Real* v) const {
    for (int j = d_ - 1; j >= 0; --j) {
      const Real* const row = factor_.data() + row_start(j);
      const Real vj = v[j] *= inverse_diagonal_[j];
      for (int k = 0; k < j; ++k) v[k] = fnma(row[k], vj, v[k]);
    }
  }

  /// v ← C^−½·v, with the symmetric root for the full matrix and with L for the others.
  HWY_INLINE void whiten(Real* v) {
    if (!symmetric_root_) return uncolour(v, 1, v);
    if (d_ > 2) return inverse_root_.apply(v);
    // With s = √det C, the root is (C + s·I)/√(tr C + 2s).
    const Real* const c = covariance();
    const Real s = factor_.data()[0] * factor_.data()[2];
    const Real scale = 1 / (s * sqrt(fma(s, 2, c[0] + c[2])));
    const Real first = fnma(c[1], v[1], (c[2] + s) * v[0]);
    v[1] = fnma(c[1], v[0], (c[0] + s) * v[1]) * scale;
    v[0] = first * scale;
  }

 private:
  static constexpr int kLazyFrom = 10;

  /// Skipping zeros is not worth a run-time loop bound in a small fixed dimension.
  [[nodiscard]] HWY_INLINE int first_column(int row) const {
    return !Dim::kIsFixed && diagonal_ ? row : 0;
  }

  /// Tells where the pivots are positive and their ratio, a lower bound of κ, within the limit.
  HWY_INLINE Mask factorise(const Real* c) {
    const int d = d_;
    Real* const l = factor_.data();
    Real smallest = kInfinity;
    Real greatest = 0;
    Mask positive = all_lanes();
#pragma GCC unroll 2
    for (int j = 0; j < d; ++j) {
      const Real* const row = l + row_start(j);
      const bool alone = !Dim::kIsFixed && diagonal_;
      if (!alone) {
        for_each_dot(
            row, j, 1, d - j, [&](int i) { return l + row_start(j + i); },
            [&](int i, Real known) { l[row_start(j + i) + j] = c[row_start(j + i) + j] - known; });
      }
      const Real pivot = alone ? c[diagonal_at(j)] : l[diagonal_at(j)];
      positive = positive & (pivot > 0);
      smallest = min(smallest, pivot);
      greatest = max(greatest, pivot);
      const Real inverse = inverse_diagonal_[j] = 1 / (l[diagonal_at(j)] = sqrt(pivot));
      for (int i = j + 1; i < d && !alone; ++i) l[row_start(i) + j] *= inverse;
    }
    return positive & (greatest * (1 / kLargestCondition) <= smallest) & is_finite(greatest);
  }

  Dim d_;
  bool diagonal_ = false;
  bool symmetric_root_ = false;
  RealArray covariance_;
  RealArray decomposed_;  ///< C as it was at the last decomposition.
  RealArray factor_;
  Real age_ = 0;     ///< Generations since then.
  Mask as_reset_{};  ///< Where there has been none.
  Vector<Dim> inverse_diagonal_{};
  InverseRoot<Dim> inverse_root_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
