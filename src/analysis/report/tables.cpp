#include "analysis/report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/wording.hpp"
#include "base/text.hpp"

namespace cmatune {
namespace {

using plot::escaped;

std::string interval_html(const Interval& gain) {
  if (std::isnan(gain.low)) return "no interval from one validation";
  return fmt::format("{:+.4f} to {:+.4f}", gain.low, gain.high);
}

std::string gain_html(std::string_view measure, std::string_view where, const Interval& gain) {
  return fmt::format("<p class='gain'><strong>{:+.4f}</strong> {} {}<br><span>{}{}</span></p>\n",
                     gain.mean, measure, where, std::isnan(gain.low) ? "" : "95% interval ",
                     interval_html(gain));
}

std::string scores_html(std::string_view measure, std::string_view where,
                        const FreshScores& scores) {
  if (scores.tuned.empty()) return "";
  const auto [tuned, rival, gain] = printed_gain(scores.tuned, scores.defaults);
  const std::string costs =
      scores.tuned_costs.empty()
          ? ""
          : fmt::format("<p>Mean cost <b>{}</b>, default {}.</p>\n", cost_text(scores.tuned_costs),
                        cost_text(scores.default_costs));
  return fmt::format("{}{}<p>Validated {} <b>{:.4f}</b>, default {:.4f}{}.</p>\n",
                     gain_html(measure, where, gain), costs, measure, tuned, rival,
                     scores.automatic.empty()
                         ? ""
                         : fmt::format(", auto {:.4f}", as_printed(mean(scores.automatic))));
}

std::string evidence_html(const Target& target, const ProblemFindings& findings) {
  const Evidence& evidence = findings.evidence;
  const std::optional<Comparison>& validation = findings.best->validation;
  if (!validation) {
    return "<p class='notice'>The best settings so far. They are not validated yet.</p>\n";
  }
  std::string html;
  if (shows_gain(evidence)) {
    html = scores_html(findings.measure, "over the default", evidence.own) +
           scores_html(findings.measure, "on held-out cases", evidence.held_out) +
           fmt::format("<p><b>{}</b></p>\n", verdict(evidence));
  } else {
    if (findings.ablation) {
      html = gain_html(findings.measure, "over the default, measured for this report",
                       findings.ablation->gain);
    }
    html += fmt::format(
        "<p>Validated {} <b>{:.4f}</b>. {}</p>\n", findings.measure, validation->tuned,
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

std::string tuner_cells(const TunerFindings& tuner, bool with_held_out) {
  std::vector<double> observed;
  for (const Summary* one : tuner.summaries) {
    if (one->complete && one->answer) observed.push_back(one->answer->observed);
  }
  std::string html = fmt::format("<td class='name'>{}</td><td>{}/{}</td>", tuner.name,
                                 observed.size(), tuner.summaries.size());
  if (tuner.validated.empty())
    return html + fmt::format("<td colspan='{}'></td>", with_held_out ? 6 : 5);
  const auto [tuned, rival, gain] = printed_gain(tuner.validated, tuner.defaults);
  html += fmt::format(
      "<td>{:.4f}</td><td><b>{:.4f}</b></td><td>{:.4f}</td><td>{:+.4f}</td><td>{}</td>",
      mean(observed), tuned, rival, gain.mean, std::isnan(gain.low) ? "–" : interval_html(gain));
  if (!with_held_out) return html;
  if (tuner.held_out.empty()) return html + "<td></td>";
  return html + fmt::format("<td>{:+.4f}</td>",
                            printed_gain(tuner.held_out, tuner.held_out_defaults).gain.mean);
}

}  // namespace

std::string answer_card(const Experiment& experiment, const ProblemFindings& findings) {
  const CaseSet& cases = *findings.entry->own;
  std::string html = fmt::format(
      "<article><h3>{}</h3>\n<p class='aside'>{}<br>{}, {} runs per "
      "candidate</p>\n",
      escaped(cases.name), escaped(cases.objective_text), capitalised(cases.size_text),
      cases.runs_per_candidate());
  const Summary* const best = findings.best;
  if (best == nullptr || !best->answer)
    return html + "<p>No generation has ended yet.</p></article>\n";
  html += evidence_html(*experiment.target, findings);
  html += settings_html(experiment.space, best->answer->configuration);
  if (const auto switches = experiment.target->switches(best->answer->configuration)) {
    html +=
        fmt::format("<p><code style='overflow-wrap:anywhere'>{}</code></p>\n", escaped(*switches));
  }
  return html +
         fmt::format(
             "<p class='aside'>By {}, from {} inner runs.<br>Observed {} {:.4f}.</p></article>\n",
             origin_text(experiment, *best), fmt::group_digits(best->inner_runs), findings.measure,
             best->answer->observed);
}

std::string tuners_html(Findings problems) {
  const bool with_held_out =
      std::ranges::any_of(problems, [](const auto& one) { return one.entry->held_out != nullptr; });
  std::string html = fmt::format(
      "<div class='scroll'><table><thead><tr><th class='name'>Problem</th><th "
      "class='name'>Tuner</th><th>Repetitions</th>"
      "<th>Observed</th><th>Validated</th><th>Default</th><th>Gain</th><th>95% interval</th>{}"
      "</tr></thead>\n",
      with_held_out ? "<th>Held-out gain</th>" : "");
  for (const ProblemFindings& problem : problems) {
    std::string heading = fmt::format("<th class='name' rowspan='{}'>{}</th>",
                                      problem.tuners.size(), escaped(problem.entry->name));
    html += "<tbody>";
    for (const TunerFindings& tuner : problem.tuners) {
      html += fmt::format("<tr>{}{}</tr>\n", std::exchange(heading, ""),
                          tuner_cells(tuner, with_held_out));
    }
    html += "</tbody>";
  }
  return html + fmt::format(
                    "</table></div>\n<p class='aside'>These are means, and the interval is "
                    "Welch's, over {}.</p>\n",
                    problems[0].single ? "the validations" : "the complete repetitions");
}

std::string omissions_html(const Experiment& experiment, Findings problems) {
  std::string html;
  for (const ProblemFindings& problem : problems) {
    if (problem.best == nullptr || (problem.ablation && !problem.ecdfs_from_tuning)) continue;
    const Summary& best = *problem.best;
    const std::int64_t runs =
        (problem.ablation ? 0 : ablation_runs(experiment, best, kAblationScores)) +
        (problem.ecdfs_from_tuning ? ecdf_runs(experiment, best) : 0);
    html += fmt::format(
        "<p class='notice'><b>{}</b>: {} left out, since {}. <code>report --run-objective</code> "
        "makes the {} runs that are needed, in about {:.3g} core minutes.</p>\n",
        escaped(best.id.problem),
        problem.ablation            ? "the ECDF of validation runs is"
        : problem.ecdfs_from_tuning ? "the ablation path and the ECDF of validation runs are"
                                    : "the ablation path is",
        !problem.entry->own->runs_users_code ? "it would take long"
                                             : "a report does not run your objective unasked",
        runs, expected_core_seconds(best, runs) / 60);
  }
  return html;
}

}  // namespace cmatune
