#include "analysis/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cmatune {
namespace {

constexpr double kPrintedSteps = 1e4;

}  // namespace

double as_printed(double score) { return std::round(score * kPrintedSteps) / kPrintedSteps; }

double printed_difference(double a, double b) { return as_printed(a) - as_printed(b); }

PrintedGain printed_gain(std::span<const double> tuned, std::span<const double> rival) {
  const Interval exact = difference_interval(tuned, rival);
  const double gain = printed_difference(mean(tuned), mean(rival));
  // Rounding must not take the gain out of its interval. Ends that are NaN stay so.
  return {as_printed(mean(tuned)),
          as_printed(mean(rival)),
          {gain, std::min(exact.low, gain), std::max(exact.high, gain)}};
}

std::string evaluations_text(const FreshScores& scores, const CaseSet& cases) {
  const std::optional<EvaluationRatio> found = evaluations_over_rival(scores, cases);
  if (!found) return {};
  const Contender rival = rival_in(scores);
  return fmt::format(
      "Against {0}: the same targets in {1:.{2}f} times the evaluations. By the end of the budget, "
      "tuned runs hit {3:.0f}% of the targets, and {0} runs {4:.0f}%.",
      name_of(rival), found->ratio, found->ratio < 0.1 ? 3 : 2, 100 * scores.ecdfs.tuned.back(),
      100 * scores_of(scores.ecdfs, rival).back());
}

std::string interval_text(const Interval& gain) {
  return std::isnan(gain.low) ? "" : fmt::format("{:+.4f} to {:+.4f}", gain.low, gain.high);
}

std::vector<std::string> remarks_on(const Evidence& evidence, const Target& target,
                                    const CaseSet& cases) {
  if (evidence.own.tuned.empty()) return {};
  Advice advice = advice_from(evidence, target);
  if (advice.lost_to && evidence.automatic) {
    advice.note +=
        fmt::format(" Given these results, minimize uses the {} settings.", name_of(advice.choice));
  }
  std::vector<std::string> remarks{
      advice.note, cases.remark({.value = mean(evidence.own.tuned), .solved = evidence.own.solved},
                                mean(evidence.own.defaults))};
  if (const auto switches = advice.lost_to ? target.switches({}) : std::nullopt)
    remarks.push_back("Use the defaults: " + *switches);
  const auto costs_more = [](const FreshScores& scores) {
    return !scores.tuned_costs.empty() && mean(scores.tuned) > mean(scores.defaults) &&
           mean(scores.tuned_costs) > mean(scores.default_costs);
  };
  if (costs_more(evidence.own) || costs_more(evidence.held_out)) {
    remarks.emplace_back(
        "The tuned settings score higher than the defaults, but their mean cost is worse: they do "
        "much worse on some runs or instances. The results file has the cost of each run.");
  }
  std::erase(remarks, "");
  return remarks;
}

std::vector<const Parameter*> parameters_to_show(const Space& space,
                                                 const Configuration& configuration) {
  const std::vector<const Parameter*> tuned = tuned_parameters(space);
  std::vector<const Parameter*> shown;
  for (const SpaceEntry& entry : space.entries) {
    const Parameter& parameter = *entry.domain.parameter;
    const bool was_chosen =
        std::ranges::count(tuned, &parameter) > 0 && is_active(space, parameter, configuration);
    if (was_chosen || parameter.get(configuration) != parameter.default_value)
      shown.push_back(&parameter);
  }
  return shown;
}

std::string short_value(const Parameter& parameter, Value value, int digits) {
  if (value && parameter.kind == ParameterKind::real) return fmt::format("{:.{}g}", *value, digits);
  const std::string text = format_value(parameter, value);
  return text.empty() ? R"("")" : text;
}

std::string cost_text(std::span<const double> costs) { return fmt::format("{:.7g}", mean(costs)); }

std::string p_value_text(double p) {
  if (p >= 0.001) return fmt::format("{:.3f}", p);
  return p < 1e-99 ? "<1e-99" : fmt::format("{:.0e}", p);
}

}  // namespace cmatune
