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

/// The part of a request that falls in one dimension, as one on that dimension's problem.
struct DimensionRequest {
  const Problem* problem;
  Request request;
};

/// Those that have runs. They point into the cases.
std::vector<DimensionRequest> requests_by_dimension(const CaseSet& cases, const Request& request);

/// Each run of the request, in order, on workers from `make_replay_worker`. The problem is one of
/// that kind in the experiment's text.
std::vector<ReplayedRun> replay_runs(const Experiment& experiment, Pool& pool,
                                     const Problem& problem, CaseKind kind, const Request& request);

/// The runs of a request that begins with run 0.
void add_replayed(OptimiserLog& log, const Problem& problem, const std::vector<ReplayedRun>& runs);

}  // namespace cmatune
