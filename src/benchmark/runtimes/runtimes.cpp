#include "benchmark/runtimes/runtimes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "cma_target/cma_cases.hpp"
#include "problems/bbob/suite.hpp"
#include "replay/case_names.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

constexpr int kCocoTargets = 51;

Section section_of(const BenchmarkSet& set) {
  const CaseSet& cases = *set.cases;
  const Problem& problem = cma_problem(cases);
  const bool has_usual_targets = !problem.user && problem.targets == default_targets();
  Section section{
      .problem = set.problem,
      .held_out = set.held_out,
      .objective = cases.objective_text,
      .dimension = problem.dimension,
      .budget = problem.budget,
      .instances = problem.user ? cases.count() : static_cast<int>(problem.bbob.instances.size()),
      .runs_per_instance = problem.runs,
      .first_target = has_usual_targets ? cases.targets - kCocoTargets : 0,
      .target_count = cases.targets};
  section.planned_functions = cases.count() / section.instances;
  if (section.planned_functions > 1) section.objective = "BBOB " + bbob::short_name(problem.bbob);
  if (!problem.user) {
    section.target_values = problem.targets;
  } else if (const std::vector<double> all = cases.target_values(); !all.empty()) {
    const bool are_alike = std::equal(all.begin() + cases.targets, all.end(), all.begin());
    if (are_alike) section.target_values.assign(all.begin(), all.begin() + cases.targets);
  }
  return section;
}

/// The cases list every instance of one function, then those of the next.
void add_functions(Section& section, const Problem& problem, const Benchmark& benchmark) {
  if (!has_goals(problem)) return;
  const auto common_targets = std::make_shared<const std::vector<double>>(problem.targets);
  for (int f = 0; f < section.planned_functions; ++f) {
    const int first_case = f * section.instances;
    FunctionRuns function{function_name_of(problem, first_case),
                          std::vector<ObservedRuns>(section.entries.size())};
    bool is_whole = true;
    for (int c = first_case; c < first_case + section.instances && is_whole; ++c) {
      const Goal goal = problem.user ? goal_of(problem, c) : Goal{};
      const auto targets =
          problem.user ? std::make_shared<const std::vector<double>>(goal.targets) : common_targets;
      for (std::size_t s = 0; s < section.entries.size(); ++s) {
        for (int run = c; run < runs_per_candidate(problem) && is_whole;
             run += case_count(problem)) {
          const RunsByNumber& runs = benchmark.runs[section.entries[s]];
          is_whole = runs.contains(run);
          if (!is_whole) break;
          const auto& [evaluations, value, times] = runs.at(run);
          function.runs[s].push_back(
              {instance_of(problem, c),
               evaluations,
               std::isfinite(value) ? sign_of(problem) * value - goal.offset : std::abs(value),
               targets,
               {times.begin(), std::ranges::find(times, 0)}});
        }
      }
    }
    if (is_whole) section.functions.push_back(std::move(function));
  }
}

/// Logs round their values to ten digits or so, which may lift one from a target to just above it.
ObservedRun observed(const LoggedRun& run, std::shared_ptr<const std::vector<double>> targets) {
  constexpr double kRounding = 1 + 1e-9;
  std::vector<std::int64_t> times;
  for (std::size_t i = 0; i < run.errors.size(); ++i) {
    while (times.size() < targets->size() && run.errors[i] <= kRounding * (*targets)[times.size()])
      times.push_back(run.improved_at[i]);
  }
  return {run.instance, run.evaluations, run.errors.back(), std::move(targets), std::move(times)};
}

}  // namespace

