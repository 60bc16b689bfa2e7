#pragma once

#include <vector>

#include "cma/local/probes.hpp"

namespace cmatune {

double dot(const Point& a, const Point& b);

/// Directions sₖ along which the objective is thought to be a sum of parabolas of curvature 1, so
/// that Σ sₖsₖᵀ stands for the inverse Hessian. A step is a list of their weights.
///
/// Differences along them lose no digits to a large condition number, as those along the axes do.
class ConjugateBasis {
 public:
  struct Direction {
    Point s;
    double slope = 0;  ///< Of the objective along s, at the current point.
    /// The coordinate on a bound that it moves, inwards, and nothing else; or −1.
    int bound = -1;
  };

  explicit ConjugateBasis(const std::vector<Point>& steps);

  [[nodiscard]] Point slopes() const;
  /// Σ stepₖ·sₖ
  [[nodiscard]] Point combined(const Point& step) const;
  /// It frees the coordinates along which the objective falls away from their bounds.
  Point newton_step();

  void stretch(double factor);
  /// So that the Newton step is as long as the sum of the directions was.
  void scale_to_first_step();
  /// Turns the directions so that one alone moves this coordinate, and leaves that one nothing else
  /// to move. `inwards` is 1 or −1.
  void isolate(int coordinate, double inwards);
  /// The BFGS update in product form (Brodlie, Gourlay and Greenstadt 1973), once the slopes at the
  /// end of the step are known.
  void update(const Point& step, const Point& last_slopes);

  std::vector<Direction> directions;
};

}  // namespace cmatune
