// Runs of the default CMA-ES that come before tuning on a user's objective.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "parallel/pool.hpp"
#include "problems/point_evaluator.hpp"

namespace cmatune {

/// Values are as the objective gave them; NaN if none was finite.
struct PilotRun {
  std::string problem;
  int instance = 0;
  int run = 0;
  double first = 0;  ///< The first finite value.
  double best = 0;
};
void fields(auto& wire, PilotRun& r) { wire(r.problem, r.instance, r.run, r.first, r.best); }

/// Sets the targets of each problem that needs a pilot and has all its runs among these.
void apply_pilot(Experiment& experiment, std::span<const PilotRun> runs);

/// Whether some problem still needs runs.
bool awaits_pilot(const Experiment& experiment);

/// The most evaluations that come before tuning.
double pilot_evaluations(const Experiment& experiment);

/// Is called many times a second with the runs so far and how many there will be, and returns
/// whether to go on.
using PilotWatcher = std::function<bool(const std::vector<PilotRun>&, std::size_t)>;

/// Adds the missing runs, on workers from `make_study_worker`, and sorts them. Throws if an
/// instance gave no finite value, after dropping its runs, so that a corrected objective is tried.
void run_pilot(const Experiment& experiment, Pool& pool, const Bytes& setup,
               std::vector<PilotRun>& runs, const PilotWatcher& watcher);

/// Makes sure that the user's objective of a problem starts and gives a finite value somewhere,
/// with as few evaluations as that takes. Throws if it does not. False if the watcher said stop.
bool try_objective(const Experiment& experiment, int problem, Pool& pool, const Bytes& setup,
                   const std::function<bool()>& watcher);

/// The worker's side of both.
class PilotWorker {
 public:
  explicit PilotWorker(const Experiment& experiment);

  /// `task` comes after its TaskKind.
  Bytes work(Decoder task, const Heartbeat& heartbeat);

 private:
  std::vector<Problem> problems_;
  /// Kept from run to run, since a command may be slow to start.
  std::optional<PointEvaluator> evaluator_;
  std::pair<int, int> problem_and_case_;
};

}  // namespace cmatune
