#pragma once

#include "logs/optimiser_log.hpp"
#include "problems/problem.hpp"
#include "replay/exports.hpp"

namespace cmatune {

/// One run in detail, but for its generations.
struct ReplayedRun {
  /// The evaluations that improved on all before them, and their values less the goal's offset.
  std::vector<std::int64_t> improved_at;
  std::vector<double> values;
  std::vector<double> best_point;  ///< In the problem's own box.
  RunResults results;
};
void fields(auto& wire, ReplayedRun& run) {
  wire(run.improved_at, run.values, run.best_point, run.results);
}

/// Each run of the request, in order, on workers from `make_replay_worker`.
/// `set` is a `case_set_index`.
std::vector<ReplayedRun> replay_runs(const Experiment& experiment, Pool& pool, int set,
                                     const Request& request);

/// The runs of a request that begins with run 0.
void add_replayed(OptimiserLog& log, const Problem& problem, const std::vector<ReplayedRun>& runs);

}  // namespace cmatune
