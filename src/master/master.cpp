#include "master/master.hpp"

#include <algorithm>

namespace cmatune {

Master::Master(const Experiment& experiment, int workers, bool repeats)
    : setup_(worker_setup(experiment)),
      queue_(case_sets_of(experiment.problems), workers),
      workers_(workers),
      repeats_(repeats &&
               std::ranges::all_of(case_sets_of(experiment.problems), &CaseSet::allows_copies)) {}

void Master::start(Routine routine) {
  ++unfinished_;
  routines_.push_back(counted(std::move(routine)));
}

Routine Master::counted(Routine routine) {
  co_await routine;
  --unfinished_;
}

bool Master::run(Pool& pool, std::function<bool()> may_go_on) {
  may_go_on_ = std::move(may_go_on);
  if (unfinished_ > 0) pool.run(setup_, *this);
  return unfinished_ == 0;
}

// Routines begin one per task, so that workers are busy while others restore their tuners.
std::optional<Task> Master::next_task() {
  while (true) {
    const bool begins = begun_ < routines_.size();
    if (begins) routines_[begun_++].await_ready();
    std::optional<Task> task = queue_.next_task();
    if (task || !begins) return task;
  }
}

}  // namespace cmatune
