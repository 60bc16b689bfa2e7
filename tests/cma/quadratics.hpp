#pragma once

#include <span>
#include <string>
#include <vector>

#include "cma/box.hpp"
#include "simd/scalar.hpp"

namespace cmatune::test {

/// A convex quadratic in a box, with a minimum of 0 at a known point.
class Quadratic {
 public:
  /// Each variable's range is from 1e-12 to 1e20 wide. The function may vary over all of it, or
  /// over as little as 1e-12 of it, near zero. Any share of the optimum lies on bounds, and
  /// some of it very near to one.
  Quadratic(Random& random, int dimension, bool with_start, bool with_integers);

  double operator()(std::span<const double> x) const;

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] const std::vector<double>& optimum() const { return optimum_; }
  /// Over which the function changes by about 1.
  [[nodiscard]] const std::vector<double>& lengths() const { return lengths_; }
  [[nodiscard]] std::string describe() const;

 private:
  void add_variable(Random& random, bool whole, bool on_bound, double magnitude);

  Box box_;
  std::vector<double> optimum_;
  std::vector<double> lengths_;
  std::vector<double> slopes_;
  std::vector<double> coupling_;  ///< Of each variable with the next.
};

}  // namespace cmatune::test
