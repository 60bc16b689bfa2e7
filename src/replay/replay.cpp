#include "replay/replay.hpp"

#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "master/master.hpp"
#include "replay/case_names.hpp"
#include "scoring/scorer.hpp"

namespace cmatune {
namespace {

class ReplayWorker final : public Worker {
 public:
  explicit ReplayWorker(const Experiment& experiment) : sets_(case_sets_of(experiment.problems)) {}

  Bytes work(std::string_view task, const Heartbeat& heartbeat) override {
    heartbeat();
    Decoder wire(task);
    const auto set = wire.read<int>();
    const auto request = wire.read<Request>();
    // A pool's run is on one set.
    if (!scorer_) scorer_ = make_scorer(cma_problem(*sets_.at(set)));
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
  std::vector<SharedCases> sets_;
  std::unique_ptr<CmaScorer> scorer_;
};

Routine replay_each(ScoringQueue& queue, int set, const Request& request,
                    std::vector<ReplayedRun>& runs) {
  Latch gathered(runs.size());
  for (int i = 0; i < request.runs.count; ++i) {
    queue.add(set, [&, i] {
      return Task{
          encode(set, Request{request.configuration, request.stream, {request.runs.first + i, 1}}),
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

std::vector<ReplayedRun> replay_runs(const Experiment& experiment, Pool& pool, int set,
                                     const Request& request) {
  std::vector<ReplayedRun> runs(request.runs.count);
  Master master(experiment, pool.workers(), false);
  master.start(replay_each(master.queue(), set, request, runs));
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
