#include "worker/delegation.hpp"

#include "base/clock.hpp"
#include "study/plan.hpp"
#include "study/tuning.hpp"

namespace cmatune {

Delegated tune_for_a_while(const Experiment& experiment, Decoder task,
                           const std::function<Outcome(const Request&, bool with_trace)>& score) {
  const auto id = task.read<RepetitionId>();
  const auto history = task.read<std::string_view>();
  const double end = clock_seconds() + task.read<double>();
  const Stream stream = phase_stream(experiment, id, Phase::tuning);
  const bool with_traces = experiment.traces == Traces::runs;
  Tuning tuning(experiment, id, history);
  Delegated done;
  do {
    std::vector<Row> rows = tuning.ask();
    done.budget_spent = rows.empty();
    const double asked = clock_seconds();
    for (Row& row : rows) {
      Outcome outcome = score(request_for(stream, row.candidate), with_traces);
      row.score = outcome.score;
      if (with_traces) done.traces.push_back(std::move(outcome.trace));
    }
    done.scoring_seconds += clock_seconds() - asked;
    tuning.tell(rows);
    done.rows.insert(done.rows.end(), rows.begin(), rows.end());
  } while (!done.budget_spent && clock_seconds() < end);
  done.answer = tuning.tuner().answer();
  return done;
}

}  // namespace cmatune
