#pragma once

#include "runner/runner_cases.hpp"

namespace cmatune {

/// Calls the runner as irace calls a target runner.
std::unique_ptr<Scorer> make_runner_scorer(const RunnerCases& cases);

/// From 1 to 2³¹ − 1, which every generator takes as a seed.
int positive_number(Stream stream);

}  // namespace cmatune
