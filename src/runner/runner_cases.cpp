#include "runner/runner_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "runner/runner_scorer.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

/// Takes every run to last as long as a few of the pilot's.
class RunnerRehearsal final : public Rehearsal {
 public:
  RunnerRehearsal(const RunnerCases& cases, Stream stream, double seconds) {
    const std::unique_ptr<Scorer> scorer = cases.make_scorer();
    double begun = clock_seconds();
    scorer->try_out(stream, [] {});
    if (cases.problem.program.keep_alive) {
      // The trial has ended its process, and the start of the next must not count as a run.
      begun = clock_seconds();
      scorer->pilot(cases.count() - 1, 0, stream, [] {});
    }
    const double started = clock_seconds();
    pilot_seconds = started - begun;
    double calls = 0;
    const double end = (cases.problem.program.keep_alive ? started : begun) + seconds;
    for (int run = 0; run < 100 && clock_seconds() < end; ++run) {
      const int case_index = cases.count() - 1 - run % cases.count();
      scorer->pilot(case_index, run, stream, [] {});
      calls += cases.pilot_steps(case_index).front().evaluations;
      pilot_seconds = (clock_seconds() - started) / calls;
    }
    // One process serves all instances, and is started anew for each step of a job.
    if (cases.problem.program.keep_alive)
      start_seconds = 2 * std::max(0.0, started - begun - pilot_seconds) / cases.count();
  }

  Played play(const Configuration& /*configuration*/, int /*runs*/) override {
    return {
        .score = {random_.uniform()}, .seconds = pilot_seconds, .trace_bytes = 2 * sizeof(double)};
  }

 private:
  Random random_{Stream(0)};
};

/// Of all that gives a stored configuration its meaning.
std::optional<ChangedKey> changed_declaration(const RunnerParameters& before,
                                              const RunnerParameters& now) {
  if (before.schema.names() != now.schema.names())
    return ChangedKey{"the list of parameters, or its order,"};
  for (const Parameter& is : now.schema.parameters) {
    const Parameter& was = before.schema.parameters[is.index];
    const bool is_same = was.kind == is.kind && was.choices == is.choices &&
                         was.ordered == is.ordered && was.default_value == is.default_value &&
                         before.switches[is.index] == now.switches[is.index];
    if (!is_same) return ChangedKey{"space." + is.name};
  }
  return {};
}

}  // namespace

RunnerCases::RunnerCases(RunnerProblem given) : problem(std::move(given)) {
  name = problem.name;
  for (const RunnerInstance& instance : problem.instances) instances.push_back(instance.number);
  runs = problem.runs;
  most_earned = std::int64_t{1} << 40;
  runs_users_code = true;
  allows_copies = false;
  witness_size = 1 + static_cast<int>(problem.parameters->schema.parameters.size());
  awaits_pilot = problem.scales.empty();
  objective_text = "Minimising the cost of " + shell_line(problem.program.words);
  size_text = counted(count(), "instance");
}

std::unique_ptr<Scorer> RunnerCases::make_scorer() const { return make_runner_scorer(*this); }

std::unique_ptr<Rehearsal> RunnerCases::rehearse(Stream stream, double seconds,
                                                 std::int64_t /*candidates*/) const {
  return std::make_unique<RunnerRehearsal>(*this, stream, seconds);
}

// A witness is run twice, and again at every resume, so only one instance has any.
std::vector<PilotStep> RunnerCases::pilot_steps(int case_index) const {
  const int witnesses = case_index == 0 && !problem.is_held_out ? 1 : 0;
  std::vector<PilotStep> steps(kRunnerPilotRuns);
  for (int run = 0; run < kRunnerPilotRuns; ++run) steps[run] = {run, 1.0 + witnesses, witnesses};
  return steps;
}

SharedCases RunnerCases::with_pilot(const PilotRunsByCase& pilot) const {
  std::vector<std::vector<double>> costs;
  for (const std::vector<const PilotRun*>& own : pilot) {
    if (own.size() != kRunnerPilotRuns) return nullptr;
    std::vector<double>& finite = costs.emplace_back();
    for (const PilotRun* run : own) {
      if (std::isfinite(run->best)) finite.push_back(run->best);
    }
    std::ranges::sort(finite);
  }
  if (std::ranges::all_of(costs, &std::vector<double>::empty)) return nullptr;
  RunnerProblem piloted = problem;
  piloted.scales = scales_from(costs, problem.axis);
  return std::make_shared<RunnerCases>(std::move(piloted));
}

std::string RunnerCases::no_value_text(int /*case_index*/) const {
  return fmt::format(
      "the runner of problem {} gave no finite cost on any {}instance, in {} runs each; check it, "
      "and give each parameter a default that works",
      in_quotes(name), problem.is_held_out ? "held-out " : "", kRunnerPilotRuns);
}

std::optional<ChangedKey> RunnerCases::change_since(const CaseSet& stored) const {
  const auto* same_kind = dynamic_cast<const RunnerCases*>(&stored);
  if (same_kind == nullptr || same_kind->problem.program.words != problem.program.words)
    return ChangedKey{"runner"};
  const RunnerProblem& before = same_kind->problem;
  if (before.instances != problem.instances) return ChangedKey{"instances or test_instances"};
  if (before.runs != runs)
    return ChangedKey{"runs", std::to_string(before.runs), std::to_string(runs)};
  if (before.axis != problem.axis) return ChangedKey{"cost_scale"};
  if (!before.program.patience.results_suit(problem.program.patience))
    return ChangedKey{"failures or timeout"};
  return changed_declaration(*before.parameters, *problem.parameters);
}

}  // namespace cmatune
