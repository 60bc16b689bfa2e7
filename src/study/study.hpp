#pragma once

#include <functional>
#include <list>
#include <span>
#include <vector>

#include "parallel/work.hpp"
#include "study/confirmation.hpp"
#include "study/failure_tally.hpp"
#include "study/repetition.hpp"

namespace cmatune {

/// The share of the experiment's inner runs that these results and `more_runs` stand for.
double share_done(const Experiment& experiment, std::span<const Summary> summaries,
                  std::span<const Confirmation> confirmations, std::int64_t more_runs = 0);

/// Runs all repetitions of an experiment side by side and confirms their winners, on workers from
/// `make_study_worker`.
class Study final : public Coordinator {
 public:
  /// Is called at each tick, and returns whether to go on.
  using Watcher = std::function<bool(const Study&)>;

  /// `summaries` are `planned_repetitions`, as far as the log holds them.
  Study(const Experiment& experiment, std::vector<Summary> summaries, Log& log, int workers,
        Watcher watcher = {});

  std::optional<Task> next_task() override;
  [[nodiscard]] bool finished() const override { return complete() || stopped_; }
  void tick() override;

  [[nodiscard]] bool complete() const { return unconfirmed_ == 0; }
  [[nodiscard]] const std::vector<Summary>& summaries() const { return summaries_; }
  [[nodiscard]] const std::vector<Confirmation>& confirmations() const { return confirmations_; }
  [[nodiscard]] const FailureTally& failures() const { return failures_; }
  /// From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  bool start_another();
  void confirm(int problem);

  StudyContext context_;
  std::vector<Summary> summaries_;
  Watcher watcher_;
  std::vector<Summary*> waiting_;  ///< The last starts next.
  std::list<Repetition> started_;
  std::vector<std::int64_t> unfinished_;  ///< Repetitions, by problem.
  std::vector<int> to_confirm_;           ///< Problems whose repetitions are all complete.
  std::list<Confirmer> confirmers_;
  std::vector<Confirmation> confirmations_;
  FailureTally failures_;
  int unconfirmed_ = 0;
  bool stopped_ = false;
};

}  // namespace cmatune
