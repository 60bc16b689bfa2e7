#include "cmatune/tune.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cma/box.hpp"
#include "experiment/experiment.hpp"
#include "parallel/pool.hpp"
#include "storage/tuned_settings.hpp"
#include "study/pilot.hpp"
#include "study/plan.hpp"
#include "study/study.hpp"
#include "study/study_worker.hpp"

namespace cmatune {
namespace {

/// The options go through the experiment file's reader, so that they have the same limits.
Experiment experiment_of(const TunedFunction& function, const std::vector<Variable>& variables,
                         const TuningOptions& options) {
  const Box box{variables, options.start, options.step};
  check_box(box);
  std::string aims;
  if (options.optimum) aims += fmt::format("optimum = {:.17e}\n", *options.optimum);
  if (!options.targets.empty())
    aims += fmt::format("targets = [{:.17e}]\n", fmt::join(options.targets, ", "));
  Experiment experiment = parse_experiment(
      fmt::format(
          "[space]\n{}\n"
          "[[problem]]\nlibrary = ''\nlower = 0\nupper = 0\ndimension = {}\nbudget = {}\n"
          "instances = '1-{}'\nruns = {}\n{}"
          "[tuning]\ntuners = {:?}\nevaluations = {}\nvalidations = {}\ntraces = 'candidates'\n",
          options.space, variables.size(), options.budget, options.instances, options.runs, aims,
          options.tuner, options.evaluations, options.validations),
      "TuningOptions");
  experiment.seed = options.seed;
  UserObjective& objective = experiment.problems.front().problem.user.value();
  objective.source = {.kind = ObjectiveSource::Kind::callable, .callable = function};
  objective.box = box;
  return experiment;
}

}  // namespace

Settings load_tuned_settings(const std::filesystem::path& results, std::string_view problem) {
  return tuned_settings_for(results, problem);
}

TuningResult tune(const TunedFunction& function, const std::vector<Variable>& variables,
                  const TuningOptions& options) {
  if (options.threads < 1 || options.threads > kMostThreads) {
    throw InputError(fmt::format("threads is {}; allowed: 1 to {}", options.threads, kMostThreads));
  }
  Experiment experiment = experiment_of(function, variables, options);
  Pool pool([&](std::string_view) { return make_study_worker(experiment); }, options.threads);
  try_objective(experiment, 0, pool, {}, [] { return true; });
  std::vector<PilotRun> pilot;
  run_pilot(experiment, pool, {}, pilot, [](const auto&, std::size_t) { return true; });
  apply_pilot(experiment, pilot);

  Log nothing_kept;
  Study study(experiment, planned_repetitions(experiment), nothing_kept, pool.workers());
  pool.run({}, study);
  const Answer answer = study.summaries().front().answer.value();
  const Comparison validation = study.summaries().front().validation.value();
  return {answer.settings,     answer.observed_auc,  validation.tuned_auc, validation.default_auc,
          validation.gain_low, validation.gain_high, validation.solved};
}

}  // namespace cmatune
