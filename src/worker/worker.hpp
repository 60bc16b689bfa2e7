// The workers' side: they score what the master sends, and keep nothing that is a result.
#pragma once

#include "experiment/experiment.hpp"
#include "parallel/work.hpp"
#include "study/records.hpp"

namespace cmatune {

/// A task begins with its kind and a `case_set_index`. A reply begins with a FailureCount, and ends
/// with the seconds that the work took.
enum class TaskKind : std::uint8_t {
  batch,  ///< Whether to trace, whether to add ECDFs, and requests. The reply has their outcomes.
  chunk,  ///< Whether to trace, and one request. The reply has its RunResults.
  delegation,  ///< See worker/delegation.hpp.
  try_out,     ///< The reply is empty.
  pilot,       ///< A case and a run. The reply is PilotResults.
  points,      ///< A case and points. The reply is PointValues.
};

Outcome outcome_of(const CaseSet& cases, const RunResults& results, bool with_trace,
                   bool with_ecdf = false);

std::unique_ptr<Worker> make_worker(Experiment experiment);

/// How an experiment reaches the workers, which may be on other machines.
struct WorkerSetup {
  std::string text;
  std::string origin;
  int format = 0;
  std::vector<PilotRun> pilot;
};

void fields(auto& wire, WorkerSetup& s) { wire(s.text, s.origin, s.format, s.pilot); }

Bytes worker_setup(const Experiment& experiment);
Experiment experiment_in(std::string_view setup);
std::unique_ptr<Worker> make_worker_from(std::string_view setup);

}  // namespace cmatune
