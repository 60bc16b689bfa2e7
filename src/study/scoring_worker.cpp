#include "study/scoring_worker.hpp"

#include <numeric>

#include "base/clock.hpp"
#include "study/hitting_times.hpp"

namespace cmatune {

Outcome outcome_of(const Problem& problem, const RunResults& results, bool with_trace) {
  Outcome outcome{score_of(problem, results),
                  std::reduce(results.evaluations.begin(), results.evaluations.end())};
  if (with_trace) {
    outcome.trace.run_auc.reserve(results.earned.size());
    for (const auto earned : results.earned) {
      outcome.trace.run_auc.push_back(run_auc(problem, earned));
    }
    outcome.trace.hitting_times = pack_hitting_times(problem, results.hitting_times);
  }
  return outcome;
}

ScoringWorker::ScoringWorker(std::vector<Problem> problems)
    : problems_(std::move(problems)), scorers_(problems_.size()) {}

Bytes ScoringWorker::work(std::string_view task, const Heartbeat& heartbeat) {
  Decoder wire(task);
  const auto kind = wire.read<TaskKind>();
  const auto problem = wire.read<int>();
  const auto with_trace = wire.read<bool>();
  // Made before the clock starts: its cost says nothing about later tasks.
  scorer(problem);
  const double start = clock_seconds();
  if (kind == TaskKind::piece) {
    RunResults results = run(problem, wire.read<Request>(), heartbeat);
    if (!with_trace) results.hitting_times.clear();
    return encode(results, clock_seconds() - start);
  }
  std::vector<Outcome> outcomes;
  for (const Request& request : wire.read<std::vector<Request>>()) {
    outcomes.push_back(score(problem, request, with_trace, heartbeat));
  }
  return encode(outcomes, clock_seconds() - start);
}

Outcome ScoringWorker::score(int problem, const Request& request, bool with_trace,
                             const Heartbeat& heartbeat) {
  heartbeat();
  return outcome_of(problems_[problem], run(problem, request, heartbeat), with_trace);
}

RunResults ScoringWorker::run(int problem, const Request& request, const Heartbeat& heartbeat) {
  Scorer& runner = scorer(problem);
  runner.take_failures();  // Those of abandoned runs.
  RunResults results = runner.run(request.settings, request.stream, request.runs, heartbeat);
  failures_.add(problems_[problem].name, runner.take_failures());
  return results;
}

Scorer& ScoringWorker::scorer(int problem) {
  std::unique_ptr<Scorer>& kept = scorers_.at(problem);
  if (!kept) kept = make_scorer(problems_[problem]);
  return *kept;
}

}  // namespace cmatune
