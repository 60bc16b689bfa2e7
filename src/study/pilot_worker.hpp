// The worker's side of the pilot.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "experiment/experiment.hpp"
#include "parallel/work.hpp"
#include "problems/point_evaluator.hpp"
#include "study/failure_tally.hpp"
#include "study/records.hpp"

namespace cmatune {

/// Which of a run's points become witnesses.
enum class Witnessing : std::uint8_t { none, best_point, whole_path };

/// One run. The reply is PilotResults that lack the names of the problem, instance and run.
struct PilotOrder {
  int scored_problem = 0;
  int case_index = 0;
  Stream stream;
  Settings settings = {};
  std::int64_t budget = 0;
  Witnessing witnessing = Witnessing::none;
  bool until_finite = false;  ///< Whether it ends at its first finite value.
};
void fields(auto& wire, PilotOrder& o) {
  wire(o.scored_problem, o.case_index, o.stream, o.settings, o.budget, o.witnessing,
       o.until_finite);
}

int most_witnesses(const PilotOrder& order);

/// The evaluations that follow the run, at most, if the objective is not noisy.
int repeats_after(const PilotOrder& order);

class PilotWorker {
 public:
  explicit PilotWorker(const Experiment& experiment);

  /// `task` comes after its TaskKind.
  Bytes work(Decoder task, const Heartbeat& heartbeat, FailureTally& failures);

 private:
  std::vector<Problem> problems_;
  /// Kept from run to run, since a command may be slow to start.
  std::optional<PointEvaluator> evaluator_;
  std::pair<int, int> problem_and_case_;
};

}  // namespace cmatune
