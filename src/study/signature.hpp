#pragma once

#include <string>

#include "experiment/experiment.hpp"

namespace cmatune {

/// A checksum of what this build computes in a few steps of the experiment's tuners, and in a few
/// short runs of its target. Builds whose signatures differ must not share a results file.
std::string numerics_signature(const Experiment& experiment);

}  // namespace cmatune
