#pragma once

#include <optional>
#include <span>

#include "problems/problem.hpp"
#include "target/pilot_records.hpp"

namespace cmatune {

/// From all the runs on one instance; empty if none had a finite value. Stored results rest on
/// these targets, so another rule needs another format version.
std::optional<PilotTargets> targets_from(std::span<const PilotRun* const> runs,
                                         const Problem& problem);

}  // namespace cmatune