Runtimes runtimes_of(const Benchmark& benchmark, const std::optional<std::string>& problem) {
  const Experiment& experiment = benchmark.experiment;
  if (problem) chosen_problem(experiment, problem, "this benchmark");
  const std::vector<std::string> names = benchmark.settings_names();
  std::vector by_set(case_sets_of(experiment.problems).size(),
                     std::vector<std::size_t>(names.size()));
  for (std::size_t i = 0; const BenchmarkEntry& entry : benchmark.header.entries) {
    by_set[benchmark.set_of(entry)][std::ranges::find(names, entry.settings) - names.begin()] = i++;
  }
  Runtimes runtimes;
  for (const std::string& name : names) runtimes.optimisers.push_back({name});
  for (const BenchmarkSet& set : benchmark_sets(experiment)) {
    if (problem && set.problem != *problem) continue;
    Section& section = runtimes.sections.emplace_back(section_of(set));
    section.entries = by_set[set.index];
    add_functions(section, cma_problem(*set.cases), benchmark);
  }
  return runtimes;
}

int add_log(Runtimes& runtimes, const OptimiserLog& log, Optimiser::Origin origin) {
  int shared = 0;
  for (Section& section : runtimes.sections) {
    for (FunctionRuns& ours : section.functions) {
      ours.runs.resize(runtimes.optimisers.size());
      ObservedRuns& runs = ours.runs.emplace_back();
      // What another logger subtracts from the values of a user's objective is anybody's guess.
      if (ours.function.suite == kUnknownSuite) continue;
      for (const auto& [function, dimension, theirs] : log.functions) {
        if (dimension != section.dimension || function.number != ours.function.number ||
            !same_word(function.suite, ours.function.suite))
          continue;
        for (const LoggedRun& run : theirs) runs.push_back(observed(run, ours.runs[0][0].targets));
      }
      shared += runs.empty() ? 0 : 1;
    }
  }
  if (shared == 0) return 0;
  std::string name = log.name;
  for (int n = 2; std::ranges::count(runtimes.optimisers, name, &Optimiser::name) > 0; ++n)
    name = fmt::format("{} ({})", log.name, n);
  runtimes.optimisers.push_back({name, origin});
  return shared;
}

LoggedRun logged(const ObservedRun& run) {
  LoggedRun log{run.instance, run.evaluations, {1}, {std::numeric_limits<double>::infinity()}};
  const auto improve = [&](std::int64_t evaluation, double error) {
    if (!(error < log.errors.back())) return;
    if (evaluation > log.improved_at.back()) {
      log.improved_at.push_back(evaluation);
      log.errors.emplace_back();
    }
    log.errors.back() = error;
  };
  for (std::size_t i = 0; i < run.hitting_times.size(); ++i)
    improve(run.hitting_times[i], (*run.targets)[i]);
  improve(run.evaluations, run.final_error);
  return log;
}

bool FunctionGroup::is_covered_by(std::size_t optimiser) const {
  return !functions.empty() && std::ranges::none_of(functions, [&](const FunctionRuns* function) {
    return function->runs[optimiser].empty();
  });
}

FunctionGroup all_functions(const Section& section) {
  FunctionGroup all{"all functions"};
  for (const FunctionRuns& function : section.functions) all.functions.push_back(&function);
  return all;
}

std::vector<FunctionGroup> bbob_groups(const Section& section) {
  constexpr std::array<std::pair<int, const char*>, 5> kLastOfGroups{
      {{5, "separable"},
       {9, "moderate conditioning"},
       {14, "ill-conditioned"},
       {19, "multimodal"},
       {bbob::kFunctionCount, "weakly structured"}}};
  std::vector<FunctionGroup> groups;
  for (int before = 0; const auto& [last, name] : kLastOfGroups) {
    FunctionGroup group;
    std::vector<int> numbers;
    for (const FunctionRuns& runs : section.functions) {
      if (runs.function.number <= before || runs.function.number > last) continue;
      group.functions.push_back(&runs);
      numbers.push_back(runs.function.number);
    }
    group.name = fmt::format("f{}, {}", describe_numbers(numbers), name);
    if (!numbers.empty()) groups.push_back(std::move(group));
    before = last;
  }
  if (groups.size() == 1) groups.clear();
  return groups;
}

}  // namespace cmatune
