// Makes inner runs for an analysis, on all workers of a pool.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/stored_study.hpp"
#include "parallel/pool.hpp"
#include "study/plan.hpp"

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

/// For the pool of a `Rerunner`. No objective is touched before a task needs it.
std::unique_ptr<Worker> make_rerun_worker(std::string_view setup);

/// Results do not depend on the number of workers. An edited objective is an InputError.
class Rerunner {
 public:
  Rerunner(const StoredStudy& study, Pool& pool);

  /// On the tuning cases of the repetition's problem.
  std::vector<Outcome> score(const RepetitionId& id, std::vector<Request> requests,
                             bool with_traces = false);

  /// Each run of the request, in order.
  std::vector<ReplayedRun> replay(const RepetitionId& id, Cases cases, const Request& request);

 private:
  const StoredStudy& study_;
  const Experiment& experiment_;
  Pool& pool_;
  Bytes setup_;
};

/// What so many runs would take, going by the repetition's own.
double expected_core_seconds(const Summary& summary, std::int64_t runs);

}  // namespace cmatune
