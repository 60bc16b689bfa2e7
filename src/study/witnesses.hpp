#pragma once

#include <span>
#include <string_view>

#include "experiment/experiment.hpp"
#include "parallel/work.hpp"
#include "target/pilot_records.hpp"

namespace cmatune {

/// Evaluates the problem's witnesses again, in this thread. Throws InputError, which names `file`,
/// if its objective is no longer the one that they were taken from.
void require_same_objective(
    const TuningProblem& problem, std::span<const WitnessRecord> records, std::string_view file,
    const Heartbeat& heartbeat = [] {});

}  // namespace cmatune
