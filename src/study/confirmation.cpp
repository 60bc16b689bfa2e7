#include "study/confirmation.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {

const Summary& best_repetition(std::span<const Summary> summaries) {
  return *std::ranges::max_element(summaries, {}, [](const Summary& summary) {
    return std::tuple(summary.validation ? summary.validation->tuned_auc : -1,
                      summary.answer ? summary.answer->observed_auc : -1);
  });
}

const Confirmation* confirmation_of(const Experiment& experiment, int problem,
                                    std::span<const Summary> summaries,
                                    std::span<const Confirmation> confirmations) {
  const std::span<const Summary> own = repetitions_of(experiment, problem, summaries);
  if (!std::ranges::all_of(own, &Summary::complete)) return nullptr;
  const Summary& winner = best_repetition(own);
  const auto found = std::ranges::find(confirmations, winner.id, &Confirmation::winner);
  if (found == confirmations.end() || !winner.answer) return nullptr;
  const bool is_current = found->settings == winner.answer->settings &&
                          found->own.tuned.empty() != is_contest(experiment);
  return is_current ? &*found : nullptr;
}

bool all_confirmed(const Experiment& experiment, std::span<const Summary> summaries,
                   std::span<const Confirmation> confirmations) {
  for (int p = 0; p < std::ssize(experiment.problems); ++p) {
    if (confirmation_of(experiment, p, summaries, confirmations) == nullptr) return false;
  }
  return true;
}

void keep_latest(std::vector<Confirmation>& confirmations, const Confirmation& latest) {
  std::erase_if(confirmations, [&](const Confirmation& earlier) {
    return earlier.winner.problem == latest.winner.problem;
  });
  confirmations.push_back(latest);
}

Confirmer::Confirmer(const Experiment& experiment, const Summary& winner, Log& log,
                     ScoringQueue& queue, std::function<void(const Confirmation&)> done)
    : done_(std::move(done)),
      batch_{.id = {winner.id.problem},
             .first = {Phase::validation},
             .stream = Stream(experiment.seed).child(winner.id.problem).child("confirmation")} {
  if (!winner.answer) throw std::logic_error("the winner has no answer");
  confirmation_ = {winner.id, winner.answer->settings};
  const int problem = problem_index(experiment, winner.id);
  const TuningProblem& entry = experiment.problems[problem];
  const auto add = [&](const Settings& settings, std::vector<double> FreshScores::*contender) {
    const auto add_on = [&](const Problem& cases, Cases kind, FreshScores& scores) {
      for (int i = 0; i < experiment.validations; ++i) {
        batch_.rows.push_back({{settings, {0, runs_per_candidate(cases)}, batch_.rows.size()}});
        batch_.problems.push_back(scored_index(problem, kind));
        destinations_.push_back(&(scores.*contender));
      }
    };
    add_on(entry.problem, Cases::tuning, confirmation_.own);
    if (entry.test) add_on(*entry.test, Cases::held_out, confirmation_.held_out);
  };
  add(auto_settings(), &FreshScores::automatic);
  if (is_contest(experiment)) {
    add(Settings{}, &FreshScores::defaults);
    add(confirmation_.settings, &FreshScores::tuned);
  }
  Saved saved = log.saved(batch_.id);
  order_rows(batch_, saved, log, queue, queue.turn(), [this](std::span<const Row> rows, double) {
    for (const Row& row : rows) recent_runs_ += row.candidate.runs.count;
    if (batch_.missing == 0) finish();
  });
  if (batch_.missing == 0) finish();
}

void Confirmer::finish() {
  std::vector<double> solved;
  for (std::size_t i = 0; i < batch_.rows.size(); ++i) {
    const Score& score = batch_.rows[i].score;
    destinations_[i]->push_back(score.auc);
    if (destinations_[i] == &confirmation_.own.tuned) solved.push_back(score.solved);
  }
  if (!solved.empty()) confirmation_.solved = mean(solved);
  recent_runs_ = 0;
  done_(confirmation_);
}

}  // namespace cmatune
