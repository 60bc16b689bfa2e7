#include "analysis/stored_study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "storage/advice.hpp"
#include "study/confirmation.hpp"
#include "study/plan.hpp"
#include "study/witnesses.hpp"
#include "target/hitting_times.hpp"

namespace cmatune {

StoredStudy::StoredStudy(std::filesystem::path path,
                         const std::optional<std::filesystem::path>& objective_folder,
                         bool same_objective)
    : path_(std::move(path)),
      results_(path_, objective_folder ? *objective_folder / path_.filename() : path_),
      checked_(experiment().problems.size(), same_objective) {}

void StoredStudy::check_objective(int problem) const {
  if (checked_[problem]) return;
  require_same_objective(experiment().problems[problem], results_.overview().pilot.witnesses,
                         path_.string());
  checked_[problem] = true;
}

std::vector<ProblemSelection> StoredStudy::select(const Selection& selection) const {
  const Experiment& plan = experiment();
  const auto refuse = [&](const char* option, const std::string& value, const std::string& known) {
    return InputError(
        fmt::format("{} is {}; allowed for {}: {}", option, value, path_.string(), known));
  };
  const auto has_tuner = [&](const std::string& name) {
    return !selection.tuner || same_word(name, *selection.tuner);
  };
  if (std::ranges::none_of(plan.tuners, has_tuner)) {
    throw refuse("--tuner", in_quotes(selection.tuner.value_or("")),
                 fmt::format("{}", fmt::join(plan.tuners, ", ")));
  }
  if (selection.repetition >= plan.repetitions) {
    throw refuse("--repetition", std::to_string(selection.repetition.value_or(0)),
                 fmt::format("0 to {}", plan.repetitions - 1));
  }
  const int only = selection.problem ? chosen_problem(plan, selection.problem, path_) : 0;
  std::vector<ProblemSelection> selected;
  for (int i = 0; i < std::ssize(plan.problems); ++i) {
    if (selection.problem && i != only) continue;
    Summaries& summaries = selected.emplace_back(ProblemSelection{&plan.problems[i]}).summaries;
    for (const Summary& summary : repetitions_of(plan, i, results_.overview().summaries)) {
      const int number = summary.id.number;
      if (has_tuner(summary.id.tuner) && selection.repetition.value_or(number) == number) {
        summaries.push_back(&summary);
      }
    }
  }
  return selected;
}

const Summary& StoredStudy::tuned_repetition(const Selection& selection) const {
  const int problem = chosen_problem(experiment(), selection.problem, path_);
  const Summary* const best = best_of(select(selection).front().summaries);
  if (best != nullptr) return *best;
  throw InputError(fmt::format("{} holds no tuned settings for {} yet: no generation has ended",
                               path_.string(), in_quotes(experiment().problems[problem].name)));
}

Evidence StoredStudy::evidence(const Summaries& summaries) {
  return evidence_in(results_, *best_of(summaries), summaries.size());
}

std::vector<std::vector<std::uint32_t>> StoredStudy::hitting_times(
    const Summary& summary, std::span<const std::int64_t> rows) {
  const CaseSet& cases = *problem_of(experiment(), summary.id).own;
  std::vector<std::vector<std::uint32_t>> times;
  results_.visit_traces(summary, [&](std::int64_t row, const Trace& trace) {
    const auto place = std::ranges::lower_bound(rows, row);
    if (place == rows.end() || *place != row) return;
    times.resize(rows.size());
    std::vector<std::uint32_t>& of_row = times[place - rows.begin()];
    try {
      of_row = unpack_hitting_times(cases, trace.hitting_times);
    } catch (const DecodeError&) {
      throw InputError(fmt::format(
          "{} is damaged: the hitting times of {} on {} cannot be unpacked", path_.string(),
          origin_text(experiment(), summary), in_quotes(summary.id.problem)));
    }
    of_row.resize(trace.run_values.size() * cases.targets);
  });
  return times;
}

const Summary* best_of(const Summaries& summaries) {
  std::vector<Summary> copies;
  copies.reserve(summaries.size());
  for (const Summary* summary : summaries) copies.push_back(*summary);
  const Summary& best = best_repetition(copies);
  return best.answer ? summaries[&best - copies.data()] : nullptr;
}

std::string origin_text(const Experiment& experiment, const Summary& summary) {
  if (experiment.repetitions == 1) return summary.id.tuner;
  return fmt::format("{}, repetition {}", summary.id.tuner, summary.id.number);
}

}  // namespace cmatune
