#include "master/study.hpp"

#include <algorithm>

#include "master/repetition.hpp"
#include "study/confirmation.hpp"

namespace cmatune {

// The paper's loop. Resuming is the same: the tuner is asked from the start, and whatever was saved
// is not scored again.
Routine Study::tune(Summary& summary) {
  Repetition repetition(summary, log_, master_);
  while (!repetition.budget_spent()) {
    if (repetition.suits_delegation(repetitions_left_)) {
      co_await repetition.delegate();
      continue;
    }
    RowBatch generation = repetition.ask();
    co_await score_rows(generation, repetition.saved(), log_, master_.queue(), runs_made_);
    repetition.tell(generation);
  }
  RowBatch validation = repetition.validation();
  co_await score_rows(validation, repetition.saved(), log_, master_.queue(), runs_made_);
  repetition.finish(validation);
}

Routine Study::tune_waiting() {
  while (!waiting_.empty()) {
    Summary& summary = *waiting_.back();
    waiting_.pop_back();
    co_await tune(summary);
    --repetitions_left_;
    const int problem = problem_index(experiment_, summary.id);
    if (--unfinished_[problem] == 0) master_.start(confirm(problem));
  }
}

// Its rows are logged as the validation of a repetition that has no tuner, so a resume or another
// winner scores only what is missing.
Routine Study::confirm(int problem) {
  // An extension may have left the winner as it was.
  if (confirmation_of(experiment_, problem, summaries_, confirmations_) != nullptr) co_return;
  const Summary& winner = best_repetition(repetitions_of(experiment_, problem, summaries_));
  const Configuration& tuned = tuned_configuration(winner);
  const std::vector<Trial> trials =
      confirmation_trials(experiment_, experiment_.problems[problem], tuned);
  RowBatch batch{.id = {winner.id.problem},
                 .first = {Phase::validation},
                 .stream = Stream(experiment_.seed).child(winner.id.problem).child("confirmation"),
                 .turn = master_.queue().turn()};
  batch.add(trials, problem);
  Saved saved = log_.saved(batch.id);
  co_await score_rows(batch, saved, log_, master_.queue(), runs_made_);
  Confirmation confirmation{winner.id, tuned,
                            validation_of(*experiment_.target, trials, batch.rows)};
  confirmation.scores.held_out.solved = 0;  // As it is read back: the results file lacks it.
  keep_latest(confirmations_, confirmation);
  log_.add_confirmation(confirmation);
}

Study::Study(Log& log, Master& master)
    : experiment_(log.experiment()),
      log_(log),
      master_(master),
      summaries_(log.summaries()),
      confirmations_(log.confirmations()) {
  for (Summary& summary : summaries_) {
    if (!summary.complete) waiting_.push_back(&summary);
  }
  // By number first, so that an unfinished study has results for every problem and tuner.
  std::ranges::stable_sort(waiting_, {}, [](const Summary* summary) { return summary->id.number; });
  std::ranges::reverse(waiting_);
  repetitions_left_ = static_cast<int>(waiting_.size());
  for (int p = 0; p < std::ssize(experiment_.problems); ++p) {
    unfinished_.push_back(
        std::ranges::count(repetitions_of(experiment_, p, summaries_), false, &Summary::complete));
    if (unfinished_[p] == 0) master.start(confirm(p));
  }
  // Ample to fill every worker; a limit keeps rank 0's memory the same for a study of any size.
  const int at_once = std::min(repetitions_left_, std::max(256, 8 * master.workers()));
  for (int i = 0; i < at_once; ++i) master.start(tune_waiting());
}

double Study::progress() const {
  return share_done(experiment_, summaries_, confirmations_, runs_made_);
}

}  // namespace cmatune
