#pragma once

#include "cma/kernel/least_squares.hpp"
#include "cma/kernel/ranking.hpp"
#include "cmatune/settings.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// A quadratic that is fitted to each lane's latest evaluations, after Hansen's lq-CMA-ES (2019).
///
/// It is a function of z = W·(x − centre), where W makes the search distribution round. There the
/// objective is likely to be near a sphere, which is what the model falls back on while points are
/// few. It predicts a rising function of the value, chosen anew by each fit.
class QuadraticModel {
 public:
  void configure(const Settings& settings, int dimension);
  /// Forgets the lane's points.
  void start(int lane, int lambda);
  /// The first `count` of each lane, as far as their values are finite.
  void add(MatrixView x, VectorView values, Real count);
  /// W is lower triangular. Tells where there were points and differences enough.
  Mask fit(VectorView centre, MatrixView w);

  [[nodiscard]] Real predict(VectorView x);
  /// The value as the model would predict it, if it were exact.
  [[nodiscard]] Real transformed(Real value) const;
  /// What a difference of 1 in predictions is in values, near the best.
  [[nodiscard]] Real unit() const { return unit_; }
  /// The least value that it takes for a penalty, and does not fit; else +∞.
  [[nodiscard]] Real penalty() const { return penalty_; }
  /// The lowest point within a radius, in z, of the centre.
  void minimise(Real radius, VectorRef x);

 private:
  [[nodiscard]] MatrixRef points() { return points_.matrix(capacity_rows_, d_ + 1); }
  MatrixView rank_points();
  /// Fills in the least-squares problem, and gives the mean log slope of each transform.
  void set_up(MatrixView ranked, Mask usable, VectorRef log_slopes);
  void whiten(VectorView x, VectorRef z);
  void features_of(VectorView z, Real weight, VectorRef features) const;
  void apply_hessian(VectorView v, VectorRef product);

  Settings settings_;
  int d_ = 0;
  int features_ = 0;
  int capacity_rows_ = 0;
  Real capacity_ = 0;
  Real size_ = 0;
  Real count_ = 0;  ///< Of the best points, which are fitted.
  Real next_ = 0;   ///< The row that the next point takes.
  Buffer points_;   ///< Each followed by its value.
  Buffer values_;
  Buffer ranked_;
  Ranking ranking_;
  LeastSquares least_squares_;
  Buffer centre_;
  Buffer w_;
  Buffer coefficients_;
  Buffer ridge_;
  Buffer work_;
  Real best_ = 0;
  Real unit_ = 1;
  Real bend_ = 0;
  Real penalty_ = kInfinity;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
