// The best of several validations was partly lucky, so a problem's winner is measured once more.
#pragma once

#include <span>

#include "experiment/experiment.hpp"
#include "study/row_batch.hpp"

namespace cmatune {

/// The repetition with the best validated AUC, or before any is validated the best observed one.
/// `summaries` are of one problem, and there is one at least.
const Summary& best_repetition(std::span<const Summary> summaries);

/// Null unless all the problem's repetitions are complete, and one of these confirms their winner.
/// `summaries` are `planned_repetitions`.
const Confirmation* confirmation_of(const Experiment& experiment, int problem,
                                    std::span<const Summary> summaries,
                                    std::span<const Confirmation> confirmations);

/// Whether every problem has one.
bool all_confirmed(const Experiment& experiment, std::span<const Summary> summaries,
                   std::span<const Confirmation> confirmations);

/// Puts it in the place of any earlier one of its problem.
void keep_latest(std::vector<Confirmation>& confirmations, const Confirmation& latest);

/// Makes the runs of one confirmation. They are logged as the validation of a repetition that has
/// no tuner, so a resume or another winner orders only what is missing.
class Confirmer {
 public:
  /// `winner` is complete.
  Confirmer(const Experiment& experiment, const Summary& winner, Log& log, ScoringQueue& queue,
            std::function<void(const Confirmation&)> done);
  Confirmer(const Confirmer&) = delete;

  /// Those scored so far; 0 again once it is done.
  [[nodiscard]] std::int64_t recent_runs() const { return recent_runs_; }

 private:
  void finish();

  Confirmation confirmation_;
  std::function<void(const Confirmation&)> done_;
  RowBatch batch_;
  std::vector<std::vector<double>*> destinations_;  ///< Of each row's AUC.
  std::int64_t recent_runs_ = 0;
};

}  // namespace cmatune
