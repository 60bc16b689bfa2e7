// Whether a results file can serve a changed experiment.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "experiment/experiment.hpp"
#include "input/limits.hpp"
#include "tuning/tuner.hpp"

namespace cmatune {
namespace {

[[noreturn]] void refuse_change(const std::string& change) {
  throw InputError(fmt::format(
      "{}. Results can be extended only by more evaluations or repetitions, or by further tuners "
      "or problems; undo the change or choose another output file",
      change));
}

template <class T>
void require_same(std::string_view key, const T& stored, const T& wanted) {
  if (stored == wanted) return;
  refuse_change(fmt::format("{} is {}, but the results were made with {}", key, wanted, stored));
}

void require_same_problem(const TuningProblem& stored, const TuningProblem& wanted) {
  const auto key = [&](std::string_view name) {
    return fmt::format("{} of problem {}", name, in_quotes(stored.name));
  };
  // Held-out cases share all but their functions, instances and dimensions with the others.
  const auto require_same_cases = [&](const CaseSet& before, const CaseSet& now,
                                      const char* prefix) {
    const std::optional<ChangedKey> change = now.change_since(before);
    if (!change) return;
    if (change->before == change->now) refuse_change(key(change->key) + " changed");
    require_same(key(prefix + change->key), change->before, change->now);
  };
  require_same_cases(*stored.own, *wanted.own, "");
  if (!stored.held_out != !wanted.held_out) {
    refuse_change(key("test_functions, test_instances, test_dimensions or test_optimum") +
                  (wanted.held_out ? " was added" : " was removed"));
  }
  if (stored.held_out) require_same_cases(*stored.held_out, *wanted.held_out, "test_");
}

/// Whole numbers mean the same as a range and as a list.
SpaceEntry spelled_out(SpaceEntry entry) {
  Domain& domain = entry.domain;
  if (!domain.list.empty() || domain.log || domain.levels() == 0 ||
      domain.levels() > kMostListedValues)
    return entry;
  Domain listed{domain.parameter};
  for (int i = 0; i < domain.levels(); ++i) listed.list.emplace_back(domain.min + i);
  domain = std::move(listed);
  return entry;
}

void require_same_space(const Space& stored, const Space& wanted) {
  for (std::size_t i = 0; i < stored.entries.size(); ++i) {
    const SpaceEntry& before = stored.entries[i];
    const SpaceEntry& after = wanted.entries[i];
    if (describe(spelled_out(before)) == describe(spelled_out(after))) continue;
    require_same("space." + before.domain.parameter->name, describe(before), describe(after));
  }
  const auto text_of = [](const ForbiddenRule& rule) { return describe(rule); };
  if (!std::ranges::equal(stored.forbidden, wanted.forbidden, {}, text_of, text_of))
    refuse_change("space.forbidden changed");
  if (stored.first != wanted.first) refuse_change("space.first changed");
}

}  // namespace

void check_extension(const Experiment& stored, const Experiment& wanted) {
  require_same("seed", stored.seed, wanted.seed);
  for (const TuningProblem& before : stored.problems) {
    const std::string& name = before.name;
    const auto after = std::ranges::find_if(
        wanted.problems, [&](const TuningProblem& other) { return other.name == name; });
    if (after == wanted.problems.end()) {
      refuse_change(fmt::format("no problem has the name {} any more", in_quotes(name)));
    }
    require_same_problem(before, *after);
  }
  for (const std::string& tuner : stored.tuners) {
    if (std::ranges::count(wanted.tuners, tuner) == 0) {
      refuse_change(fmt::format("tuning.tuners no longer holds {}", tuner));
    }
    if (wanted.evaluations > stored.evaluations && !find_tuner(tuner)->extendable) {
      throw InputError(fmt::format(
          "tuning.evaluations is {}, but the tuner {} planned its work for {} and cannot be "
          "extended; undo the change or choose another output file",
          wanted.evaluations, tuner, stored.evaluations));
    }
  }
  if (wanted.evaluations < stored.evaluations) {
    require_same("tuning.evaluations", stored.evaluations, wanted.evaluations);
  }
  if (wanted.repetitions < stored.repetitions) {
    require_same("tuning.repetitions", stored.repetitions, wanted.repetitions);
  }
  require_same("tuning.validations", stored.validations, wanted.validations);
  const auto name_of = [](Traces traces) -> std::string_view {
    return traces == Traces::runs ? "\"runs\"" : "\"candidates\"";
  };
  require_same("tuning.traces", name_of(stored.traces), name_of(wanted.traces));
  require_same_space(stored.space, wanted.space);
}

}  // namespace cmatune
