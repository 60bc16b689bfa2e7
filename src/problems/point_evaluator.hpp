#pragma once

#include <memory>
#include <span>
#include <vector>

#include "problems/objective.hpp"

namespace cmatune {

/// Evaluates plain lists of points on one case, spreading them over the lanes.
class PointEvaluator {
 public:
  PointEvaluator(const Problem& problem, int case_index, Isa isa);

  /// `coordinates` holds the points one after another.
  std::vector<double> operator()(std::span<const double> coordinates,
                                 const std::function<void()>& heartbeat = {});

  /// Those of the latest call, once, by their position among its points.
  std::vector<FailedPoint> take_failures() { return objective_->take_failures(); }

 private:
  std::unique_ptr<Objective> objective_;
  int dimension_;
  int lanes_;
};

}  // namespace cmatune
