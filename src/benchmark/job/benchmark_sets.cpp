#include "benchmark/job/benchmark_sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "input/limits.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

std::vector<TuningProblem> split_problem(const TuningProblem& whole) {
  const auto is_single = [](const SharedCases& cases) { return cma_problems(*cases).size() == 1; };
  if (std::ranges::all_of(whole.case_sets(), is_single)) return {whole};
  std::map<int, TuningProblem> parts;
  for (const SharedCases& cases : whole.case_sets()) {
    for (const Problem& problem : cma_problems(*cases)) {
      const SharedCases single = std::make_shared<CmaCases>(problem);
      const TuningProblem fresh{fmt::format("{}, {}-D", whole.name, problem.dimension), single};
      TuningProblem& part = parts.try_emplace(problem.dimension, fresh).first->second;
      if (cases == whole.held_out) part.held_out = single;
    }
  }
  std::vector<TuningProblem> all;
  all.reserve(parts.size());
  for (const auto& [dimension, part] : parts) all.push_back(part);
  return all;
}

}  // namespace

Experiment split_by_dimension(Experiment experiment) {
  std::set<std::string> names;
  for (const TuningProblem& whole : std::exchange(experiment.problems, {})) {
    for (TuningProblem& part : split_problem(whole)) {
      if (!names.insert(part.name).second) {
        throw InputError(fmt::format("a benchmark would have two problems named {}; rename one",
                                     in_quotes(part.name)));
      }
      experiment.problems.push_back(std::move(part));
    }
    if (std::ssize(names) <= kMostProblems) continue;
    throw InputError(
        fmt::format("the problems have too many dimensions; allowed: {} in all", kMostProblems));
  }
  return experiment;
}

std::unique_ptr<Worker> make_benchmark_worker(std::string_view setup) {
  return make_worker(split_by_dimension(experiment_in(setup)));
}

std::vector<BenchmarkSet> benchmark_sets(const Experiment& experiment) {
  std::vector<BenchmarkSet> sets;
  for (int p = 0; p < std::ssize(experiment.problems); ++p) {
    const auto& [name, own, held_out] = experiment.problems[p];
    if (own != held_out) sets.push_back({name, false, case_set_index(p), own});
    if (held_out) sets.push_back({name, true, case_set_index(p, CaseKind::held_out), held_out});
  }
  return sets;
}

}  // namespace cmatune
