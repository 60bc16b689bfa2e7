// The worker's side of a ScoringQueue.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "parallel/work.hpp"
#include "study/failure_tally.hpp"
#include "study/records.hpp"

namespace cmatune {

/// Runs to make.
struct Request {
  Settings settings;
  Stream stream;
  RunRange runs;
};
void fields(auto& wire, Request& request) { wire(request.settings, request.stream, request.runs); }

struct Outcome {
  Score score;
  std::int64_t evaluations = 0;
  Trace trace;  ///< Empty unless asked for.
};
void fields(auto& wire, Outcome& out) { wire(out.score, out.evaluations, out.trace); }

Outcome outcome_of(const Problem& problem, const RunResults& results, bool with_trace);

/// A task starts with its kind. Each reply ends with the seconds that the work took.
enum class TaskKind : std::uint8_t {
  batch,  ///< Problem, whether to trace, requests. The reply has their outcomes.
  piece,  ///< Problem, whether to trace, one request. The reply has its RunResults.
  burst,  ///< See study/burst.hpp.
  pilot,  ///< See study/pilot_worker.hpp.
};

class ScoringWorker : public Worker {
 public:
  explicit ScoringWorker(std::vector<Problem> problems);

  Bytes work(std::string_view task, const Heartbeat& heartbeat) override;

  Outcome score(int problem, const Request& request, bool with_trace, const Heartbeat& heartbeat);

  /// Those of the runs since the last call.
  FailureTally take_failures() { return std::exchange(failures_, {}); }

 private:
  Scorer& scorer(int problem);
  RunResults run(int problem, const Request& request, const Heartbeat& heartbeat);

  std::vector<Problem> problems_;
  std::vector<std::unique_ptr<Scorer>> scorers_;
  FailureTally failures_;
};

}  // namespace cmatune
