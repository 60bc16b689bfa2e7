#pragma once

#include "experiment/experiment.hpp"

namespace cmatune {

/// What a whole experiment will take, on cores like this one.
struct Estimate {
  double inner_runs = 0;
  double core_seconds = 0;
  double file_bytes = 0;
  /// Beyond this, ranks would mostly wait: for a generation to end, or for rank 0.
  double useful_ranks = 1;
};

/// Rehearses the pilot and each tuner on a small model of each problem, for some seconds in all.
Estimate estimate(const Experiment& experiment);

}  // namespace cmatune
