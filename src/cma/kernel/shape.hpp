#pragma once

#include "cma/kernel/inverse_root.hpp"
#include "cma/strategy.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The covariance matrix C and what is derived from it. Points are drawn through its Cholesky
/// factor L, whichever module learns C.
template <class Dim>
class Shape {
 public:
  explicit Shape(Dim d) : d_(d) {}

  void configure(const Settings& settings) {
    diagonal_ = settings.matrix == Matrix::separable || settings.matrix == Matrix::none || d_ == 1;
    symmetric_root_ = settings.matrix == Matrix::full && !diagonal_ &&
                      settings.step_size == StepSize::csa && !is_one_plus_one(settings);
  }

  HWY_INLINE void reset(Mask mask) {
    set_identity(c(), mask);
    set_identity(TriangleRef{l_.data(), d_}, mask);
    fill(inverse_diagonal_, 1, mask);
    age_ = where(!mask, age_);
    root_scale_ = select(mask, 0.5, root_scale_);
    as_reset_ = as_reset_ | mask;
    if (is_lazy()) set_identity(TriangleRef{decomposed_.data(), d_}, mask);
    if (symmetric_root_ && d_ > 2) inverse_root_.reset(mask);
  }

  HWY_INLINE TriangleRef c() { return {c_.data(), d_}; }
  [[nodiscard]] HWY_INLINE TriangleView c() const { return {c_.data(), d_}; }
  [[nodiscard]] HWY_INLINE TriangleView l() const { return {l_.data(), d_}; }
  [[nodiscard]] HWY_INLINE bool is_diagonal() const { return diagonal_; }

  /// Whether one of these lanes has just had C decomposed.
  [[nodiscard]] HWY_INLINE bool any_fresh(Mask mask) const { return any(mask & equal(age_, 0)); }

  /// C ← D·C·D for the diagonal D of these factors, which are 1 outside the mask.
  void rescale(Mask mask, VectorView factors) {
    for (int j = 0; j < d_; ++j) {
      for (int k = 0; k <= j; ++k) c()[j][k] *= factors[j] * factors[k];
    }
    age_ = select(mask, kInfinity, age_);
  }

  /// Follows a change of C, in each lane only every `gap` generations. Tells where C is sound.
  HWY_INLINE Mask decompose(Real gap) {
    if (!is_lazy()) return decompose_now(all_lanes());
    const Mask due = age_ + 1 >= gap;
    age_ = where(!due, age_ + 1);
    return any(due) ? decompose_now(due) : all_lanes();
  }

  /// The other lanes redo their last decomposition, and so keep it.
  HWY_INLINE Mask decompose_now(Mask due) {
    if (is_lazy()) copy(c().entries(), decomposed_.vector(triangle_size(d_)), due);
    as_reset_ = as_reset_ & !due;
    const TriangleView c = decomposed();
    const Mask factored = factorise(c);
    if (d_ == 2) {
      const Real s = l()[0][0] * l()[1][1];
      root_scale_ = 1 / (s * sqrt(fma(s, 2, c[0][0] + c[1][1])));
      // (tr C)²/det C = κ + 2 + 1/κ
      const Real ratio = (c[0][0] + c[1][1]) * inverse_diagonal_[0] * inverse_diagonal_[1];
      return factored & (ratio * ratio <= kLargestCondition);
    }
    if (!symmetric_root_) return factored;
    const Mask conditioned = inverse_root_.decompose(c);
    // Decomposing I rounds differently, and a lane's bits must not depend on its neighbours.
    if (any(as_reset_)) inverse_root_.reset(as_reset_);
    return factored & conditioned;
  }

  /// The most by which a coordinate's standard deviation exceeds what is left of it once those
  /// before it are known: 1 without correlations.
  [[nodiscard]] HWY_INLINE Real correlation_factor() const {
    Real most = 1;
    for (int j = 0; j < d_; ++j) {
      most = max(most, decomposed()[j][j] * inverse_diagonal_[j] * inverse_diagonal_[j]);
    }
    return sqrt(most);
  }

