#pragma once

#include <string>

#include "experiment/experiment.hpp"

namespace cmatune {

/// A checksum of what this build computes in a few steps of the experiment's tuners, and in a few
/// short runs on each of its BBOB functions and each of its boxes. Builds whose signatures differ
/// must not share a results file. A user's objective is not called.
std::string numerics_signature(const Experiment& experiment);

}  // namespace cmatune
