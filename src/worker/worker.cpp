#include "worker/worker.hpp"

#include <numeric>

#include "base/clock.hpp"
#include "study/plan.hpp"
#include "target/ecdf.hpp"
#include "target/hitting_times.hpp"
#include "worker/delegation.hpp"

namespace cmatune {
namespace {

class StudyWorker final : public Worker {
 public:
  explicit StudyWorker(Experiment experiment)
      : experiment_(std::move(experiment)),
        sets_(case_sets_of(experiment_.problems)),
        scorers_(sets_.size()) {}

  Bytes work(std::string_view request, const Heartbeat& heartbeat) override {
    Decoder task(request);
    const auto kind = task.read<TaskKind>();
    const auto set = task.read<int>();
    // Made before the clock starts: its cost says nothing about later tasks.
    if (!scorers_.at(set)) scorers_[set] = sets_[set]->make_scorer();
    Scorer& scorer = *scorers_[set];
    scorer.take_failures();  // Those of an abandoned task.
    const double start = clock_seconds();
    const Bytes reply = answer(kind, task, *sets_[set], scorer, heartbeat);
    return encode(scorer.take_failures()) + reply + encode(clock_seconds() - start);
  }

 private:
  Bytes answer(TaskKind kind, Decoder& task, const CaseSet& cases, Scorer& scorer,
               const Heartbeat& heartbeat) {
    const auto score = [&](const Request& request, bool with_trace, bool with_ecdf = false) {
      heartbeat();
      return outcome_of(cases, scorer.run(request, heartbeat), with_trace, with_ecdf);
    };
    switch (kind) {
      case TaskKind::batch: {
        const auto with_traces = task.read<bool>();
        const auto with_ecdfs = task.read<bool>();
        std::vector<Outcome> outcomes;
        for (const Request& one : task.read<std::vector<Request>>())
          outcomes.push_back(score(one, with_traces, with_ecdfs));
        return encode(outcomes);
      }
      case TaskKind::chunk: {
        const auto with_trace = task.read<bool>();
        RunResults results = scorer.run(task.read<Request>(), heartbeat);
        if (!with_trace) {
          results.hitting_times.clear();
          results.final_values.clear();
        }
        return encode(results);
      }
      case TaskKind::delegation:
        return encode(tune_for_a_while(experiment_, task, score));
      case TaskKind::try_out:
        scorer.try_out(pilot_stream(experiment_, cases, 0), heartbeat);
        return {};
      case TaskKind::pilot: {
        const auto c = task.read<int>();
        return encode(
            scorer.pilot(c, task.read<int>(), pilot_stream(experiment_, cases, c), heartbeat));
      }
      case TaskKind::points: {
        const auto c = task.read<int>();
        return encode(scorer.evaluate(c, task.read<std::vector<double>>(), heartbeat));
      }
    }
    throw DecodeError();
  }

  Experiment experiment_;
  std::vector<SharedCases> sets_;
  std::vector<std::unique_ptr<Scorer>> scorers_;
};

}  // namespace

Outcome outcome_of(const CaseSet& cases, const RunResults& results, bool with_trace,
                   bool with_ecdf) {
  Outcome outcome{score_of(cases, results),
                  std::reduce(results.evaluations.begin(), results.evaluations.end())};
  if (with_ecdf && cases.targets > 0) {
    Ecdf ecdf(cases, kStoredEcdfSteps);
    ecdf.add(results.hitting_times);
    outcome.score.ecdf = ecdf.shares();
  }
  if (!with_trace) return outcome;
  outcome.trace.run_values.reserve(results.earned.size());
  for (const double earned : results.earned)
    outcome.trace.run_values.push_back(earned / cases.most_earned);
  outcome.trace.run_costs = results.costs;
  outcome.trace.final_values = results.final_values;
  if (cases.targets > 0)
    outcome.trace.hitting_times = pack_hitting_times(cases, results.hitting_times);
  return outcome;
}

std::unique_ptr<Worker> make_worker(Experiment experiment) {
  return std::make_unique<StudyWorker>(std::move(experiment));
}

Bytes worker_setup(const Experiment& experiment) {
  return encode(
      WorkerSetup{experiment.text, experiment.origin, experiment.format, experiment.pilot});
}

Experiment experiment_in(std::string_view setup) {
  const auto [text, origin, format, pilot] = decode<WorkerSetup>(setup);
  return with_pilot(parse_experiment(text, origin, format), pilot);
}

std::unique_ptr<Worker> make_worker_from(std::string_view setup) {
  return make_worker(experiment_in(setup));
}

}  // namespace cmatune
