#include "study/pilot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "study/pilot_targets.hpp"
#include "study/pilot_worker.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

/// Long runs have the auto settings and several budgets, to get further than tuned ones will.
constexpr int kLongRuns = 6;
constexpr int kBudgetsOfLongRun = 8;
/// The first so many cases of a problem get witnesses.
constexpr int kMostWitnessedCases = 64;

/// With the default settings and the problem's budget. Enough for a quartile.
int short_runs(const Problem& problem) { return std::clamp(problem.runs, 8, 25); }

using Instance = std::pair<std::string, int>;

auto key_of(const PilotRun& run) { return std::tuple(run.problem, run.instance, run.run); }

[[noreturn]] void refuse_no_value(const Problem& problem, int instance) {
  throw std::runtime_error(fmt::format(
      "the objective of problem {} gave no finite value on instance {}, in {} runs of up to {} "
      "evaluations; check it, its box and its start",
      in_quotes(problem.name), instance, short_runs(problem), problem.budget));
}

/// Hands out a list of runs.
class PilotRunner final : public Coordinator {
 public:
  using Take = std::function<void(PilotResults)>;

  explicit PilotRunner(std::function<bool()> watcher) : watcher_(std::move(watcher)) {}

  void add(const PilotOrder& order, Take take) {
    ++missing_;
    tasks_.push_back(
        {encode(TaskKind::pilot, order), 1, [this, take = std::move(take)](std::string_view reply) {
           take(decode<PilotResults>(reply));
           --missing_;
         }});
  }

  std::optional<Task> next_task() override {
    if (next_ == tasks_.size()) return {};
    return failures_.collecting(std::move(tasks_[next_++]));
  }
  [[nodiscard]] bool finished() const override { return missing_ == 0 || stopped_; }
  void tick() override { stopped_ = stopped_ || !watcher_(); }
  [[nodiscard]] bool tasks_are_repeatable() const override { return false; }

  [[nodiscard]] std::size_t missing() const { return missing_; }
  [[nodiscard]] const FailureTally& failures() const { return failures_; }

 private:
  std::function<bool()> watcher_;
  std::vector<Task> tasks_;
  FailureTally failures_;
  std::size_t next_ = 0;
  std::size_t missing_ = 0;
  bool stopped_ = false;
};

Stream pilot_stream(const Experiment& experiment, const PilotRun& run) {
  return Stream(experiment.seed)
      .child(run.problem)
      .child("pilot")
      .child(run.instance)
      .child(run.run);
}

struct PlannedRun {
  PilotRun name;
  PilotOrder order;
  /// Whose witnesses must be saved before it.
  Instance vouched_by;
  bool sets_targets = false;
};

/// With given targets, one long run finds the witnesses.
void plan_case(const Experiment& experiment, const Problem& problem, PilotOrder order,
               std::vector<PlannedRun>& plan) {
  // A callable's results are never stored.
  const bool is_witnessed = order.case_index < kMostWitnessedCases && problem.user &&
                            problem.user->source.kind != ObjectiveSource::Kind::callable;
  const bool sets_targets = !has_goals(problem);
  const int first_long = short_runs(problem);
  const int end = first_long + (sets_targets ? kLongRuns : is_witnessed ? 1 : 0);
  PilotRun run{problem.name, instance_of(problem, order.case_index), sets_targets ? 0 : first_long};
  for (; run.run < end; ++run.run) {
    const bool is_long = run.run >= first_long;
    order.stream = pilot_stream(experiment, run);
    order.settings = is_long ? auto_settings() : Settings{};
    order.budget = std::min(problem.budget * (is_long ? kBudgetsOfLongRun : 1), kLargestBudget);
    order.witnessing = is_long ? Witnessing::best_point : Witnessing::none;
    if (run.run == 0 || run.run == first_long) order.witnessing = Witnessing::whole_path;
    if (!is_witnessed) order.witnessing = Witnessing::none;
    plan.push_back({run,
                    order,
                    {problem.name, is_witnessed ? run.instance : instance_of(problem, 0)},
                    sets_targets});
  }
}

/// Case by case, so that a worker keeps its command.
std::vector<PlannedRun> missing_runs(const Experiment& experiment, const PilotResults& done) {
  std::vector<PlannedRun> plan;
  const std::vector<Problem> problems = scored_problems(experiment);
  for (int p = 0; p < std::ssize(experiment.problems); ++p) {
    for (const Cases cases : {Cases::tuning, Cases::held_out}) {
      const Problem& problem = problems[scored_index(p, cases)];
      if (!problem.user || (cases == Cases::held_out && !experiment.problems[p].test)) continue;
      for (int c = 0; c < case_count(problem); ++c) {
        plan_case(experiment, problem, {scored_index(p, cases), c}, plan);
      }
    }
  }
  std::set<decltype(key_of({}))> made;
  for (const PilotRun& run : done.runs) made.insert(key_of(run));
  std::set<Instance> witnessed;
  for (const WitnessRecord& one : done.witnesses) witnessed.emplace(one.problem, one.instance);
  std::erase_if(plan, [&](const PlannedRun& run) {
    return made.contains(key_of(run.name)) ||
           (!run.sets_targets && witnessed.contains(run.vouched_by));
  });
  return plan;
}

