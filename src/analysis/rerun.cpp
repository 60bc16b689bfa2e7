#include "analysis/rerun.hpp"

#include <algorithm>

#include "master/master.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

Routine score_order(ScoringQueue& queue, Order order, std::vector<Outcome>& outcomes) {
  Latch gathered(order.requests.size());
  order.scored = [&](std::size_t first, std::vector<Outcome> some, double) {
    std::ranges::move(some, outcomes.begin() + first);
    gathered.arrive(some.size());
  };
  queue.add(std::move(order));
  co_await gathered;
}

}  // namespace

std::vector<Outcome> rerun(const StoredStudy& study, Pool& pool, const RepetitionId& id,
                           std::vector<Request> requests, bool with_traces) {
  const int problem = problem_index(study.experiment(), id);
  study.check_objective(problem);
  std::vector<Outcome> outcomes(requests.size());
  Master master(study.experiment(), pool.workers(), true);
  master.start(score_order(master.queue(),
                           {case_set_index(problem), with_traces, std::move(requests)}, outcomes));
  master.run(pool);
  return outcomes;
}

double expected_core_seconds(const Summary& summary, std::int64_t runs) {
  return summary.scoring_seconds * runs / std::max<std::int64_t>(summary.inner_runs, 1);
}

}  // namespace cmatune
