#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "analysis/ablation.hpp"
#include "analysis/importance.hpp"
#include "analysis/wording.hpp"
#include "base/units.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "input/limits.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

/// A star marks a difference whose interval leaves out zero.
std::string difference_text(double printed, const Interval& interval) {
  return fmt::format("{:+.4f} ± {:.4f} {}", printed, interval.high - interval.mean,
                     interval.low > 0 || interval.high < 0 ? '*' : ' ');
}

std::string ablation_text(const Ablation& ablation, std::string_view measure) {
  if (ablation.steps.empty()) return "  The tuned settings are the default ones.\n";
  std::size_t names = 17;
  std::size_t values = 10;
  for (const AblationStep& step : ablation.steps) {
    names = std::max(names, step.parameter->name.size());
    values = std::max(values, short_value(*step.parameter, step.value).size());
  }
  const auto score_text = [](const Interval& score) {
    return fmt::format("{:.4f} ± {:.4f}", as_printed(score.mean), score.high - score.mean);
  };
  std::string text = fmt::format(
      "  From the default to the tuned settings, the best change first ({} fresh runs each)\n"
      "    {:<{}} {:<{}}  {:<15}  {:<18}  {}\n    {:<{}}  {}\n",
      ablation.runs, "parameter", names, "value", values, measure, "gain of this step",
      "loss if undone alone", "(default settings)", names + 1 + values,
      score_text(ablation.default_score));
  double before = ablation.default_score.mean;
  for (const AblationStep& step : ablation.steps) {
    const double gain = printed_difference(step.score.mean, std::exchange(before, step.score.mean));
    text +=
        fmt::format("    {:<{}} {:<{}}  {}  {}  {}", step.parameter->name, names,
                    short_value(*step.parameter, step.value), values, score_text(step.score),
                    difference_text(gain, step.gain), difference_text(step.loss.mean, step.loss));
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text + "    ± is a 95% interval; * marks one that leaves out zero.\n";
}

std::string importance_text(const std::optional<Importance>& importance, std::string_view measure) {
  if (!importance)
    return "  Too few candidates, or too alike, to tell what matters in the space.\n";
  std::size_t names = 17;
  for (const ParameterShare& share : importance->shares)
    names = std::max(names, share.parameter->name.size());
  std::string text = fmt::format(
      "  Share of the {}'s variance over the space (a model of {} candidates, R² {:.2f})\n"
      "    {:<{}} {:>6}  {}\n",
      measure, importance->candidates, importance->fit, "parameter", names, "alone",
      "with interactions");
  for (const auto& [parameter, alone, total] : importance->shares) {
    text += fmt::format("    {:<{}} {:>5.1f}%  {:>5.1f}%\n", parameter->name, names, 100 * alone,
                        100 * total);
  }
  return text;
}

void announce_long_work(const Summary& summary, std::int64_t runs, int workers) {
  constexpr double kLongSeconds = 5;
  const double seconds = expected_core_seconds(summary, runs) / workers;
  if (seconds < kLongSeconds) return;
  fmt::print(stderr, "{}: making up to {} runs, which takes about {}; --scores sets how many\n",
             summary.id.problem, runs, duration_text(seconds));
}

ExitStatus run_explain(const Arguments& arguments, Pool& pool) {
  const int scores = static_cast<int>(arguments.integer("--scores", 2, kMostValidations));
  StoredStudy study = study_of(arguments);
  const Experiment& experiment = study.experiment();
  const char* separator = "";
  for (const auto& [entry, summaries] : study.select(selection_of(arguments))) {
    std::string text = std::exchange(separator, "\n") + entry->name;
    const Summary* const best = best_of(summaries);
    if (best == nullptr) {
      fmt::print("{}: no generation has ended yet\n", text);
      continue;
    }
    // First what is stored, so that damage shows before any run is made.
    const std::optional<Importance> importance = importance_of(study, summaries);
    text += fmt::format(": settings tuned {}by {}\n", best->complete ? "" : "so far ",
                        origin_text(experiment, *best));
    const std::string measure = experiment.target->measure_of(*entry->own).name;
    const std::int64_t runs = ablation_runs(experiment, *best, scores);
    if (may_run(arguments, *entry)) {
      announce_long_work(*best, runs, pool.workers());
      text += ablation_text(ablate(study, *best, scores, pool), measure);
    } else {
      text += fmt::format(
          "  The path from the default to the tuned settings needs --run-objective: it takes up\n"
          "  to {} runs of the code that the file names, or about {} on one core.\n",
          runs, duration_text(expected_core_seconds(*best, runs)));
    }
    fmt::print("{}\n{}", text, importance_text(importance, measure));
    std::fflush(stdout);
  }
  return ExitStatus::done;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "Tells which of the tuned settings matter",
          .example = "cmatune explain f20.h5",
          .options = with_analysis_options(
              {{"--scores", "N", "Each figure is the mean of this many scores of a candidate",
                false, std::to_string(kAblationScores)}}),
          .run_on_pool = run_explain,
          .make_worker = make_worker_from};
}

}  // namespace cmatune
