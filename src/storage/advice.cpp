#include "storage/advice.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "study/confirmation.hpp"
#include "study/plan.hpp"

namespace cmatune {

Evidence evidence_in(Results& results, const Summary& summary, std::size_t among) {
  const Confirmation* confirmation =
      results.confirmation(problem_index(results.experiment(), summary.id));
  if (confirmation != nullptr && confirmation->winner != summary.id) confirmation = nullptr;
  const bool needs_validation =
      summary.complete && (confirmation == nullptr || confirmation->scores.own.tuned.empty());
  return evidence_of(results.experiment(), summary,
                     needs_validation ? results.read(summary).validation : Validation{},
                     confirmation, among > 1);
}

int advised_problem(const Experiment& experiment, const std::filesystem::path& results,
                    std::string_view problem) {
  const std::optional<int> index =
      experiment.problems.size() == 1 ? 0 : find_problem(experiment, problem);
  if (!index) {
    throw InputError(
        fmt::format("{} holds settings for the problems {}, and none is named {}; export those you "
                    "want to a .toml file",
                    results.string(), problem_names(experiment), in_quotes(problem)));
  }
  return *index;
}

Advice advice_in(Results& opened, const std::filesystem::path& results, std::string_view problem,
                 std::optional<int> dimension) {
  const Experiment& experiment = opened.experiment();
  const auto summaries = repetitions_of(experiment, advised_problem(experiment, results, problem),
                                        opened.overview().summaries);
  const Summary& best = best_repetition(summaries);
  if (!best.answer)
    throw InputError(fmt::format("{} holds no tuned settings yet", results.string()));
  Advice advice =
      advice_from(evidence_in(opened, best, summaries.size()), *experiment.target, dimension);
  advice.tuned = best.answer->configuration;
  if (advice.lost_to) {
    advice.note += fmt::format(" The {} settings are used in their place.", name_of(advice.choice));
  }
  if (!advice.note.empty()) advice.note = fmt::format("{}: {}", results.string(), advice.note);
  return advice;
}

}  // namespace cmatune
