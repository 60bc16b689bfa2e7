// Runtimes of an optimiser that is started again until it hits the target, as COCO defines them
// (Hansen, Auger, Brockhoff and Tušar 2022). There must be one run at least.
#pragma once

#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

struct WeightedRuntime {
  double evaluations = 0;
  double weight = 0;
};

/// Their distribution: runs are drawn until one hits, and their evaluations are added up. The
/// weights add up to 1, unless no run hit; then it is empty. The same runs give the same draws.
std::vector<WeightedRuntime> simulated_restarts(const ObservedRuns& runs, int target);

/// What all runs spent until they hit the target or ended.
double evaluations_towards(const ObservedRuns& runs, int target);
int successes(const ObservedRuns& runs, int target);

/// The ERT, which is the mean of that distribution; infinite if no run hit.
double expected_runtime(const ObservedRuns& runs, int target);

/// Half the distance between its 10th and 90th percentiles; NaN if no run hit.
double runtime_dispersion(const ObservedRuns& runs, int target);

}  // namespace cmatune