double evaluations_of(const PlannedRun& run) { return run.order.budget + repeats_after(run.order); }

/// Puts the names in, and keeps the run only if it sets targets.
PilotResults named(PilotResults results, const PlannedRun& planned) {
  PilotRun& run = results.runs.at(0);
  std::tie(run.problem, run.instance, run.run) = key_of(planned.name);
  for (WitnessRecord& witness : results.witnesses) {
    witness.problem = run.problem;
    witness.instance = run.instance;
  }
  if (!planned.sets_targets) results.runs.clear();
  return results;
}

using RunsByInstance = std::map<Instance, std::vector<const PilotRun*>>;

RunsByInstance by_instance(std::span<const PilotRun> runs) {
  RunsByInstance grouped;
  for (const PilotRun& run : runs) grouped[{run.problem, run.instance}].push_back(&run);
  return grouped;
}

void apply_to(Problem& problem, RunsByInstance& runs) {
  if (!problem.user || !problem.user->needs_pilot()) return;
  std::vector<PilotTargets> piloted;
  for (const int instance : problem.user->instances) {
    const std::vector<const PilotRun*>& own = runs[{problem.name, instance}];
    const bool is_format_1 = !own.empty() && own.front()->budget == 0;
    if (std::ssize(own) != short_runs(problem) + (is_format_1 ? 0 : kLongRuns)) return;
    std::optional<PilotTargets> targets = targets_from(own, problem);
    if (!targets) return;
    piloted.push_back(std::move(*targets));
  }
  problem.user->piloted = std::move(piloted);
}

void require_values(const Experiment& experiment, std::vector<PilotRun>& runs) {
  std::set<Instance> without_value;
  for (const auto& [key, own] : by_instance(runs)) {
    const auto has_value = [](const PilotRun* run) { return std::isfinite(run->best); };
    if (std::ranges::none_of(own, has_value)) without_value.insert(key);
  }
  if (without_value.empty()) return;
  std::erase_if(runs, [&](const PilotRun& run) {
    return without_value.contains({run.problem, run.instance});
  });
  const auto& [name, instance] = *without_value.begin();
  refuse_no_value(problem_of(experiment, {name}).problem, instance);
}

}  // namespace

void apply_pilot(Experiment& experiment, std::span<const PilotRun> runs) {
  RunsByInstance grouped = by_instance(runs);
  for (TuningProblem& entry : experiment.problems) {
    apply_to(entry.problem, grouped);
    if (entry.test) apply_to(*entry.test, grouped);
  }
}

bool awaits_pilot(const Experiment& experiment) {
  return !std::ranges::all_of(scored_problems(experiment), has_goals);
}

PilotSize pilot_size(const Experiment& experiment) {
  PilotSize size;
  for (const PlannedRun& run : missing_runs(experiment, {})) {
    size.evaluations += evaluations_of(run);
    size.longest_run = std::max(size.longest_run, evaluations_of(run));
    ++size.runs;
    size.witnesses += most_witnesses(run.order);
  }
  return size;
}

bool run_pilot(const Experiment& experiment, Pool& pool, const Bytes& setup, PilotResults& results,
               const PilotWatcher& watcher) {
  const std::vector<PlannedRun> plan = missing_runs(experiment, results);
  double total = 0;
  double done = 0;
  PilotRunner runner([&] { return watcher.may_go_on(done / total); });
  // What waits for the witnesses of an instance's first run.
  std::map<Instance, PilotResults> held;
  for (const PlannedRun& run : plan) {
    const bool vouches = run.name.run == 0 && run.order.witnessing != Witnessing::none;
    if (vouches) held[run.vouched_by];
    total += evaluations_of(run);
    runner.add(run.order, [&, vouches](PilotResults reply) {
      done += evaluations_of(run);
      PilotResults fresh = named(std::move(reply), run);
      if (const auto waiting = held.find(run.vouched_by); waiting != held.end()) {
        if (!vouches) return waiting->second.append(fresh);
        fresh.append(held.extract(waiting).mapped());
      }
      results.append(fresh);
      watcher.arrived(fresh);
    });
  }
  if (!plan.empty()) pool.run(setup, runner);
  watcher.failed(runner.failures());
  std::ranges::sort(results.runs, {}, key_of);
  std::ranges::sort(results.witnesses, {}, [](const WitnessRecord& one) {
    return std::tie(one.problem, one.instance, one.x);
  });
  if (runner.missing() > 0) return false;
  require_values(experiment, results.runs);
  return true;
}

bool try_objective(const Experiment& experiment, int problem, Pool& pool, const Bytes& setup,
                   const std::function<bool()>& watcher) {
  const Problem& tried = experiment.problems[problem].problem;
  for (PilotRun run{tried.name, instance_of(tried, 0)}; run.run < short_runs(tried); ++run.run) {
    PilotRunner runner(watcher);
    runner.add({.scored_problem = scored_index(problem),
                .stream = pilot_stream(experiment, run),
                .budget = tried.budget,
                .until_finite = true},
               [&](const PilotResults& reply) { run.first = reply.runs.at(0).first; });
    pool.run(setup, runner);
    if (runner.missing() > 0) return false;
    if (std::isfinite(run.first)) return true;
  }
  refuse_no_value(tried, instance_of(tried, 0));
}

}  // namespace cmatune
