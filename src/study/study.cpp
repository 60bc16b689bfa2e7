#include "study/study.hpp"

#include <algorithm>
#include <utility>

#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {

double share_done(const Experiment& experiment, std::span<const Summary> summaries,
                  std::span<const Confirmation> confirmations, std::int64_t more_runs) {
  const std::size_t per_problem = summaries.size() / experiment.problems.size();
  double done = more_runs;
  double total = 0;
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    const TuningProblem& entry = experiment.problems[i / per_problem];
    const double runs = 1.0 * experiment.evaluations * runs_per_candidate(entry.problem) +
                        validation_runs(entry, experiment.validations);
    done += summaries[i].complete ? runs : summaries[i].inner_runs;
    total += runs;
  }
  // Format 1 was complete without confirmations.
  for (int p = 0; p < std::ssize(experiment.problems) && experiment.format > 1; ++p) {
    const double runs = confirmation_runs(experiment, experiment.problems[p]);
    if (confirmation_of(experiment, p, summaries, confirmations) != nullptr) done += runs;
    total += runs;
  }
  return std::min(done / total, 1.0);
}

Study::Study(const Experiment& experiment, std::vector<Summary> summaries, Log& log, int workers,
             Watcher watcher)
    : context_{experiment, log, ScoringQueue(scored_problems(experiment), workers), workers},
      summaries_(std::move(summaries)),
      watcher_(std::move(watcher)),
      confirmations_(log.confirmations()) {
  for (Summary& summary : summaries_) {
    if (!summary.complete) waiting_.push_back(&summary);
  }
  // By number first, so that an unfinished study has results for every problem and tuner.
  std::ranges::stable_sort(waiting_, {}, [](const Summary* summary) { return summary->id.number; });
  std::ranges::reverse(waiting_);
  context_.unfinished = std::ssize(waiting_);
  context_.repetition_ended = [this](int problem) {
    if (--unfinished_[problem] == 0) to_confirm_.push_back(problem);
  };
  for (int p = 0; p < std::ssize(experiment.problems); ++p) {
    unfinished_.push_back(
        std::ranges::count(repetitions_of(experiment, p, summaries_), false, &Summary::complete));
    if (confirmation_of(experiment, p, summaries_, confirmations_) != nullptr) continue;
    ++unconfirmed_;
    if (unfinished_[p] == 0) to_confirm_.push_back(p);
  }
}

// Repetitions start one per task, so that workers are busy while others are being restored.
std::optional<Task> Study::next_task() {
  while (true) {
    const bool started = start_another();
    for (const int problem : std::exchange(to_confirm_, {})) confirm(problem);
    std::optional<Task> task = context_.queue.next_task();
    if (task) return failures_.collecting(std::move(*task));
    if (!started) return std::nullopt;
  }
}

bool Study::start_another() {
  // Ample to fill every worker; a limit keeps rank 0's memory the same for a study of any size.
  const int most = std::max(256, 8 * context_.workers);
  if (waiting_.empty() || context_.unfinished - std::ssize(waiting_) >= most) return false;
  Summary& summary = *waiting_.back();
  waiting_.pop_back();
  started_.emplace_back(context_, summary);
  return true;
}

void Study::confirm(int problem) {
  const Experiment& experiment = context_.experiment;
  // An extension may have left the winner as it was.
  if (confirmation_of(experiment, problem, summaries_, confirmations_) != nullptr) {
    --unconfirmed_;
    return;
  }
  confirmers_.emplace_back(experiment,
                           best_repetition(repetitions_of(experiment, problem, summaries_)),
                           context_.log, context_.queue, [this](const Confirmation& confirmation) {
                             keep_latest(confirmations_, confirmation);
                             context_.log.add_confirmation(confirmation);
                             --unconfirmed_;
                           });
}

void Study::tick() {
  started_.remove_if([](const Repetition& repetition) { return repetition.summary().complete; });
  if (watcher_ && !watcher_(*this)) stopped_ = true;
}

double Study::progress() const {
  std::int64_t recent = 0;
  for (const Repetition& repetition : started_) recent += repetition.recent_runs();
  for (const Confirmer& confirmer : confirmers_) recent += confirmer.recent_runs();
  return share_done(context_.experiment, summaries_, confirmations_, recent);
}

}  // namespace cmatune
