// C^−½·v without eigenvectors. C is reduced to a tridiagonal T = QᵀCQ, and T^−½ is a sum of
// shifted inverses of T, each a tridiagonal solve. That is a fraction of the work of an
// eigendecomposition, and nothing in it iterates until convergence, so no lane waits for another.
#pragma once

#include "cma/kernel/vectors.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

constexpr double kLargestCondition = 1e14;

struct Pole {
  double shift;
  double weight;
};

/// x^−½ = Σ weight/(x + shift) on [1e-16, 1], to a relative error of 2e-10: Zolotarev's best
/// approximation, in the form of Hale, Higham and Trefethen (2008), method 3.
constexpr Pole kInverseRootPoles[] = {
    {4.3176518862878e-18, 2.6830943376594e-09}, {4.3461759531481e-17, 3.1464810307827e-09},
    {1.4995924216181e-16, 4.1532841142151e-09}, {4.0055769064795e-16, 5.8773845972488e-09},
    {9.7585130047896e-16, 8.6165451079925e-09}, {2.2904263840006e-15, 1.2843835308288e-08},
    {5.2916336971842e-15, 1.9289333898425e-08}, {1.2142298363228e-14, 2.9066217644232e-08},
    {2.7779363453422e-14, 4.3863013767594e-08}, {6.3471706356407e-14, 6.6235218856234e-08},
    {1.4494107431613e-13, 1.0004664865021e-07}, {3.3089850506078e-13, 1.5113674249466e-07},
    {7.5535453538119e-13, 2.2832906999195e-07}, {1.7241941209881e-12, 3.4495521507924e-07},
    {3.9356131468856e-12, 5.2115722157010e-07}, {8.9832744720738e-12, 7.8736624649395e-07},
    {2.0504783762719e-11, 1.1895582058011e-06}, {4.6803136164431e-11, 1.7971940943819e-06},
    {1.0683028379009e-10, 2.7152163219268e-06}, {2.4384489205260e-10, 4.1021729047742e-06},
    {5.5658677005710e-10, 6.1975996720034e-06}, {1.2704338811519e-09, 9.3633895598547e-06},
    {2.8998213543147e-09, 1.4146293725481e-05}, {6.6189700353498e-09, 2.1372348810793e-05},
    {1.5108090755198e-08, 3.2289538548521e-05}, {3.4484882957086e-08, 4.8783328339978e-05},
    {7.8713265982270e-08, 7.3702297292045e-05}, {1.7966650552930e-07, 1.1135010757384e-04},
    {4.1009675928921e-07, 1.6822878142919e-04}, {9.3606416132426e-07, 2.5416166891983e-04},
    {2.1366089581834e-06, 3.8399010016506e-04}, {4.8769107325003e-06, 5.8013691808050e-04},
    {1.1131798356030e-05, 8.7648022883151e-04}, {2.5409001410399e-05, 1.3242084577914e-03},
    {5.7998109831562e-05, 2.0006750451136e-03}, {1.3238816385677e-04, 3.0228066331358e-03},
    {3.0220746987548e-04, 4.5674652554534e-03}, {6.8993555120124e-04, 6.9025739682321e-03},
    {1.5755051461588e-03, 1.0435392816495e-02}, {3.5997945081669e-03, 1.5789783607223e-02},
    {8.2356730998180e-03, 2.3937986676605e-02}, {1.8897755536861e-02, 3.6452511648131e-02},
    {4.3659993046943e-02, 5.6076176025595e-02}, {1.0247462902485e-01, 8.8297726341743e-02},
    {2.4965192863539e-01, 1.4673004000351e-01}, {6.6684786184832e-01, 2.7696086312130e-01},
    {2.3008732522107e+00, 7.2396540423164e-01}, {2.3160737047279e+01, 6.2142442427572e+00}};

template <class Dim>
class InverseRoot {
 public:
  explicit InverseRoot(Dim d) : d_(d) {}

  /// To C = I.
  void reset(Mask mask) {
    fill(reflectors().entries(), 0, mask);
    fill(gains_, 0, mask);
    fill(diagonal_, 1, mask);
    fill(off_diagonal_, 0, mask);
    root_of_scale_ = select(mask, 1, root_of_scale_);
  }

  /// Tells where C is positive definite and its condition number within the limit.
  Mask decompose(TriangleView c) {
    const TriangleRef a = reflectors();
    Real trace = 0;
    for (int j = 0; j < a.rows; ++j) trace += c[j][j];
    const Real scale = 1 / trace;
    root_of_scale_ = sqrt(scale);
    for (int i = 0; i < a.entries().size; ++i) a.entries()[i] = c.entries()[i] * scale;
    for (int row = a.rows - 1; row >= 2; --row) reflect(a, row);
    for (int j = 0; j < a.rows; ++j) diagonal_[j] = a[j][j];
    off_diagonal_[1] = a[1][0];
    return well_conditioned();
  }

  /// v ← C^−½·v
  void apply(Vector<Dim>& v) {
    const int d = d_;
    for (int row = d - 1; row >= 2; --row) apply_reflector(row, v);
    Vector<Dim> sum(d_, 0);
    for (std::size_t first = 0; first < std::size(kInverseRootPoles); first += kPolesTogether) {
      add_shifted_inverses(kInverseRootPoles + first, v, sum);
    }
    for (int j = 0; j < d; ++j) v[j] = sum[j] * root_of_scale_;
    for (int row = 2; row < d; ++row) apply_reflector(row, v);
  }

 private:
  static constexpr int kPolesTogether = 6;
  static constexpr double kLeastDivisor = 1e-290;

