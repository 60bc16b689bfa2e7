#include "cma_target/cma_cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "cma/parameters.hpp"
#include "cma_target/measures.hpp"
#include "cma_target/pilot.hpp"
#include "cma_target/pilot_targets.hpp"
#include "cma_target/pooled_cases.hpp"
#include "cma_target/rehearsal.hpp"
#include "cmatune/error.hpp"
#include "problems/bbob/suite.hpp"
#include "problems/point_evaluator.hpp"
#include "scoring/scorer.hpp"

namespace cmatune {
namespace {

std::string objective_text_of(const Problem& problem) {
  if (problem.user) {
    return fmt::format("{} {}", problem.user->maximize ? "Maximising" : "Minimising",
                       fmt::join(problem.user->source.words, " "));
  }
  const std::vector<int>& functions = problem.bbob.functions;
  const std::string moved = problem.bbob.moved ? " with the optimum anywhere" : "";
  if (bbob::is_mixture(problem.bbob)) return "MA-BBOB" + moved;
  if (functions.size() > 1) return fmt::format("BBOB f{}{}", fmt::join(functions, ", f"), moved);
  return fmt::format("BBOB f{} ({}){}", functions[0], bbob::function_name(functions[0]), moved);
}

/// Empty for another target's cases.
std::span<const Problem> problems_in(const CaseSet& cases) {
  if (const auto* own = dynamic_cast<const CmaCases*>(&cases)) return {&own->problem, 1};
  if (const auto* pooled = dynamic_cast<const PooledCases*>(&cases)) return pooled->problems;
  return {};
}

std::string dimensions_text(std::span<const Problem> problems) {
  std::vector<int> dimensions;
  for (const Problem& problem : problems) dimensions.push_back(problem.dimension);
  return describe_numbers(dimensions);
}

std::string budget_text(std::span<const Problem> problems) {
  const Problem& first = problems.front();
  if (first.budget == problems.back().budget) return std::to_string(first.budget);
  return fmt::format("{} per dimension", first.budget / first.dimension);
}

/// Each part is made when it is first needed, and then kept, since a command may be slow to start.
class CmaCaseScorer final : public Scorer {
 public:
  explicit CmaCaseScorer(CmaCases cases) : cases_(std::move(cases)) {
    if (!cases_.problem.user) lanes_ = make_scorer(cases_.problem);
  }

  RunResults run(const Request& request, const Heartbeat& heartbeat) override {
    if (!lanes_) lanes_ = make_scorer(cases_.problem);
    lanes_->take_failures();  // Those of abandoned runs.
    RunResults results =
        lanes_->run(settings_of(request.configuration), request.stream, request.runs, heartbeat);
    failures_.add(lanes_->take_failures());
    return results;
  }

  void try_out(Stream stream, const Heartbeat& heartbeat) override {
    const auto values = [&](std::span<const double> x) {
      return minimised(evaluate(0, x, heartbeat).values);
    };
    if (!finds_a_value(cases_.problem, stream, values))
      throw std::runtime_error(cases_.no_value_text(0));
  }

  PilotResults pilot(int case_index, int run, Stream stream, const Heartbeat& heartbeat) override {
    return make_pilot_run(cases_.problem, case_index, run, stream, [&](std::span<const double> x) {
      PointValues given = evaluate(case_index, x, heartbeat);
      for (const FailedPoint& point : given.failures) failures_.add({1, point.reason});
      return minimised(std::move(given.values));
    });
  }

  PointValues evaluate(int case_index, std::span<const double> points,
                       const Heartbeat& heartbeat) override {
    if (std::exchange(evaluated_case_, case_index) != case_index) {
      evaluator_ = std::make_unique<PointEvaluator>(cases_.problem, case_index, active_isa());
    }
    std::vector<double> values = minimised((*evaluator_)(points, heartbeat));
    return {std::move(values), evaluator_->take_failures()};
  }

  FailureCount take_failures() override { return std::exchange(failures_, {}); }

 private:
  /// From the user's sign, or back to it.
  [[nodiscard]] std::vector<double> minimised(std::vector<double> values) const {
    for (double& value : values) value = std::isnan(value) ? NAN : sign_of(cases_.problem) * value;
    return values;
  }

