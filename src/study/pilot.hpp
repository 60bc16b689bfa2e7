// Runs that come before tuning on a user's objective. They find the targets that the user did not
// give, and the witnesses by which an edit of the objective is noticed later.
#pragma once

#include <functional>
#include <span>

#include "experiment/experiment.hpp"
#include "parallel/pool.hpp"
#include "study/failure_tally.hpp"
#include "study/pilot_records.hpp"

namespace cmatune {

/// Sets the targets of each problem that needs a pilot and has all its runs among these.
void apply_pilot(Experiment& experiment, std::span<const PilotRun> runs);

/// Whether some problem still lacks its targets.
bool awaits_pilot(const Experiment& experiment);

/// The most that comes before tuning, if the objective is not noisy.
struct PilotSize {
  double evaluations = 0;
  double longest_run = 0;  ///< In evaluations.
  double runs = 0;
  double witnesses = 0;
};
PilotSize pilot_size(const Experiment& experiment);

struct PilotWatcher {
  /// Hears of new results. No run comes before witnesses of its objective.
  std::function<void(const PilotResults&)> arrived = [](const PilotResults&) {};
  /// Is called many times a second with the share of the missing work that is done.
  std::function<bool(double share)> may_go_on = [](double) { return true; };
  /// Is called once, when the runs have ended or stopped.
  std::function<void(const FailureTally&)> failed = [](const FailureTally&) {};
};

/// Adds what is missing, on workers from `make_study_worker`, and sorts it. False if it was told to
/// stop. Throws if an instance that needs targets gave no finite value, after dropping its runs, so
/// that a corrected objective is tried.
bool run_pilot(const Experiment& experiment, Pool& pool, const Bytes& setup, PilotResults& results,
               const PilotWatcher& watcher = {});

/// Makes sure that the user's objective of a problem starts and gives a finite value somewhere,
/// with as few evaluations as that takes. Throws if it does not. False if the watcher said stop.
bool try_objective(const Experiment& experiment, int problem, Pool& pool, const Bytes& setup,
                   const std::function<bool()>& watcher);

}  // namespace cmatune
