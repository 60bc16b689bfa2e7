#pragma once

#include <span>
#include <vector>

#include "base/statistics.hpp"
#include "experiment/experiment.hpp"
#include "study/records.hpp"

namespace cmatune {

/// `validations` candidates with the tuned settings, then as many with the defaults; then both
/// again for the held-out cases, if the problem has any. Each has a stream of its own.
std::vector<Candidate> validation_candidates(const TuningProblem& problem, const Settings& tuned,
                                             int validations);

/// How many those are.
inline int validation_count(const TuningProblem& problem, int validations) {
  return (problem.test ? 4 : 2) * validations;
}

/// Their runs, in all.
std::int64_t validation_runs(const TuningProblem& problem, int validations);

/// Whether each problem is tuned several times, so that validation chooses a winner.
inline bool is_contest(const Experiment& experiment) {
  return experiment.repetitions > 1 || experiment.tuners.size() > 1;
}

/// The runs that confirm a problem's winner, once for all its repetitions.
std::int64_t confirmation_runs(const Experiment& experiment, const TuningProblem& problem);

/// The interval is Welch's.
Comparison compare(std::span<const double> tuned, std::span<const double> defaults);

}  // namespace cmatune
