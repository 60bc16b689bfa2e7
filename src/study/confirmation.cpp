#include "study/confirmation.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {

const Summary& best_repetition(std::span<const Summary> summaries) {
  return *std::ranges::max_element(summaries, {}, [](const Summary& summary) {
    return std::tuple(summary.validation ? summary.validation->tuned : -1,
                      summary.answer ? summary.answer->observed : -1);
  });
}

const Configuration& tuned_configuration(const Summary& summary) {
  if (!summary.answer) throw std::logic_error("the repetition has no answer");
  return summary.answer->configuration;
}

const Confirmation* confirmation_of(const Experiment& experiment, int problem,
                                    std::span<const Summary> summaries,
                                    std::span<const Confirmation> confirmations) {
  const std::span<const Summary> own = repetitions_of(experiment, problem, summaries);
  if (!std::ranges::all_of(own, &Summary::complete)) return nullptr;
  const Summary& winner = best_repetition(own);
  const auto found = std::ranges::find(confirmations, winner.id, &Confirmation::winner);
  if (found == confirmations.end() || !winner.answer) return nullptr;
  const bool is_current = found->configuration == winner.answer->configuration &&
                          found->scores.own.tuned.empty() != is_contest(experiment);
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

double share_done(const Experiment& experiment, std::span<const Summary> summaries,
                  std::span<const Confirmation> confirmations, std::int64_t more_runs) {
  double done = more_runs;
  double total = 0;
  for (int p = 0; p < std::ssize(experiment.problems); ++p) {
    const TuningProblem& problem = experiment.problems[p];
    const double runs = 1.0 * experiment.evaluations * problem.own->runs_per_candidate() +
                        runs_of(validation_trials(experiment, problem, {}));
    for (const Summary& summary : repetitions_of(experiment, p, summaries)) {
      done += summary.complete ? runs : summary.inner_runs;
      total += runs;
    }
    // Format 1 was complete without confirmations.
    const double more =
        experiment.format == 1 ? 0 : runs_of(confirmation_trials(experiment, problem, {}));
    if (confirmation_of(experiment, p, summaries, confirmations) != nullptr) done += more;
    total += more;
  }
  return std::min(done / total, 1.0);
}

}  // namespace cmatune
