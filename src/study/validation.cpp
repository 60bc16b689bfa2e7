#include "study/validation.hpp"

namespace cmatune {

std::vector<Candidate> validation_candidates(const TuningProblem& problem, const Settings& tuned,
                                             int validations) {
  std::vector<Candidate> candidates;
  const auto add = [&](const Problem& cases) {
    for (int i = 0; i < 2 * validations; ++i) {
      candidates.push_back({i < validations ? tuned : Settings{},
                            {0, runs_per_candidate(cases)},
                            candidates.size()});
    }
  };
  add(problem.problem);
  if (problem.test) add(*problem.test);
  return candidates;
}

std::int64_t validation_runs(const TuningProblem& problem, int validations) {
  const std::int64_t held_out = problem.test ? runs_per_candidate(*problem.test) : 0;
  return (runs_per_candidate(problem.problem) + held_out) * 2 * validations;
}

std::int64_t confirmation_runs(const Experiment& experiment, const TuningProblem& problem) {
  const int contenders = is_contest(experiment) ? 3 : 1;
  return validation_runs(problem, experiment.validations) / 2 * contenders;
}

Comparison compare(std::span<const double> tuned, std::span<const double> defaults) {
  const Interval gain = difference_interval(tuned, defaults);
  return {median({tuned.begin(), tuned.end()}), median({defaults.begin(), defaults.end()}),
          gain.mean, gain.low, gain.high};
}

}  // namespace cmatune
