// The terms of the regression: a constant, a few functions of each parameter, and the products of
// the simplest functions of every two parameters.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "tuning/coordinates.hpp"
#include "tuning/models/features.hpp"

namespace cmatune {

/// A position on each axis. One beyond [0, 1] stands for the nearer end.
using Point = std::vector<double>;

/// Bit i stands for axis i.
using AxisSet = std::bitset<kMostParameters>;

class Basis {
 public:
  static constexpr int kDegree = 5;

  /// One axis's functions. For a number they are Chebyshev polynomials, which resolve most finely
  /// at the ends of a range; for a category, one indicator per value.
  struct Block {
    int first = 0;
    int count = 0;
    /// So many, at the block's start, enter products. The others are polynomials from degree 2 up.
    int paired = 0;
    /// Whether its value decides if another parameter is active.
    bool parent = false;
    /// Values at which the effect of a number can jump. Each has an indicator.
    std::vector<Domain> jumps;
    /// [level][function], for an axis with levels.
    std::vector<double> table;
  };

  /// Of two functions, by their numbers.
  struct Product {
    int left;
    int right;
  };

  /// The coordinates must outlive it.
  explicit Basis(const Coordinates& coordinates);

  [[nodiscard]] std::span<const Axis> axes() const { return axes_; }
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  /// Those of the same two axes are neighbours. None if there would be too many to determine.
  [[nodiscard]] std::span<const Product> products() const { return products_; }
  /// Function 0 is the constant.
  [[nodiscard]] int function_count() const { return blocks_.back().first + blocks_.back().count; }
  /// The functions come first, then the products.
  [[nodiscard]] int term_count() const { return function_count() + std::ssize(products_); }

  /// Fills `values` with one axis's functions.
  void evaluate(int axis, double position, double* values) const;
  AxisSet inactive_at(const Point& point);
  /// All functions, with zeros for the axes in `inactive`.
  [[nodiscard]] std::vector<double> functions_at(const Point& point, const AxisSet& inactive) const;
  void fill_terms(std::span<const double> functions, std::vector<double>& terms) const;

 private:
  void add_block(const Axis& axis, const Space& space);
  void add_products(const Block& left, const Block& right);

  std::span<const Axis> axes_;
  Features features_;
  std::vector<Block> blocks_;
  std::vector<Product> products_;
};

}  // namespace cmatune
