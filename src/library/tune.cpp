#include "cmatune/tune.hpp"

#include <fmt/format.h>

#include "base/statistics.hpp"
#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "master/job.hpp"
#include "minimize/tuned_settings.hpp"
#include "study/verdict.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

/// The options go through the reader of experiments as a tree of fields, for its limits and
/// messages.
Experiment experiment_of(const TunedFunction& function, const std::vector<Variable>& variables,
                         const TuningOptions& options) {
  const Box box{variables, options.start, options.step};
  check_box(box);
  std::vector<Field> problem{Field::of("library", ""),
                             Field::of("lower", 0),
                             Field::of("upper", 0),
                             Field::of("dimension", variables.size()),
                             Field::of("budget", options.budget),
                             Field::of("instances", fmt::format("1-{}", options.instances)),
                             Field::of("runs", options.runs),
                             Field::of("batch", options.batch)};
  if (options.optimum) problem.push_back(Field::of("optimum", *options.optimum));
  Field targets{.path = "targets", .key = "targets", .kind = Field::Kind::array};
  for (const double target : options.targets)
    targets.children.push_back(Field::of("targets", target));
  if (!options.targets.empty()) problem.push_back(targets);
  Field root = parse_toml("[space]\n" + options.space, "TuningOptions::space");
  root.children.push_back(Field::table_of("problem", problem));
  std::vector<Field> tuning{Field::of("evaluations", options.evaluations),
                            Field::of("validations", options.validations),
                            Field::of("traces", "candidates")};
  if (!options.tuner.empty()) tuning.push_back(Field::of("tuners", options.tuner));
  root.children.push_back(Field::table_of("tuning", tuning));
  Experiment experiment = experiment_from(root, "TuningOptions");
  experiment.seed = options.seed;
  Problem own = cma_problem(*experiment.problems.front().own);
  own.user.value().source = {.kind = ObjectiveSource::Kind::callable, .callable = function};
  own.user.value().box = box;
  experiment.problems.front().own = std::make_shared<CmaCases>(std::move(own));
  return experiment;
}

/// Keeps what the result needs, of an only repetition.
struct MemoryLog final : Log {
  explicit MemoryLog(Experiment given) : current(std::move(given)) {}

  [[nodiscard]] const Experiment& experiment() const override { return current; }
  void set_pilot(const PilotResults& pilot) override { current = with_pilot(current, pilot.runs); }
  void add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                std::span<const Trace> /*traces*/) override {
    if (first.phase != Phase::validation || id.tuner.empty()) return;
    validation.resize(std::max<std::size_t>(validation.size(), first.index + rows.size()));
    std::ranges::copy(rows, validation.begin() + first.index);
  }
  void add_progress(const Summary& latest,
                    const std::optional<SearchDistribution>& /*distribution*/) override {
    summary = latest;
  }
  void add_confirmation(const Confirmation& latest) override { confirmation = latest; }

  Experiment current;
  std::vector<Row> validation;
  Summary summary;
  Confirmation confirmation;
};

}  // namespace

Settings load_tuned_settings(const std::filesystem::path& results, std::string_view problem,
                             std::string* note) {
  const TunedSettings found = tuned_settings_in(results, problem);
  if (note != nullptr) *note = found.note;
  return found.advises_auto ? auto_settings() : found.advised;
}

TuningResult tune(const TunedFunction& function, const std::vector<Variable>& variables,
                  const TuningOptions& options) {
  if (options.threads < 1 || options.threads > kMostThreads) {
    throw InputError(fmt::format("threads is {}; allowed: 1 to {}", options.threads, kMostThreads));
  }
  MemoryLog log(experiment_of(function, variables, options));
  const Experiment& experiment = log.experiment();
  Pool pool([&](std::string_view) { return make_worker(experiment); }, options.threads);
  JobWatcher silent;
  run_job(log, pool, silent);

  const Validation validation =
      validation_of(*experiment.target,
                    validation_trials(experiment, experiment.problems.front(), {}), log.validation);
  const Evidence evidence =
      evidence_of(experiment, log.summary, validation, &log.confirmation, false);
  const Advice advice = advice_from(evidence, *experiment.target);
  const Interval gain = difference_interval(evidence.own.tuned, evidence.own.defaults);
  const Interval over_auto = difference_interval(evidence.own.tuned, evidence.own.automatic);
  const auto evaluations = evaluations_over_rival(evidence.own, *experiment.problems.front().own);
  return {.settings = settings_of(advice.configuration),
          .observed_auc = log.summary.answer.value_or(Answer{}).observed,
          .validated_auc = mean(evidence.own.tuned),
          .default_auc = mean(evidence.own.defaults),
          .gain_low = gain.low,
          .gain_high = gain.high,
          .solved = evidence.own.solved,
          .tuned_settings = settings_of(evidence.configuration),
          .auto_auc = mean(evidence.own.automatic),
          .note = advice.note,
          .verdict = verdict(evidence),
          .evaluation_ratio = evaluations ? std::optional(evaluations->ratio) : std::nullopt,
          .auto_gain_low = over_auto.low,
          .auto_gain_high = over_auto.high};
}

}  // namespace cmatune
