#pragma once

#include "cma/local/conjugate_basis.hpp"
#include "cma/restarts.hpp"

namespace cmatune {

/// Projected BFGS on forward differences, from the best point of the probes. On a smooth objective
/// it needs far fewer evaluations than a CMA-ES, and on any other it soon stops.
class QuasiNewton {
 public:
  enum class Ending {
    settled,  ///< At a minimum, or bound for one that is no better than `to_beat`.
    rough,    ///< Slopes say little about this objective.
    stalled,  ///< A line search has found nothing.
    tired     ///< It was still gaining when its patience ended.
  };

  /// It moves in the span of `steps`, and at first about as far as their sum.
  QuasiNewton(Probes& probes, const Settings& settings, const Region& region,
              StallTolerance tolerance, double to_beat, const std::vector<Point>& steps);

  Routine descend();

  [[nodiscard]] Ending ending() const { return ending_; }
  /// If it tired after learning the objective's shape: `Segment::steps` for a CMA-ES.
  [[nodiscard]] std::vector<Point> unfinished_steps() const;

 private:
  void isolate_bounds();
  [[nodiscard]] double last_bit(const Point& s) const;
  [[nodiscard]] double difference_step(const Point& s) const;
  Routine iterate();
  Routine measure_slopes();
  Routine doubt_bounds(bool& released);
  [[nodiscard]] bool has_settled(double promise) const;
  [[nodiscard]] double recent_gain(std::size_t last_iterations) const;
  [[nodiscard]] std::size_t iterations() const { return values_.size() - 1; }

  Probes& probes_;
  const Settings& settings_;
  const Region& region_;
  StallTolerance tolerance_;
  double to_beat_;
  Point x_;
  std::vector<double> values_;  ///< At the start and after each step.
  ConjugateBasis basis_;
  double coarseness_ = 1;  ///< A factor on the difference step, for objectives with few digits.
  Ending ending_ = Ending::stalled;
};

}  // namespace cmatune
