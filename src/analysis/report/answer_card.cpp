#include "analysis/report/answer_card.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/page/table.hpp"
#include "analysis/plot/text.hpp"
#include "analysis/wording.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace cmatune {
namespace {

using plot::escaped;

std::string gain_html(std::string_view measure, std::string_view where, const Interval& gain) {
  return fmt::format(
      "<p class='gain'><strong>{:+.4f}</strong> {} {}<br><span>{}{}</span></p>\n", gain.mean,
      measure, where, std::isnan(gain.low) ? "" : "95% interval ",
      std::isnan(gain.low) ? "no interval from one validation" : interval_text(gain));
}

std::string scores_html(std::string_view measure, std::string_view where, const FreshScores& scores,
                        const SharedCases& cases) {
  if (scores.tuned.empty()) return "";
  const auto [tuned, rival, gain] = printed_gain(scores);
  const std::string over = fmt::format(
      "over {}{}", rival_in(scores) == Contender::automatic ? "auto" : "the default", where);
  const std::string evaluations = evaluations_text(scores, *cases);
  const std::string costs =
      scores.tuned_costs.empty()
          ? ""
          : fmt::format("<p>Mean cost <b>{}</b>, default {}.</p>\n", cost_text(scores.tuned_costs),
                        cost_text(scores.default_costs));
  return fmt::format(
      "{}{}<p>Validated {} <b>{:.4f}</b>, default {:.4f}{}.{}</p>\n",
      gain_html(measure, over, gain), costs, measure, tuned, as_printed(mean(scores.defaults)),
      scores.automatic.empty() ? ""
                               : fmt::format(", auto {:.4f}", as_printed(mean(scores.automatic))),
      evaluations.empty() ? "" : " " + evaluations);
}

std::string dimensions_html(const Evidence& evidence) {
  PageTable table{{{"Dimension", true}, {"Gain"}, {"95% interval"}}};
  for (const FreshScores* scores : {&evidence.own, &evidence.held_out}) {
    for (const FreshDimensionScores& part : scores->by_dimension) {
      const Interval gain = printed_gain(part).gain;
      table.add_row(
          {{fmt::format("{}{}", part.dimension, scores == &evidence.own ? "" : ", held out")},
           {fmt::format("{:+.4f}", gain.mean)},
           {interval_text(gain)}});
    }
  }
  return table.groups.empty() ? "" : html_of(table);
}

std::string evidence_html(const Target& target, const ProblemFindings& findings) {
  const Evidence& evidence = findings.evidence;
  const std::optional<Comparison>& validation = findings.best->validation;
  if (!validation) {
    return "<p class='notice'>The best settings so far. They are not validated yet.</p>\n";
  }
  std::string html;
  if (shows_gain(evidence)) {
    html = scores_html(findings.measure.name, "", evidence.own, findings.entry->own) +
           scores_html(findings.measure.name, " on held-out cases", evidence.held_out,
                       findings.entry->held_out) +
           dimensions_html(evidence) + fmt::format("<p><b>{}</b></p>\n", verdict(evidence));
  } else {
    if (findings.ablation) {
      html = gain_html(findings.measure.name, "over the default, measured for this report",
                       findings.ablation->gain);
    }
    html += fmt::format(
        "<p>Validated {} <b>{:.4f}</b>. {}</p>\n", findings.measure.name, validation->tuned,
        findings.ablation ? "That is the best of several, and partly luck." : kUnconfirmed);
  }
  for (const std::string& remark : remarks_on(evidence, target, *findings.entry->own)) {
    html += fmt::format("<p class='notice'>{}</p>\n", escaped(remark));
  }
  return html;
}

std::string settings_html(const Space& space, const Configuration& configuration) {
  std::string html = "<dl>";
  for (const Parameter* parameter : parameters_to_show(space, configuration)) {
    const Value value = parameter->get(configuration);
    html +=
        fmt::format("<div title='{}'><dt>{}</dt><dd{}>{}</dd></div>", escaped(parameter->meaning),
                    parameter->name, value == parameter->default_value ? "" : " class='changed'",
                    escaped(short_value(*parameter, value)));
  }
  return html + "</dl>\n";
}

/// Empty unless the held-out cases differ in more than their instances.
std::string held_out_html(const TuningProblem& entry) {
  if (!entry.held_out) return "";
  std::string text;
  for (const auto part : {&CaseSet::objective_text, &CaseSet::size_text}) {
    const std::string& other = (*entry.held_out).*part;
    if (other != (*entry.own).*part) text += (text.empty() ? "" : "; ") + other;
  }
  return text.empty() ? "" : "<br>Held out: " + escaped(text);
}

}  // namespace

std::string answer_card(const Experiment& experiment, const ProblemFindings& findings) {
  const CaseSet& cases = *findings.entry->own;
  std::string html = fmt::format(
      "<article><h3>{}</h3>\n<p class='aside'>{}<br>{}, {} per "
      "candidate{}</p>\n",
      escaped(cases.name), escaped(cases.objective_text), capitalised(cases.size_text),
      counted(cases.runs_per_candidate(), "run"), held_out_html(*findings.entry));
  const Summary* const best = findings.best;
  if (best == nullptr || !best->answer)
    return html + "<p>No generation has ended yet.</p></article>\n";
  html += evidence_html(*experiment.target, findings);
  html += settings_html(experiment.space, best->answer->configuration);
  if (const auto switches = experiment.target->switches(best->answer->configuration)) {
    html += fmt::format("<p><code>{}</code></p>\n", escaped(*switches));
  }
  return html +
         fmt::format(
             "<p class='aside'>By {}, from {} inner runs.<br>Observed {} {:.4f}.</p></article>\n",
             origin_text(experiment, *best), fmt::group_digits(best->inner_runs),
             findings.measure.name, best->answer->observed);
}

}  // namespace cmatune