  HWY_INLINE TriangleRef reflectors() { return {reflectors_.data(), d_}; }

  /// One Householder step: clears the row left of its subdiagonal and leaves the reflector there.
  HWY_INLINE void reflect(TriangleRef a, int row) {
    const VectorRef v = a[row].first(row);
    const Real squared = squared_norm(v);
    const Real last = v[row - 1];
    const Real length = select(last < 0, sqrt(squared), -sqrt(squared));
    const Real half_square = fnma(last, length, squared);
    const Real gain = where(half_square > kLeastDivisor, 1 / half_square);
    v[row - 1] = last - length;
    off_diagonal_[row] = length;
    gains_[row] = gain;

    Vector<Dim> q(d_);
    symmetric_product(a.first(row), v, q);
    const Real along = 0.5 * gain * dot(v, q);
    for (int j = 0; j < row; ++j) q[j] = gain * fnma(along, v[j], q[j]);
    subtract_symmetric(a.first(row), v, q);
  }

  /// q = A·v. Two rows at a time share their loads and stores of q.
  static HWY_INLINE void symmetric_product(TriangleView a, VectorView v, VectorRef q) {
    if (a.rows % 2 == 1) q[0] = a[0][0] * v[0];
    for (int j = a.rows % 2; j < a.rows; j += 2) {
      const VectorView upper = a[j];
      const VectorView lower = a[j + 1];
      const Real v_upper = v[j];
      const Real v_lower = v[j + 1];
      Real q_upper = fma(upper[j], v_upper, lower[j] * v_lower);
      Real q_lower = fma(lower[j], v_upper, lower[j + 1] * v_lower);
      for (int k = 0; k < j; ++k) {
        q_upper = fma(upper[k], v[k], q_upper);
        q_lower = fma(lower[k], v[k], q_lower);
        q[k] = fma(upper[k], v_upper, fma(lower[k], v_lower, q[k]));
      }
      q[j] = q_upper;
      q[j + 1] = q_lower;
    }
  }

  /// A ← A − v·qᵀ − q·vᵀ
  static HWY_INLINE void subtract_symmetric(TriangleRef a, VectorView v, VectorView q) {
    for (int j = 0; j < a.rows; ++j) {
      const Real vj = v[j];
      const Real qj = q[j];
      for (int k = 0; k <= j; ++k) a[j][k] = fnma(vj, q[k], fnma(qj, v[k], a[j][k]));
    }
  }

  HWY_INLINE void apply_reflector(int row, VectorRef u) {
    const VectorView v = reflectors()[row].first(row);
    subtract_multiple(u, gains_[row] * dot(v, u), v);
  }

  /// sum += Σ weight·(T + shift)⁻¹·u by the Thomas algorithm, interleaved to hide the divisions.
  HWY_INLINE void add_shifted_inverses(const Pole* poles, VectorView u, VectorRef sum) {
    const int d = d_;
    const MatrixRef sweeps{sweeps_.data(), d, 2 * kPolesTogether};
    Real inverse_pivot[kPolesTogether];
    Real x[kPolesTogether];
    for (int p = 0; p < kPolesTogether; ++p) inverse_pivot[p] = x[p] = 0;
    for (int j = 0; j < d; ++j) {
      const Real off = off_diagonal_[j];
      for (int p = 0; p < kPolesTogether; ++p) {
        sweeps[j][2 * p] = inverse_pivot[p] =
            1 / fnma(off * off, inverse_pivot[p], diagonal_[j] + poles[p].shift);
        sweeps[j][2 * p + 1] = x[p] = fnma(off, x[p], u[j]) * inverse_pivot[p];
      }
    }
    for (int j = d - 1; j >= 0; --j) {
      const Real off = j + 1 < d ? off_diagonal_[j + 1] : 0;
      Real total = sum[j];
      for (int p = 0; p < kPolesTogether; ++p) {
        x[p] = fnma(off * sweeps[j][2 * p], x[p], sweeps[j][2 * p + 1]);
        total = fma(x[p], poles[p].weight, total);
      }
      sum[j] = total;
    }
  }

  /// Where sign·(T − shift) is positive definite.
  [[nodiscard]] HWY_INLINE Mask definite(Real shift, double sign) const {
    Real pivot = 1;
    Mask positive = all_lanes();
    for (int j = 0; j < d_; ++j) {
      pivot = diagonal_[j] - shift - off_diagonal_[j] * off_diagonal_[j] / pivot;
      positive = positive & (sign * pivot > 0);
    }
    return positive;
  }

  [[nodiscard]] HWY_INLINE Mask well_conditioned() const {
    // T has trace 1, which bounds its largest eigenvalue and nearly always settles the matter.
    const Mask clearly = definite(1 / kLargestCondition, 1);
    if (HWY_LIKELY(all(clearly))) return clearly;
    Real above_largest = 1;
    double step = 1;
    for (int halvings = 0; halvings < 14; ++halvings) {
      step /= 2;
      above_largest -= where(definite(above_largest - step, -1), step);
    }
    return clearly | definite(above_largest / kLargestCondition, 1);
  }

  Dim d_;
  RealArray reflectors_ = RealArray(triangle_size(d_));
  RealArray sweeps_ = RealArray(2 * kPolesTogether * d_);
  Real root_of_scale_ = 1;
  Vector<Dim> gains_{d_, 0};
  Vector<Dim> diagonal_{d_, 1};
  Vector<Dim> off_diagonal_{d_, 0};  ///< Entry j lies between rows j − 1 and j.
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
