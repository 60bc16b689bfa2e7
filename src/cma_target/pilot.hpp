// Runs of the CMA-ES that come before tuning on a user's objective. They find the targets that the
// user did not give, and the witnesses by which an edit of the objective is noticed later.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "problems/problem.hpp"
#include "target/pilot_records.hpp"

namespace cmatune {

/// Gives the values that get minimised, for points that come one after another.
using Evaluate = std::function<std::vector<double>(std::span<const double> points)>;

/// Those with the default settings and the problem's budget. Enough for a quartile.
inline int short_pilot_runs(const Problem& problem) { return std::clamp(problem.runs, 8, 25); }

std::vector<PilotStep> plan_pilot(const Problem& problem, int case_index);

/// Whether these are all the runs that set one case's targets.
bool is_whole_pilot(std::span<const PilotRun* const> runs, const Problem& problem);

/// As `Scorer::pilot`.
PilotResults make_pilot_run(const Problem& problem, int case_index, int number, Stream stream,
                            const Evaluate& evaluate);

/// Whether the short runs on the first case come to a finite value. They end there.
bool finds_a_value(const Problem& problem, Stream stream, const Evaluate& evaluate);

}  // namespace cmatune
