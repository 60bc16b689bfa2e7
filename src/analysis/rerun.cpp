#include "analysis/rerun.hpp"

#include <algorithm>
#include <utility>

#include "study/scoring_queue.hpp"
#include "study/worker_setup.hpp"

namespace cmatune {
namespace {

/// The setup names the problem whose runs are replayed, or this if tasks are a ScoringQueue's.
constexpr int kNoReplay = -1;

class ReplayWorker final : public Worker {
 public:
  explicit ReplayWorker(Problem problem) : problem_(std::move(problem)) {}

  Bytes work(std::string_view task, const Heartbeat& heartbeat) override {
    heartbeat();
    const auto request = Decoder{task}.read<Request>();
    if (!scorer_) scorer_ = make_scorer(problem_);
    RunTrace trace = scorer_->replay(request.settings, request.stream, request.runs.first);
    ReplayedRun run{.results = std::move(trace.results)};
    for (const RunTrace::Improvement& step : trace.improvements) {
      run.improved_at.push_back(step.evaluation);
      run.values.push_back(step.value);
    }
    run.best_point = trace.improvements.back().x;
    return encode(run);
  }

 private:
  Problem problem_;
  std::unique_ptr<Scorer> scorer_;
};

class BatchScoring final : public Coordinator {
 public:
  BatchScoring(ScoringQueue queue, Order order)
      : outcomes(order.requests.size()), queue_(std::move(queue)) {
    order.scored = [this](std::size_t first, std::vector<Outcome> some, double) {
      std::ranges::move(some, outcomes.begin() + first);
      scored_ += some.size();
    };
    queue_.add(std::move(order));
  }

  std::optional<Task> next_task() override { return queue_.next_task(); }
  [[nodiscard]] bool finished() const override { return scored_ == outcomes.size(); }

  std::vector<Outcome> outcomes;

 private:
  ScoringQueue queue_;
  std::size_t scored_ = 0;
};

class BatchReplay final : public Coordinator {
 public:
  explicit BatchReplay(const Request& request) : runs(request.runs.count), request_(request) {}

  std::optional<Task> next_task() override {
    if (started_ == request_.runs.count) return {};
    const int i = started_++;
    return Task{.request = encode(
                    Request{request_.settings, request_.stream, {request_.runs.first + i, 1}}),
                .done = [this, i](std::string_view reply) {
                  Decoder{reply}(runs[i]);
                  ++replayed_;
                }};
  }
  [[nodiscard]] bool finished() const override { return replayed_ == request_.runs.count; }
  [[nodiscard]] bool tasks_are_repeatable() const override { return false; }

  std::vector<ReplayedRun> runs;

 private:
  Request request_;
  int started_ = 0;
  int replayed_ = 0;
};

}  // namespace

std::unique_ptr<Worker> make_rerun_worker(std::string_view setup) {
  Decoder wire(setup);
  std::vector<Problem> problems = scored_problems(read_worker_setup(wire));
  const int replayed = wire.read<int>();
  if (replayed != kNoReplay) return std::make_unique<ReplayWorker>(problems.at(replayed));
  return std::make_unique<ScoringWorker>(std::move(problems));
}

Rerunner::Rerunner(const StoredStudy& study, Pool& pool)
    : study_(study),
      experiment_(study.experiment()),
      pool_(pool),
      setup_(worker_setup(experiment_, study.origin(), study.results().overview().pilot.runs)) {}

std::vector<Outcome> Rerunner::score(const RepetitionId& id, std::vector<Request> requests,
                                     bool with_traces) {
  if (requests.empty()) return {};
  study_.check_objective(problem_index(experiment_, id));
  BatchScoring scoring(
      ScoringQueue(scored_problems(experiment_), pool_.workers()),
      {scored_index(problem_index(experiment_, id)), with_traces, std::move(requests)});
  pool_.run(setup_ + encode(kNoReplay), scoring);
  return std::move(scoring.outcomes);
}

std::vector<ReplayedRun> Rerunner::replay(const RepetitionId& id, Cases cases,
                                          const Request& request) {
  study_.check_objective(problem_index(experiment_, id));
  BatchReplay replay(request);
  pool_.run(setup_ + encode(scored_index(problem_index(experiment_, id), cases)), replay);
  return std::move(replay.runs);
}

double expected_core_seconds(const Summary& summary, std::int64_t runs) {
  return summary.scoring_seconds * runs / std::max<std::int64_t>(summary.inner_runs, 1);
}

}  // namespace cmatune
