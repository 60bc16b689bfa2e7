#pragma once

#include "cma/kernel/vectors.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// take(i, k, dot(a[i], b[k])) for three rows of a and four of b, which fills the registers.
template <class Take>
HWY_INLINE void multiply_block(MatrixView a, MatrixView b, Take take) {
  Real sums[3][4];
#pragma GCC unroll 12
  for (int n = 0; n < 12; ++n) sums[n / 4][n % 4] = 0;
  for (int column = 0; column < a.columns; ++column) {
#pragma GCC unroll 12
    for (int n = 0; n < 12; ++n) {
      sums[n % 3][n / 3] = fma(a[n % 3][column], b[n / 3][column], sums[n % 3][n / 3]);
    }
  }
#pragma GCC unroll 12
  for (int n = 0; n < 12; ++n) take(n / 4, n % 4, sums[n / 4][n % 4]);
}

/// Ridge regression of several responses on the same features, by the normal equations.
class LeastSquares {
 public:
  /// A row for each feature and then each response, and a column for each point, to be filled.
  /// Columns of zeros change no bit.
  HWY_INLINE MatrixRef data(int features, int responses, int points) {
    features_ = features;
    rows_ = features + responses;
    points_ = points;
    // An odd stride keeps the rows from sharing cache sets. Blocks may read a few rows too many.
    return {data_.at_least((rows_ + 3) * (points | 1)), rows_, points, points | 1};
  }

  /// Each squared coefficient is penalised by its `ridge`, which must be positive.
  HWY_NOINLINE void fit(VectorView ridge) {
    const MatrixView data{data_.data(), rows_, points_, points_ | 1};
    const TriangleRef l{l_.at_least(triangle_size(rows_)), rows_};
    for (int i = 0; i < rows_; i += 3) {
      for (int k = 0; k < std::min(i + 3, rows_); k += 4) {
        multiply_block(data.from(i), data.from(k), [&](int down, int across, Real product) {
          if (i + down < rows_ && k + across <= i + down) l[i + down][k + across] = product;
        });
      }
    }
    // Cholesky's method, which also takes the responses' rows through the forward substitution.
    for (int j = 0; j < features_; ++j) {
      const Real least = fma(l[j][j], kLeastPivot, ridge[j]);
      multiply(l.from(j), l[j].first(j), [&](int i, Real known) { l[j + i][j] -= known; });
      const Real inverse = 1 / (l[j][j] = sqrt(max(l[j][j], 0) + least));
      for (int i = j + 1; i < rows_; ++i) l[i][j] *= inverse;
    }
  }

  /// The sum of squared residuals, with the penalty.
  [[nodiscard]] HWY_INLINE Real misfit(int response) const {
    const VectorView row = l()[features_ + response];
    const Real total = row[features_ + response];
    return max(total - squared_norm(row.first(features_)), kLeastPivot * total);
  }

  /// For the response that each lane has chosen.
  HWY_NOINLINE void solve(Real response, VectorRef coefficients) const {
    for (int k = 0; k < rows_ - features_; ++k) {
      copy(l()[features_ + k].first(features_), coefficients, equal(response, k));
    }
    for (int j = features_ - 1; j >= 0; --j) {
      coefficients[j] = coefficients[j] / l()[j][j];
      subtract_multiple(coefficients, coefficients[j], l()[j].first(j));
    }
  }

 private:
  static constexpr double kLeastPivot = 1e-14;

  HWY_INLINE TriangleView l() const { return {l_.data(), rows_}; }

  int features_ = 0;
  int rows_ = 0;
  int points_ = 0;
  Buffer data_;
  Buffer l_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
