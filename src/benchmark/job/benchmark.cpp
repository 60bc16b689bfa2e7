#include "benchmark/job/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cma/parameters.hpp"
#include "cma/settings_file.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "space/configuration_file.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

/// Rank 0 holds all runs in memory.
constexpr std::int64_t kMostBenchmarkRuns = 2'000'000;
constexpr std::int64_t kMostHittingTimes = 200'000'000;
constexpr int kMostSettings = 100;

void check_size(const Experiment& experiment, std::int64_t settings) {
  if (settings > kMostSettings) {
    throw InputError(
        fmt::format("the benchmark has {} settings; allowed: {} at most", settings, kMostSettings));
  }
  std::int64_t runs = 0;
  std::int64_t times = 0;
  for (const BenchmarkSet& set : benchmark_sets(experiment)) {
    runs += settings * set.cases->runs_per_candidate();
    times += settings * set.cases->runs_per_candidate() * set.cases->targets;
  }
  if (runs <= kMostBenchmarkRuns && times <= kMostHittingTimes) return;
  throw InputError(fmt::format(
      "the benchmark has {} runs with {} hitting times; allowed: {} runs and {} hitting times",
      runs, times, kMostBenchmarkRuns, kMostHittingTimes));
}

void require_same_problems(const Experiment& stored, const Experiment& wanted) {
  if (stored.seed != wanted.seed) {
    throw InputError(fmt::format("seed was {}, and is now {}", stored.seed, wanted.seed));
  }
  const std::vector<BenchmarkSet> sets = benchmark_sets(wanted);
  for (const BenchmarkSet& before : benchmark_sets(stored)) {
    const std::string name = (before.held_out ? "the held-out cases of problem " : "problem ") +
                             in_quotes(before.problem);
    const auto now = std::ranges::find_if(sets, [&](const BenchmarkSet& set) {
      return set.problem == before.problem && set.held_out == before.held_out;
    });
    if (now == sets.end()) throw InputError(fmt::format("it also has {}", name));
    const std::optional<ChangedKey> change = now->cases->change_since(*before.cases);
    if (!change) continue;
    if (change->before == change->now)
      throw InputError(fmt::format("{} of {} changed", change->key, name));
    throw InputError(fmt::format("{} of {} was {}, and is now {}", change->key, name,
                                 change->before, change->now));
  }
}

}  // namespace

Settings parameters_of(const BenchmarkEntry& entry) {
  return parse_settings(entry.parameters, entry.settings);
}

int Benchmark::set_of(const BenchmarkEntry& entry) const {
  return case_set_index(problem_index(experiment, {entry.problem}),
                        entry.held_out ? CaseKind::held_out : CaseKind::tuning);
}

const CaseSet& Benchmark::cases_of(const BenchmarkEntry& entry) const {
  const TuningProblem& problem = problem_of(experiment, {entry.problem});
  if (entry.held_out && !problem.held_out) throw DecodeError();
  return entry.held_out ? *problem.held_out : *problem.own;
}

std::vector<std::string> Benchmark::settings_names() const {
  std::vector<std::string> names;
  for (const BenchmarkEntry& entry : header.entries) {
    if (std::ranges::count(names, entry.settings) == 0) names.push_back(entry.settings);
  }
  return names;
}

Request Benchmark::request(const BenchmarkEntry& entry, RunRange range) const {
  return {configuration_of(parameters_of(entry)),
          Stream(experiment.seed).child(entry.problem).child("benchmark").child(entry.held_out),
          range};
}

bool Benchmark::complete() const {
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (std::ssize(runs[i]) < cases_of(header.entries[i]).runs_per_candidate()) return false;
  }
  return true;
}

double Benchmark::progress() const {
  double done = 0;
  double total = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const CaseSet& cases = cases_of(header.entries[i]);
    done += run_cost(cases) * runs[i].size();
    total += run_cost(cases) * cases.runs_per_candidate();
  }
  return done / total;
}

double run_cost(const CaseSet& cases) {
  const Problem& problem = cma_problem(cases);
  return 1.0 * problem.budget * problem.dimension;
}

std::vector<BenchmarkEntry> plan_entries(const Experiment& experiment,
                                         std::span<const NamedSettings> settings) {
  check_size(experiment, std::ssize(settings));
  std::vector<BenchmarkEntry> entries;
  for (const auto& [name, on] : settings) {
    for (const auto& [problem, held_out, index, cases] : benchmark_sets(experiment)) {
      entries.push_back(
          {name, problem, held_out,
           format_configuration(cma_schema(), configuration_of(on(cma_problem(*cases))))});
    }
  }
  return entries;
}

void extend(Benchmark& benchmark, const Experiment& wanted,
            std::span<const BenchmarkEntry> entries) {
  std::vector<BenchmarkEntry>& all = benchmark.header.entries;
  if (!all.empty()) require_same_problems(benchmark.experiment, wanted);
  const auto key_of = [](const BenchmarkEntry& e) {
    return std::tuple(e.settings, e.problem, e.held_out);
  };
  std::map<decltype(key_of({})), std::size_t> positions;
  for (std::size_t i = 0; i < all.size(); ++i) positions[key_of(all[i])] = i;
  for (const BenchmarkEntry& entry : entries) {
    const auto [found, is_new] = positions.emplace(key_of(entry), all.size());
    if (is_new) all.push_back(entry);
    if (is_new || parameters_of(all[found->second]) == parameters_of(entry)) continue;
    throw InputError(fmt::format(
        "the settings {} had other values on problem {}. To compare the two, name the new ones, as "
        "in --settings NAME=FILE",
        in_quotes(entry.settings), in_quotes(entry.problem)));
  }
  const std::vector<std::string> names = benchmark.settings_names();
  check_size(wanted, std::ssize(names));
  for (const std::string& name : names) {
    for (const BenchmarkEntry& entry : entries) {
      if (positions.contains({name, entry.problem, entry.held_out})) continue;
      throw InputError(fmt::format("problem {} is new, so --settings must give {} again",
                                   in_quotes(entry.problem), in_quotes(name)));
    }
  }
  benchmark.header.experiment = wanted.text;
  benchmark.experiment = with_pilot(wanted, benchmark.header.pilot.runs);
  benchmark.runs.resize(all.size());
}

}  // namespace cmatune
