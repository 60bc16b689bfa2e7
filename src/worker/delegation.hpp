// A tuner that fits a model would make the master the bottleneck. So a worker is sent its history,
// restores it, and asks, scores and tells on its own for a while.
#pragma once

#include <functional>

#include "experiment/experiment.hpp"
#include "study/records.hpp"

namespace cmatune {

struct Delegated {
  std::vector<Row> rows;  ///< One generation at least, unless the budget is spent.
  std::vector<Trace> traces;
  std::optional<Answer> answer;
  bool budget_spent = false;
  double scoring_seconds = 0;
};

void fields(auto& wire, Delegated& d) {
  wire(d.rows, d.traces, d.answer, d.budget_spent, d.scoring_seconds);
}

/// `task` holds the repetition's id, its history as `Tuning` takes it, and the seconds to go on
/// for.
Delegated tune_for_a_while(const Experiment& experiment, Decoder task,
                           const std::function<Outcome(const Request&, bool with_trace)>& score);

}  // namespace cmatune
