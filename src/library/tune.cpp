#include "cmatune/tune.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/statistics.hpp"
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

/// Keeps the AUCs of the validation of an only repetition.
struct ValidationLog final : Log {
  void add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                std::span<const Trace> /*traces*/) override {
    if (first.phase != Phase::validation || id.tuner.empty()) return;
    aucs.resize(std::max<std::size_t>(aucs.size(), first.index + rows.size()));
    for (const Row& row : rows) aucs[first.index++] = row.score.auc;
  }

  std::vector<double> aucs;
};

}  // namespace

Settings load_tuned_settings(const std::filesystem::path& results, std::string_view problem,
                             std::string* note) {
  const Advice advice = tuned_settings_for(results, problem);
  if (note != nullptr) *note = advice.note;
  return advice.settings;
}

TuningResult tune(const TunedFunction& function, const std::vector<Variable>& variables,
                  const TuningOptions& options) {
  if (options.threads < 1 || options.threads > kMostThreads) {
    throw InputError(fmt::format("threads is {}; allowed: 1 to {}", options.threads, kMostThreads));
  }
  Experiment experiment = experiment_of(function, variables, options);
  Pool pool([&](std::string_view) { return make_study_worker(experiment); }, options.threads);
  try_objective(experiment, 0, pool, {}, [] { return true; });
  PilotResults pilot;
  run_pilot(experiment, pool, {}, pilot);
  apply_pilot(experiment, pilot.runs);

  ValidationLog log;
  Study study(experiment, planned_repetitions(experiment), log, pool.workers());
  pool.run({}, study);
  const Summary summary = study.summaries().front();
  const Answer answer = summary.answer.value_or(Answer{});
  const Comparison validation = summary.validation.value_or(Comparison{});
  const Evidence evidence = evidence_of(summary, log.aucs, &study.confirmations().front(), false);
  const Advice advice = advice_from(evidence);
  return {.settings = advice.settings,
          .observed_auc = answer.observed_auc,
          .validated_auc = mean(evidence.own.tuned),
          .default_auc = mean(evidence.own.defaults),
          .gain_low = validation.gain_low,
          .gain_high = validation.gain_high,
          .solved = validation.solved,
          .tuned_settings = answer.settings,
          .auto_auc = mean(evidence.own.automatic),
          .note = advice.note};
}

}  // namespace cmatune
