#include "study/plan.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include <algorithm>
#include "base/text.hpp"
#include "cmatune/error.hpp"

namespace cmatune {
namespace {

Stream repetition_stream(const Experiment& experiment, const RepetitionId& id) {
  return Stream(experiment.seed).child(id.problem).child(id.tuner).child(id.number);
}

}  // namespace

std::vector<Summary> planned_repetitions(const Experiment& experiment) {
  std::vector<Summary> summaries;
  for (const TuningProblem& entry : experiment.problems) {
    for (const std::string& tuner : experiment.tuners) {
      for (int number = 0; number < experiment.repetitions; ++number) {
        summaries.push_back({{entry.name, tuner, number}});
      }
    }
  }
  return summaries;
}

std::size_t position_of(const Experiment& experiment, const RepetitionId& id) {
  const std::size_t tuner =
      std::ranges::find(experiment.tuners, id.tuner) - experiment.tuners.begin();
  return (problem_index(experiment, id) * experiment.tuners.size() + tuner) *
             experiment.repetitions +
         id.number;
}

std::span<const Summary> repetitions_of(const Experiment& experiment, int problem,
                                        std::span<const Summary> summaries) {
  const std::size_t each = summaries.size() / experiment.problems.size();
  return summaries.subspan(problem * each, each);
}

std::optional<int> find_problem(const Experiment& experiment, std::string_view name) {
  for (int i = 0; i < std::ssize(experiment.problems); ++i) {
    if (experiment.problems[i].name == name) return i;
  }
  return std::nullopt;
}

std::string problem_names(const Experiment& experiment) {
  std::string names;
  for (const TuningProblem& entry : experiment.problems) {
    names += (names.empty() ? "" : ", ") + in_quotes(entry.name);
  }
  return names;
}

int chosen_problem(const Experiment& experiment, const std::optional<std::string>& name,
                   const std::filesystem::path& file) {
  if (!name && experiment.problems.size() == 1) return 0;
  if (const auto found = name ? find_problem(experiment, *name) : std::nullopt) return *found;
  throw InputError(fmt::format("--problem is {}; allowed for {}: {}",
                               name ? in_quotes(*name) : "missing", file.string(),
                               problem_names(experiment)));
}

int problem_index(const Experiment& experiment, const RepetitionId& id) {
  if (const std::optional<int> found = find_problem(experiment, id.problem)) return *found;
  throw std::out_of_range("the experiment has no problem " + in_quotes(id.problem));
}

const TuningProblem& problem_of(const Experiment& experiment, const RepetitionId& id) {
  return experiment.problems[problem_index(experiment, id)];
}

TunerSpec tuner_spec(const Experiment& experiment, const RepetitionId& id) {
  const CaseSet& cases = *problem_of(experiment, id).own;
  Space space = experiment.target->space_for(experiment.space, cases);
  // The user's own first settings may fill the budget.
  if (std::ssize(space.first) > experiment.evaluations) space.first.erase(space.first.begin());
  return {.space = std::move(space),
          .cases = cases.count(),
          .runs_per_candidate = cases.runs_per_candidate(),
          .evaluations = experiment.evaluations,
          .stream = repetition_stream(experiment, id).child("tuner")};
}

Stream phase_stream(const Experiment& experiment, const RepetitionId& id, Phase phase) {
  return repetition_stream(experiment, id).child(phase == Phase::tuning ? "tuning" : "validation");
}

}  // namespace cmatune
