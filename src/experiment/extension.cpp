// Whether a results file can serve a changed experiment.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "experiment/experiment.hpp"
#include "experiment/problem_options.hpp"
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
    return fmt::format("{} of problem {}", name, in_quotes(stored.problem.name));
  };
  const auto same_numbers = [&](std::string_view name, const auto& before, const auto& after) {
    const auto text = [](const auto& set) { return set.empty() ? "none" : describe_numbers(set); };
    require_same(key(name), text(before), text(after));
  };
  const Problem& before = stored.problem;
  const Problem& after = wanted.problem;
  same_numbers("functions", before.bbob.functions, after.bbob.functions);
  same_numbers("instances", before.bbob.instances, after.bbob.instances);
  require_same(key("dimension"), before.dimension, after.dimension);
  require_same(key("budget"), before.budget, after.budget);
  require_same(key("runs"), before.runs, after.runs);
  if (before.targets != after.targets) refuse_change(key("targets") + " changed");
  const auto same_objective = [&](const Problem& a, const Problem& b) {
    const std::string_view changed = a.user && b.user ? changed_key(*a.user, *b.user) : "";
    if (!changed.empty()) refuse_change(key(changed) + " changed");
  };
  same_objective(before, after);

  if (stored.test.has_value() != wanted.test.has_value()) {
    refuse_change(key("test_functions or test_instances") +
                  (wanted.test ? " was added" : " was removed"));
  }
  if (stored.test && wanted.test) {
    same_numbers("test_functions", stored.test->bbob.functions, wanted.test->bbob.functions);
    same_numbers("test_instances", stored.test->bbob.instances, wanted.test->bbob.instances);
    same_objective(*stored.test, *wanted.test);
  }
}

/// Whole numbers mean the same as a range and as a list.
SpaceEntry spelled_out(SpaceEntry entry) {
  Domain& domain = entry.domain;
  if (!domain.list.empty() || domain.log || domain.levels() == 0) return entry;
  Domain listed{domain.parameter};
  for (int i = 0; i < domain.levels(); ++i) listed.list.emplace_back(domain.min + i);
  domain = std::move(listed);
  return entry;
}

void require_same_space(const Space& stored, const Space& wanted) {
  for (const Parameter& parameter : parameters()) {
    const SpaceEntry& before = stored.entries[index_of(parameter)];
    const SpaceEntry& after = wanted.entries[index_of(parameter)];
    if (spelled_out(before) == spelled_out(after)) continue;
    require_same(fmt::format("space.{}", parameter.name), describe(before), describe(after));
  }
  if (stored.first != wanted.first) refuse_change("space.first changed");
}

}  // namespace

std::string_view changed_key(const UserObjective& a, const UserObjective& b) {
  if (a.source.words != b.source.words) return "command or library";
  if (a.source.kind != b.source.kind) return "per_point";
  // Results that were made with failures = "stop" hold none, so they suit any way to treat them.
  if (a.source.failures_rank_last && a.source != b.source) return "failures or timeout";
  if (a.instances != b.instances) return "instances or test_instances";
  if (a.box.variables != b.box.variables) return "lower, upper or variables";
  if (a.box.start != b.box.start) return "start";
  if (a.box.step != b.box.step) return "step";
  if (a.maximize != b.maximize) return "maximize";
  return a.offsets != b.offsets ? "optimum or targets" : "";
}

void check_extension(const Experiment& stored, const Experiment& wanted) {
  require_same("seed", stored.seed, wanted.seed);
  for (const TuningProblem& before : stored.problems) {
    const std::string& name = before.problem.name;
    const auto after = std::ranges::find_if(
        wanted.problems, [&](const TuningProblem& other) { return other.problem.name == name; });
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