  CmaCases cases_;
  std::unique_ptr<CmaScorer> lanes_;
  std::unique_ptr<PointEvaluator> evaluator_;
  int evaluated_case_ = -1;
  FailureCount failures_;
};

}  // namespace

CmaCases::CmaCases(Problem given) : problem(std::move(given)) {
  name = problem.name;
  for (int c = 0; c < case_count(problem); ++c) instances.push_back(instance_of(problem, c));
  runs = problem.runs;
  targets = target_count(problem);
  budget = problem.budget;
  most_earned = most_earned_by(problem.measure, targets, budget);
  runs_at_once = problem.user ? 1 : lane_count(active_isa());
  kept_processes = swaps_processes(problem) ? kMostProcesses : 0;
  runs_users_code = problem.user.has_value();
  witness_size = problem.dimension;
  awaits_pilot = !has_goals(problem);
  objective_text = objective_text_of(problem);
  size_text = size_text_of({&problem, 1});
}

std::unique_ptr<Scorer> CmaCases::make_scorer() const {
  return std::make_unique<CmaCaseScorer>(*this);
}

std::unique_ptr<Rehearsal> CmaCases::rehearse(Stream stream, double seconds,
                                              std::int64_t candidates) const {
  return std::make_unique<CmaRehearsal>(problem, stream, seconds, candidates);
}

std::vector<PilotStep> CmaCases::pilot_steps(int case_index) const {
  return plan_pilot(problem, case_index);
}

SharedCases CmaCases::with_pilot(const PilotRunsByCase& pilot) const {
  Problem piloted = problem;
  for (const std::vector<const PilotRun*>& own : pilot) {
    std::optional<PilotTargets> found =
        is_whole_pilot(own, problem) ? targets_from(own, problem) : std::nullopt;
    if (!found || !piloted.user) return nullptr;
    piloted.user->piloted.push_back(std::move(*found));
  }
  return std::make_shared<CmaCases>(std::move(piloted));
}

std::string CmaCases::no_value_text(int case_index) const {
  return fmt::format(
      "the objective of problem {} gave no finite value on instance {}, in {} runs of up to {} "
      "evaluations; check it, its box and its start",
      in_quotes(name), instances[case_index], short_pilot_runs(problem), budget);
}

std::vector<double> CmaCases::target_values() const {
  std::vector<double> values;
  for (int c = 0; c < count() && problem.user && !awaits_pilot; ++c) {
    const Goal goal = goal_of(problem, c);
    for (const double target : goal.targets)
      values.push_back(sign_of(problem) * (goal.offset + target));
  }
  return values;
}

// BBOB's last target is the optimum. A user's may be far from it.
std::string CmaCases::remark(const Score& tuned, double defaults) const {
  if (!problem.user || !has_goals(problem)) return "";
  if (tuned.value == 0)
    return "No run hit a target, so there was nothing to tune on: give easier targets.";
  if (tuned.solved == 0) return "";
  const bool is_piloted = problem.user->needs_pilot();
  if (tuned.value == 1 && defaults == 1 && problem.measure == MeasureKind::final) {
    return "Every run passed the last target, so there was nothing to tune on: lower the budget, "
           "or tune for speed with another measure.";
  }
  if (tuned.value == 1 && defaults == 1) {
    return fmt::format("Every run hit all targets at once, so there was nothing to tune on: {}.",
                       is_piloted ? "the pilot never improved on a first value"
                                  : "give harder targets, or neither targets nor optimum");
  }
  const Goal goal = goal_of(problem, 0);
  return fmt::format(
      "{:.3g}% of the tuned runs passed the last target, which is {} on instance {}. {}",
      100 * tuned.solved, sign_of(problem) * (goal.offset + goal.targets.back()),
      instance_of(problem, 0),
      is_piloted ? "The pilot found nothing clearly better; if you know of a better value, give it "
                   "as optimum."
                 : "If better values matter to you, give harder targets.");
}

std::optional<ChangedKey> CmaCases::change_since(const CaseSet& stored) const {
  return changed_key(stored, *this);
}

std::optional<ChangedKey> changed_key(const CaseSet& stored, const CaseSet& now) {
  const auto keys_of = [](const CaseSet& cases) {
    const std::span<const Problem> all = cma_problems(cases);
    const Problem& one = all.front();
    return std::array<std::pair<const char*, std::string>, 8>{
        {{"functions", one.user                     ? "none"
                       : bbob::is_mixture(one.bbob) ? std::string(bbob::kMixtureKey)
                                                    : describe_numbers(one.bbob.functions)},
         {"optimum", one.bbob.moved ? "anywhere" : "standard"},
         {"instances", describe_numbers(one.bbob.instances)},
         {"dimension", dimensions_text(all)},
         {"budget", budget_text(all)},
         {"runs", std::to_string(one.runs)},
         {"batch", std::to_string(one.batch)},
         {"measure", cma_measure(one.measure).key}}};
  };
  if (problems_in(stored).empty()) return ChangedKey{"runner"};
  const auto old_keys = keys_of(stored);
  for (int i = 0; const auto& [key, value] : keys_of(now)) {
    if (const std::string& old = old_keys[i++].second; old != value)
      return ChangedKey{key, old, value};
  }
  const Problem& before = cma_problems(stored).front();
  const Problem& problem = cma_problems(now).front();
  if (before.targets != problem.targets) return ChangedKey{"targets"};
  const std::string key(before.user && problem.user ? changed_key(*before.user, *problem.user)
                                                    : "");
  return key.empty() ? std::nullopt : std::optional(ChangedKey{key});
}

std::string size_text_of(std::span<const Problem> problems) {
  return fmt::format("dimension{} {}, budget {}", problems.size() > 1 ? "s" : "",
                     dimensions_text(problems), budget_text(problems));
}

const Problem& cma_problem(const CaseSet& cases) {
  const std::span<const Problem> problems = cma_problems(cases);
  if (problems.size() == 1) return problems.front();
  throw InputError(
      fmt::format("problem {} has cases in the dimensions {}; allowed here: one dimension",
                  in_quotes(cases.name), dimensions_text(problems)));
}

std::span<const Problem> cma_problems(const CaseSet& cases) {
  if (const std::span<const Problem> problems = problems_in(cases); !problems.empty())
    return problems;
  throw InputError(
      fmt::format("problem {} has a runner; allowed here: BBOB functions, a command or a library",
                  in_quotes(cases.name)));
}

std::string_view changed_key(const UserObjective& a, const UserObjective& b) {
  if (a.source.words != b.source.words) return "command or library";
  if (a.source.kind != b.source.kind) return "per_point";
  if (!a.source.patience.results_suit(b.source.patience)) return "failures or timeout";
  if (a.instances != b.instances) return "instances or test_instances";
  if (a.box.variables != b.box.variables) return "lower, upper or variables";
  if (a.box.start != b.box.start) return "start";
  if (a.box.step != b.box.step) return "step";
  if (a.maximize != b.maximize) return "maximize";
  return a.offsets != b.offsets ? "optimum or targets" : "";
}

}  // namespace cmatune
