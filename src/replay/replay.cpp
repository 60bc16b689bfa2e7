#include "replay/replay.hpp"

#include <algorithm>

#include "cma/parameters.hpp"
#include "cma_target/auto_configuration.hpp"
#include "cma_target/cma_cases.hpp"
#include "master/master.hpp"
#include "replay/case_names.hpp"
#include "scoring/scorer.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

struct ProblemAddress {
  std::string name;
  CaseKind kind = CaseKind::tuning;
  int dimension = 0;
};
void fields(auto& wire, ProblemAddress& a) { wire(a.name, a.kind, a.dimension); }

class ReplayWorker final : public Worker {
 public:
  explicit ReplayWorker(Experiment experiment) : experiment_(std::move(experiment)) {}

  Bytes work(std::string_view task, const Heartbeat& heartbeat) override {
    heartbeat();
    Decoder wire(task);
    const auto address = wire.read<ProblemAddress>();
    const auto request = wire.read<Request>();
    // A pool's run is on one problem.
    if (!scorer_) scorer_ = make_scorer(problem_at(address));
    RunTrace trace =
        scorer_->replay(settings_of(request.configuration), request.stream, request.runs.first);
    ReplayedRun run{.results = std::move(trace.results)};
    for (const RunTrace::Improvement& step : trace.improvements) {
      run.improved_at.push_back(step.evaluation);
      run.values.push_back(step.value);
    }
    run.best_point = trace.improvements.back().x;
    return encode(FailureCount{}, run);
  }

 private:
  [[nodiscard]] const Problem& problem_at(const ProblemAddress& address) const {
    const TuningProblem& entry = problem_of(experiment_, {address.name});
    for (const Problem& problem :
         cma_problems(address.kind == CaseKind::tuning ? *entry.own : *entry.held_out)) {
      if (problem.dimension == address.dimension) return problem;
    }
    throw DecodeError();
  }

  Experiment experiment_;
  std::unique_ptr<CmaScorer> scorer_;
};

Routine replay_each(ScoringQueue& queue, const ProblemAddress& address, const Request& request,
                    std::vector<ReplayedRun>& runs) {
  Latch gathered(runs.size());
  for (int i = 0; i < request.runs.count; ++i) {
    queue.add(0, [&, i] {
      return Task{
          encode(address,
                 Request{request.configuration, request.stream, {request.runs.first + i, 1}}),
          1, [&, i](std::string_view reply) {
            Decoder{reply}(runs[i]);
            gathered.arrive();
          }};
    });
  }
  co_await gathered;
}

}  // namespace

std::unique_ptr<Worker> make_replay_worker(std::string_view setup) {
  return std::make_unique<ReplayWorker>(experiment_in(setup));
}

// As PooledCases deals them out.
std::vector<DimensionRequest> requests_by_dimension(const CaseSet& cases, const Request& request) {
  const std::span<const Problem> problems = cma_problems(cases);
  if (problems.size() == 1) return {{problems.data(), request}};
  const auto [first, count] = request.runs;
  const int step = static_cast<int>(problems.size());
  std::vector<DimensionRequest> parts;
  for (int i = 0; i < std::min(step, count); ++i) {
    const Problem& problem = problems[(first + i) % step];
    parts.push_back({&problem,
                     {configuration_in(problem, problems, request.configuration),
                      request.stream.child(problem.dimension),
                      {(first + i) / step, (count - i - 1) / step + 1}}});
  }
  return parts;
}

std::vector<ReplayedRun> replay_runs(const Experiment& experiment, Pool& pool,
                                     const Problem& problem, CaseKind kind,
                                     const Request& request) {
  const ProblemAddress address{problem.name, kind, problem.dimension};
  std::vector<ReplayedRun> runs(request.runs.count);
  Master master(experiment, pool.workers(), false);
  master.start(replay_each(master.queue(), address, request, runs));
  master.run(pool);
  return runs;
}

void add_replayed(OptimiserLog& log, const Problem& problem, const std::vector<ReplayedRun>& runs) {
  for (int i = 0; const auto& [improved_at, values, best_point, results] : runs) {
    const int c = i++ % case_count(problem);
    log.add(
        function_name_of(problem, c), problem.dimension,
        {{instance_of(problem, c), results.evaluations.at(0), improved_at, values, best_point}});
  }
}

}  // namespace cmatune
