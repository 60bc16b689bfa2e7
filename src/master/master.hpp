#pragma once

#include <deque>

#include "base/routine.hpp"
#include "master/scoring_queue.hpp"
#include "parallel/pool.hpp"

namespace cmatune {

/// Runs routines on rank 0, and hands the tasks that they queue to a pool's workers. Every kind of
/// work goes through one: the pilot, tuning, validation, `minimize` and the analyses' runs.
class Master final : public Coordinator {
 public:
  /// `repeats` allows a task to be started on a second worker when the first is slow, if the target
  /// does.
  Master(const Experiment& experiment, int workers, bool repeats);

  [[nodiscard]] ScoringQueue& queue() { return queue_; }
  [[nodiscard]] int workers() const { return workers_; }

  /// It begins when a worker needs a task.
  void start(Routine routine);

  /// Until all routines have ended, or `may_go_on`, which is called at each tick, says no; then
  /// false.
  bool run(
      Pool& pool, std::function<bool()> may_go_on = [] { return true; });

  std::optional<Task> next_task() override;
  [[nodiscard]] bool finished() const override { return unfinished_ == 0 || stopped_; }
  void tick() override { stopped_ = stopped_ || !may_go_on_(); }
  [[nodiscard]] bool tasks_are_repeatable() const override { return repeats_; }

 private:
  Routine counted(Routine routine);

  Bytes setup_;
  ScoringQueue queue_;
  int workers_;
  bool repeats_;
  std::function<bool()> may_go_on_;
  std::deque<Routine> routines_;
  std::size_t begun_ = 0;
  std::size_t unfinished_ = 0;
  bool stopped_ = false;
};

}  // namespace cmatune
