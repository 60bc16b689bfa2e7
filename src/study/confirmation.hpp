// The best of several validations was partly lucky, so a problem's winner is measured once more.
#pragma once

#include <span>

#include "experiment/experiment.hpp"
#include "study/records.hpp"

namespace cmatune {

/// The repetition with the best validated score, or before any is validated the best observed one.
/// `summaries` are of one problem, and there is one at least.
const Summary& best_repetition(std::span<const Summary> summaries);

/// Of a repetition that has an answer.
const Configuration& tuned_configuration(const Summary& summary);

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

/// The share of the experiment's inner runs that these results and `more_runs` stand for.
double share_done(const Experiment& experiment, std::span<const Summary> summaries,
                  std::span<const Confirmation> confirmations, std::int64_t more_runs = 0);

}  // namespace cmatune
