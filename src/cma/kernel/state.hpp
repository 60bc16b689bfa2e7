// What the steps of a generation hand to one another.
//
// Lanes differ in λ and μ, and loops run to the largest. What lies beyond a lane's own count is
// padding: it may hold anything, and must reach no result and consume no random number.
#pragma once

#include "cma/kernel/shape.hpp"
#include "cma/kernel/vectors.hpp"
#include "cma/strategy.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

constexpr double kPadding = std::numeric_limits<double>::quiet_NaN();

/// Points are mean + sigma·scale·N(0, C).
template <class Dim>
struct Distribution {
  explicit Distribution(Dim dimension) : d(dimension), shape(dimension) {
    for (int j = 0; j < d; ++j) scale[j] = 1;
  }

  /// The standard deviation of a coordinate.
  [[nodiscard]] HWY_INLINE Real deviation(int j) const {
    return sigma * scale[j] * sqrt(shape.covariance()[diagonal_at(j)]);
  }

  Dim d;
  Real sigma = 1;
  Real generation = 0;  ///< Updates since the segment began.
  Vector<Dim> mean{};
  Vector<Dim> scale{};  ///< The diagonal A: each coordinate's unit, which the margin stretches.
  Shape<Dim> shape;
};

/// A generation's offspring. Selection appends the elites.
struct Population {
  Real count = 0;
  int rows = 0;        ///< The largest count.
  RealArray x;         ///< [point][coordinate]
  RealArray drawn;     ///< Under `project`, x before it was moved into the box.
  RealArray repaired;  ///< 1 or 0 for each point, if `withholds_negative_weights`.
  bool any_repaired = false;
  RealArray values;     ///< +∞ for a value that is not finite, kPadding for padding.
  RealArray log_sigma;  ///< Each point's own step size, under the prior-xNES rule.
};

/// The points that have a weight, best first, as steps y = (x − m)/σ from the old mean.
template <class Dim>
struct Selection {
  int rows = 0;
  RealArray weights;  ///< Zero for padding, whose y is zero too.
  RealArray y;        ///< [rank][coordinate]
  RealArray log_sigma;
  Vector<Dim> step{};     ///< Δ = Σ wᵢyᵢ over the parents.
  Real best = kInfinity;  ///< Of the pool, elites included.
  Real ties = 0;          ///< How many of the pool have the best value.
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
