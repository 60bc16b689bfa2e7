#include "study/pilot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

/// Enough for a quartile.
int pilot_runs(const Problem& problem) { return std::clamp(problem.runs, 8, 25); }

auto key_of(const PilotRun& run) { return std::tuple(run.problem, run.instance, run.run); }

/// The targets run from a typical first value down to a tenth of the distance between the best run
/// and a good one. Finer ones would measure luck, or rounding where the runs agree.
std::optional<PilotTargets> targets_from(std::span<const PilotRun* const> runs, double sign) {
  std::vector<double> firsts;
  std::vector<double> bests;
  for (const PilotRun* run : runs) {
    if (!std::isfinite(run->best) || !std::isfinite(run->first)) continue;
    firsts.push_back(sign * run->first);
    bests.push_back(sign * run->best);
  }
  if (bests.empty()) return {};
  std::ranges::sort(bests);
  const double best = bests.front();
  const double spread = median(firsts) - best;
  const double narrowest = std::max(
      {(bests[bests.size() / 4] - best) / 10, 1e-12 * spread, 1e-12 * std::abs(best), 1e-290});
  return PilotTargets{best, std::max(spread, 10 * narrowest), narrowest};
}

[[noreturn]] void refuse_no_value(const Problem& problem, int instance) {
  throw std::runtime_error(fmt::format(
      "the objective of problem {} gave no finite value on instance {}, in {} runs of up to {} "
      "evaluations; check it, its box and its start",
      in_quotes(problem.name), instance, pilot_runs(problem), problem.budget));
}

struct PilotOrder {
  int scored_problem = 0;
  int case_index = 0;
  Stream stream;
  bool until_finite = false;
};
void fields(auto& wire, PilotOrder& o) {
  wire(o.scored_problem, o.case_index, o.stream, o.until_finite);
}

/// Hands out a list of runs.
class PilotRunner final : public Coordinator {
 public:
  using Take = std::function<void(double first, double best)>;

  explicit PilotRunner(std::function<bool()> watcher) : watcher_(std::move(watcher)) {}

  void add(const PilotOrder& order, Take take) {
    ++missing_;
    tasks_.push_back(
        {encode(TaskKind::pilot, order), 1, [this, take = std::move(take)](std::string_view reply) {
           Decoder wire(reply);
           const auto first = wire.read<double>();
           take(first, wire.read<double>());
           --missing_;
         }});
  }

  std::optional<Task> next_task() override {
    if (next_ == tasks_.size()) return {};
    return std::move(tasks_[next_++]);
  }
  [[nodiscard]] bool finished() const override { return missing_ == 0 || stopped_; }
  void tick() override { stopped_ = stopped_ || !watcher_(); }
  [[nodiscard]] bool tasks_are_repeatable() const override { return false; }

  [[nodiscard]] std::size_t missing() const { return missing_; }

 private:
  std::function<bool()> watcher_;
  std::vector<Task> tasks_;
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

using RunsByInstance = std::map<std::pair<std::string, int>, std::vector<const PilotRun*>>;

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
    const std::optional<PilotTargets> targets = targets_from(own, sign_of(problem));
    if (std::ssize(own) != pilot_runs(problem) || !targets) return;
    piloted.push_back(*targets);
  }
  problem.user->piloted = piloted;
}

void require_values(std::span<const Problem> problems, std::vector<PilotRun>& runs) {
  std::set<std::pair<std::string, int>> without_value;
  for (const auto& [key, own] : by_instance(runs)) {
    if (!targets_from(own, 1)) without_value.insert(key);
  }
  if (without_value.empty()) return;
  std::erase_if(runs, [&](const PilotRun& run) {
    return without_value.contains({run.problem, run.instance});
  });
  const auto& [name, instance] = *without_value.begin();
  refuse_no_value(*std::ranges::find(problems, name, &Problem::name), instance);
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

double pilot_evaluations(const Experiment& experiment) {
  double evaluations = 0;
  const auto add = [&](const Problem& problem) {
    if (!has_goals(problem))
      evaluations += 1.0 * case_count(problem) * pilot_runs(problem) * problem.budget;
  };
  for (const TuningProblem& entry : experiment.problems) {
    add(entry.problem);
    if (entry.test) add(*entry.test);
  }
  return evaluations;
}

void run_pilot(const Experiment& experiment, Pool& pool, const Bytes& setup,
               std::vector<PilotRun>& runs, const PilotWatcher& watcher) {
  std::size_t total = 0;
  PilotRunner runner([&] { return watcher(runs, total); });
  std::set<decltype(key_of({}))> planned;
  for (const PilotRun& run : runs) planned.insert(key_of(run));
  const std::vector<Problem> problems = scored_problems(experiment);
  for (int p = 0; p < std::ssize(problems); ++p) {
    const Problem& problem = problems[p];
    for (int c = 0; c < case_count(problem) && !has_goals(problem); ++c) {
      for (PilotRun run{problem.name, instance_of(problem, c)}; run.run < pilot_runs(problem);
           ++run.run) {
        if (!planned.insert(key_of(run)).second) continue;
        runner.add({p, c, pilot_stream(experiment, run)}, [&runs, run](double first, double best) {
          runs.push_back({run.problem, run.instance, run.run, first, best});
        });
      }
    }
  }
  total = planned.size();
  pool.run(setup, runner);
  std::ranges::sort(runs, {}, key_of);
  if (runner.missing() > 0) return;
  require_values(problems, runs);
}

bool try_objective(const Experiment& experiment, int problem, Pool& pool, const Bytes& setup,
                   const std::function<bool()>& watcher) {
  const Problem& tried = experiment.problems[problem].problem;
  for (PilotRun run{tried.name, instance_of(tried, 0)}; run.run < pilot_runs(tried); ++run.run) {
    PilotRunner runner(watcher);
    runner.add({scored_index(problem), 0, pilot_stream(experiment, run), true},
               [&](double first, double /*best*/) { run.first = first; });
    pool.run(setup, runner);
    if (runner.missing() > 0) return false;
    if (std::isfinite(run.first)) return true;
  }
  refuse_no_value(tried, instance_of(tried, 0));
}

PilotWorker::PilotWorker(const Experiment& experiment) : problems_(scored_problems(experiment)) {}

Bytes PilotWorker::work(Decoder task, const Heartbeat& heartbeat) {
  const auto order = task.read<PilotOrder>();
  const Problem& problem = problems_[order.scored_problem];
  Minimizer search(minimizer_spec(problem, order.case_index, {}, order.stream));
  const std::pair wanted(order.scored_problem, order.case_index);
  if (std::exchange(problem_and_case_, wanted) != wanted || !evaluator_) {
    evaluator_.emplace(problem, order.case_index, active_isa());
  }
  PointEvaluator& evaluate = *evaluator_;
  double first = NAN;
  for (auto points = search.ask(); !points.empty(); points = search.ask()) {
    const std::size_t step = order.until_finite ? problem.dimension : points.size();
    std::vector<double> values;
    for (std::size_t next = 0; next < points.size(); next += step) {
      for (const double value : evaluate(points.subspan(next, step), heartbeat)) {
        values.push_back(value);
        if (!std::isfinite(value)) continue;
        if (order.until_finite) return encode(value, value);
        if (std::isnan(first)) first = value;
      }
    }
    search.tell(values);
  }
  const std::optional<BestPoint>& found = search.best();
  const double best = found ? found->value : NAN;
  return encode(sign_of(problem) * first, sign_of(problem) * best);
}

}  // namespace cmatune