  /// take(i, j, (L·zᵢ)ⱼ)
  template <class Take>
  HWY_INLINE void apply_l(MatrixView z, Take take) const {
#pragma GCC unroll 2
    for (int j = 0; j < z.columns; ++j) {
      const int first = skips_zeros() ? j : 0;
      multiply(z.columns_from(first), l()[j].from(first), [&](int i, Real y) { take(i, j, y); });
    }
  }

  /// zᵢ = L⁻¹·yᵢ, which may be in place. |zᵢ| = |C^−½·yᵢ|.
  HWY_INLINE void apply_l_inverse(MatrixView y, MatrixRef z) const {
#pragma GCC unroll 2
    for (int j = 0; j < z.columns; ++j) {
      const Real inverse = inverse_diagonal_[j];
      multiply(z, l()[j].first(skips_zeros() ? 0 : j),
               [&](int i, Real known) { z[i][j] = (y[i][j] - known) * inverse; });
    }
  }

  /// v ← L⁻¹·v
  HWY_INLINE void apply_l_inverse(Vector<Dim>& v) const { apply_l_inverse(v.as_row(), v.as_row()); }

  /// v ← L⁻ᵀ·v
  HWY_INLINE void apply_l_inverse_transposed(VectorRef v) const {
    for (int j = d_ - 1; j >= 0; --j) {
      subtract_multiple(v, v[j] *= inverse_diagonal_[j], l()[j].first(j));
    }
  }

  /// v ← C^−½·v, with the symmetric root for the full matrix and with L for the others.
  HWY_INLINE void apply_inverse_root(Vector<Dim>& v) {
    if (!symmetric_root_) return apply_l_inverse(v);
    if (d_ > 2) return inverse_root_.apply(v);
    // With s = √det C, the root is (C + s·I)/√(tr C + 2s).
    const TriangleView c = decomposed();
    const Real s = l()[0][0] * l()[1][1];
    const Real first = fnma(c[1][0], v[1], (c[1][1] + s) * v[0]);
    v[1] = fnma(c[1][0], v[0], (c[0][0] + s) * v[1]) * root_scale_;
    v[0] = first * root_scale_;
  }

 private:
  static constexpr int kLazyFrom = 10;

  HWY_INLINE bool is_lazy() const { return d_ >= kLazyFrom; }
  /// It is not worth a run-time loop bound in a small fixed dimension.
  HWY_INLINE bool skips_zeros() const { return !Dim::kIsFixed && diagonal_; }
  /// C as it was at the last decomposition.
  HWY_INLINE TriangleView decomposed() const { return {(is_lazy() ? decomposed_ : c_).data(), d_}; }

  /// Tells where the pivots are positive and their ratio, a lower bound of κ, within the limit.
  HWY_INLINE Mask factorise(TriangleView c) {
    const TriangleRef l{l_.data(), d_};
    const bool alone = skips_zeros();
    Real smallest = kInfinity;
    Real greatest = 0;
    Mask positive = all_lanes();
#pragma GCC unroll 2
    for (int j = 0; j < l.rows; ++j) {
      if (!alone) {
        multiply(l.from(j), l[j].first(j),
                 [&](int i, Real known) { l[j + i][j] = c[j + i][j] - known; });
      }
      const Real pivot = alone ? c[j][j] : l[j][j];
      positive = positive & (pivot > 0);
      smallest = min(smallest, pivot);
      greatest = max(greatest, pivot);
      const Real inverse = inverse_diagonal_[j] = 1 / (l[j][j] = sqrt(pivot));
      for (int i = j + 1; i < l.rows && !alone; ++i) l[i][j] *= inverse;
    }
    return positive & (greatest * (1 / kLargestCondition) <= smallest) & is_finite(greatest);
  }

  Dim d_;
  bool diagonal_ = false;
  bool symmetric_root_ = false;
  Buffer c_{RealArray(triangle_size(d_))};
  Buffer l_ = c_;
  Buffer decomposed_ = c_;
  Real age_ = 0;                         ///< Generations since the last decomposition.
  Mask as_reset_{};                      ///< Where there has been none.
  Vector<Dim> inverse_diagonal_{d_, 0};  ///< Of L.
  /// In 2-D, the scalar factor of C^−½. Found with L, it does not hold up the update of σ.
  Real root_scale_ = 0;
  InverseRoot<Dim> inverse_root_{d_};
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
