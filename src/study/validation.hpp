// Fresh runs that show what tuned configurations are worth.
#pragma once

#include <array>

#include "experiment/experiment.hpp"
#include "study/records.hpp"

namespace cmatune {

enum class Contender { tuned, defaults, automatic };
inline constexpr std::array kContenders{Contender::tuned, Contender::defaults,
                                        Contender::automatic};

/// "tuned", "default" or "auto".
std::string_view name_of(Contender contender);

/// One scoring of a contender, on a stream of its own.
struct Trial {
  Contender contender;
  CaseKind kind;
  Candidate candidate;
};

/// Those of a repetition: the tuned configuration, then the default one; then both again for the
/// held-out cases.
std::vector<Trial> validation_trials(const Experiment& experiment, const TuningProblem& problem,
                                     const Configuration& tuned);

/// Those of a problem's winner. An only repetition's validation is fresh runs already.
std::vector<Trial> confirmation_trials(const Experiment& experiment, const TuningProblem& problem,
                                       const Configuration& tuned);

std::int64_t runs_of(std::span<const Trial> trials);

auto& scores_of(auto& scores, Contender contender) {
  return contender == Contender::tuned      ? scores.tuned
         : contender == Contender::defaults ? scores.defaults
                                            : scores.automatic;
}

/// Where the scores of such trials go.
auto& scores_of(auto& validation, Contender contender, CaseKind kind) {
  return scores_of(kind == CaseKind::tuning ? validation.own : validation.held_out, contender);
}

/// It is added if it is missing.
FreshDimensionScores& scores_in(FreshScores& scores, int dimension);

/// The means over those of the dimensions that it has scores for. Empty if there are none.
FreshScores within(const FreshScores& scores, std::span<const int> dimensions);

/// From one row for each trial.
Validation validation_of(const Target& target, std::span<const Trial> trials,
                         std::span<const Row> rows);

/// Whether each problem is tuned several times, so that validation chooses a winner.
inline bool is_contest(const Experiment& experiment) {
  return experiment.repetitions > 1 || experiment.tuners.size() > 1;
}

/// Empty if there are no such scores. The interval is Welch's.
std::optional<Comparison> compare(const FreshScores& scores);

}  // namespace cmatune
