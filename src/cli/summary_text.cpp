#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.hpp"
#include "base/units.hpp"
#include "cli/summary.hpp"
#include "cli/tuner_tables.hpp"
#include "storage/advice.hpp"
#include "study/confirmation.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

std::string gain_text(const Interval& gain) {
  if (std::isnan(gain.low)) return fmt::format("{:+.4f}", gain.mean);
  return fmt::format("{:+.4f} (95% interval {:+.4f} to {:+.4f})", gain.mean, gain.low, gain.high);
}

std::string line_of(std::string_view label, std::string_view value, std::size_t width = 17) {
  return fmt::format("    {:<{}} {}\n", label, width, value);
}

/// Wide enough for "validated" and the measure's name.
std::size_t label_width(const Measure& measure) {
  return std::max<std::size_t>(17, 10 + measure.name.size());
}

std::string score_line(std::string_view kind, const Measure& measure, double score) {
  return line_of(fmt::format("{} {}", kind, measure.name), fmt::format("{:.4f}", score),
                 label_width(measure));
}

/// Indented, in lines that fit a terminal.
std::string paragraph(std::string_view text, int indent = 2) {
  constexpr std::size_t kWidth = 90;
  const std::size_t end = text.size() > kWidth ? text.rfind(' ', kWidth) : std::string_view::npos;
  const std::string line = fmt::format("{:{}}{}\n", "", indent, text.substr(0, end));
  return end == std::string_view::npos ? line : line + paragraph(text.substr(end + 1), indent);
}

std::string scores_text(std::string_view title, const FreshScores& scores, const Measure& measure,
                        const CaseSet* cases) {
  if (scores.tuned.empty()) return "";
  std::string text = fmt::format("  {}\n", title);
  if (!scores.tuned_costs.empty()) {
    text += line_of("validated cost", cost_text(scores.tuned_costs)) +
            line_of("default cost", cost_text(scores.default_costs));
  }
  text += score_line("validated", measure, as_printed(mean(scores.tuned))) +
          score_line("default", measure, as_printed(mean(scores.defaults)));
  const auto gain_line = [&](std::string_view label, const std::vector<double>& theirs) {
    return line_of(label, gain_text(printed_gain(scores.tuned, theirs).gain), label_width(measure));
  };
  if (scores.automatic.empty()) {
    text += gain_line("gain", scores.defaults);
  } else {
    text += score_line("auto", measure, as_printed(mean(scores.automatic))) +
            gain_line("gain over default", scores.defaults) +
            gain_line("gain over auto", scores.automatic);
  }
  const std::string evaluations = evaluations_text(scores, *cases);
  return evaluations.empty() ? text : text + paragraph(evaluations, 4);
}

std::string dimension_table(const Evidence& evidence) {
  std::string rows;
  for (const FreshScores* scores : {&evidence.own, &evidence.held_out}) {
    for (const FreshDimensionScores& part : scores->by_dimension) {
      const auto [tuned, rival, gain] = printed_gain(part);
      rows += fmt::format(
          "    {:<13} {:>9.4f} {:>8.4f} {:>7}  {}\n",
          fmt::format("{}{}", part.dimension, scores == &evidence.own ? "" : ", held out"), tuned,
          as_printed(mean(part.defaults)),
          part.automatic.empty() ? "" : fmt::format("{:.4f}", as_printed(mean(part.automatic))),
          gain_text(gain));
    }
  }
  if (rows.empty()) return rows;
  return fmt::format("  {:<15} {:>9} {:>8} {:>7}  gain over the better\n{}", "By dimension",
                     "validated", "default", "auto", rows);
}

std::string evidence_text(const Evidence& evidence, const Summary& best, const Target& target,
                          const TuningProblem& entry) {
  const CaseSet& cases = *entry.own;
  const Measure measure = target.measure_of(cases);
  std::string text;
  if (shows_gain(evidence)) {
    text = scores_text("On fresh runs", evidence.own, measure, &cases) +
           scores_text("On held-out cases", evidence.held_out, measure, entry.held_out.get()) +
           dimension_table(evidence) + paragraph(verdict(evidence));
  } else if (best.validation) {
    text = fmt::format("  When it was chosen\n{}{}{}",
                       score_line("validated", measure, best.validation->tuned),
                       paragraph(kUnconfirmed),
                       paragraph("So no gain is given here; cmatune explain measures it."));
  }
  for (const std::string& remark : remarks_on(evidence, target, cases)) text += paragraph(remark);
  return text;
}

std::string settings_text(const Space& space, const Configuration& configuration) {
  std::string text;
  const std::vector<const Parameter*> shown = parameters_to_show(space, configuration);
  std::size_t width = 17;
  for (const Parameter* parameter : shown) width = std::max(width, parameter->name.size());
  for (const Parameter* parameter : shown) {
    text +=
        line_of(parameter->name, short_value(*parameter, parameter->get(configuration), 6), width);
  }
  return text;
}

std::string problem_text(Results& results, int index) {
  const Experiment& experiment = results.experiment();
  const TuningProblem& entry = experiment.problems[index];
  const auto summaries = repetitions_of(experiment, index, results.overview().summaries);
  std::string text = fmt::format("{}: {}, {} per candidate\n", entry.name, entry.own->size_text,
                                 counted(entry.own->runs_per_candidate(), "run"));
  if (summaries.size() > 1) text += tuner_tables(results, entry, summaries);
  const Summary& best = best_repetition(summaries);
  if (!best.answer) return text + "  No generation has ended yet.\n";
  text +=
      fmt::format("  {} by {}{}, from {}\n",
                  !best.complete         ? "Best settings so far"
                  : summaries.size() > 1 ? "Best validated settings"
                                         : "Settings tuned",
                  best.id.tuner,
                  experiment.repetitions > 1 ? fmt::format(", repetition {}", best.id.number) : "",
                  counted(best.candidates, "candidate"));
  text += settings_text(experiment.space, best.answer->configuration);
  if (const auto switches = experiment.target->switches(best.answer->configuration))
    text += fmt::format("  As switches\n    {}\n", *switches);
  text += "  While tuning\n" +
          score_line("observed", measure_of(experiment, best.id), best.answer->observed);
  return text + evidence_text(evidence_in(results, best, summaries.size()), best,
                              *experiment.target, entry);
}

}  // namespace

std::string summary_text(Results& results) {
  std::string text;
  for (int i = 0; i < std::ssize(results.experiment().problems); ++i) {
    text += (i > 0 ? "\n" : "") + problem_text(results, i);
  }
  return text;
}

}  // namespace cmatune
