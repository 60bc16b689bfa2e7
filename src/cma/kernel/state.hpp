// What the steps of a generation hand to one another, in the symbols of Hansen's tutorial (2016).
// Numbers in brackets, here and in the other files, are those of its equations.
//
// Lanes differ in λ and μ, and loops run to the largest. What lies beyond a lane's own count is
// padding: it may hold anything, and must reach no result and consume no random number.
#pragma once

#include "cma/kernel/shape.hpp"
#include "cma/strategy.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

constexpr double kPadding = std::numeric_limits<double>::quiet_NaN();

/// Points are mean + sigma·scale·N(0, C).
template <class Dim>
struct Distribution {
  explicit Distribution(Dim dimension) : d(dimension) {}

  [[nodiscard]] HWY_INLINE Real variance(int j) const { return shape.c()[j][j]; }
  /// By how much a coordinate of x moves per unit of y.
  [[nodiscard]] HWY_INLINE Real reach(int j) const { return sigma * scale[j]; }
  [[nodiscard]] HWY_INLINE Real deviation(int j) const { return reach(j) * sqrt(variance(j)); }
  /// The lower triangular W for which W·(x − mean) ~ N(0, I).
  HWY_NOINLINE MatrixView whitening(Buffer& room) const {
    const MatrixRef columns = room.matrix(d, d);
    fill(columns.entries(), 0, all_lanes());
    for (int j = 0; j < d; ++j) columns[j][j] = 1 / reach(j);
    shape.apply_l_inverse(columns, columns);
    return columns.transposed();
  }

  Dim d;
  Real sigma = 1;
  Real generation = 0;  ///< Updates since the segment began.
  Vector<Dim> mean{d, 0};
  Vector<Dim> scale{d, 1};  ///< The diagonal A: each coordinate's unit, which the margin stretches.
  Shape<Dim> shape{d};
};

/// A generation's offspring, a row each. Selection appends the elites.
struct Population {
  Real count = 0;
  int rows = 0;  ///< The largest count.
  Buffer x;
  Buffer drawn;      ///< Under `project`, x before it was moved into the box.
  Buffer repaired;   ///< 1 or 0, if `withholds_negative_weights`.
  Buffer values;     ///< +∞ for a value that is not finite, kPadding for padding.
  Buffer log_sigma;  ///< Each point's own step size, under the prior-xNES rule.
};

/// Rows of a population that await their values.
struct Pending {
  const Real* x;
  Real* values;
  int rows;
  Real needed;  ///< How many of them are real in each lane.

  /// Makes the values that have come those of a `Population`.
  HWY_INLINE void mark_invalid() const {
    Real left = needed;
    for (int i = 0; i < rows; ++i, left -= 1) {
      values[i] = select(left > 0, select(is_finite(values[i]), values[i], kInfinity), kPadding);
    }
  }
};

/// The points that have a weight, best first.
struct Selection {
  int rows = 0;
  Buffer w;  ///< Zero for padding, whose y is zero too.
  Buffer y;  ///< The steps (x − m)/σ from the old mean.
  Buffer log_sigma;
  Real best = kInfinity;  ///< Of the pool, elites included.
  Real last_best = kInfinity;
  Real ties = 0;  ///< How many of the pool have the best value.
};

template <class Dim>
struct State : Distribution<Dim> {
  explicit State(Dim dimension) : Distribution<Dim>(dimension) {}

  HWY_INLINE Mask running() const { return rates.lambda > 0; }
  HWY_INLINE MatrixView x() const { return {population.x.data(), population.rows, this->d}; }
  HWY_INLINE VectorView values() const { return {population.values.data(), population.rows}; }
  HWY_INLINE MatrixView y() const { return {selection.y.data(), selection.rows, this->d}; }
  HWY_INLINE VectorView w() const { return {selection.w.data(), selection.rows}; }

  Settings settings;
  Region region;
  Rates<Real> rates{};
  Population population;
  Selection selection;
  Vector<Dim> delta{this->d, 0};  ///< Δ = Σ wᵢyᵢ over the parents (41)
  Vector<Dim> p_sigma{this->d, 0};
  Vector<Dim> p_c{this->d, 0};
  Mask h_sigma{};  ///< Where Δ enters p_c.
  Mask learns{};   ///< Where C changes: the (1+1)-CMA-ES learns only from successes.
  Buffer z;        ///< Any step may overwrite this and the next.
  Buffer scratch;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
