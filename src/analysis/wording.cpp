#include "analysis/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cmatune {
namespace {

constexpr double kPrintedSteps = 1e4;

/// BBOB's last target is the optimum. A user's may be far from it.
std::string targets_remark(const Evidence& evidence, const Problem& problem) {
  if (!problem.user || !has_goals(problem)) return "";
  const double auc = mean(evidence.own.tuned);
  if (auc == 0) return "No run hit a target, so there was nothing to tune on: give easier targets.";
  if (evidence.solved == 0) return "";
  const bool is_piloted = problem.user->needs_pilot();
  if (auc == 1 && mean(evidence.own.defaults) == 1) {
    return fmt::format("Every run hit all targets at once, so there was nothing to tune on: {}.",
                       is_piloted ? "the pilot never improved on a first value"
                                  : "give harder targets, or neither targets nor optimum");
  }
  const Goal goal = goal_of(problem, 0);
  return fmt::format(
      "{:.3g}% of the tuned runs passed the last target, which is {} on instance {}. {}",
      100 * evidence.solved, sign_of(problem) * (goal.offset + goal.targets.back()),
      instance_of(problem, 0),
      is_piloted ? "The pilot found nothing clearly better; if you know of a better value, give it "
                   "as optimum."
                 : "If better values matter to you, give harder targets.");
}

}  // namespace

double as_printed(double auc) { return std::round(auc * kPrintedSteps) / kPrintedSteps; }

double printed_difference(double a, double b) { return as_printed(a) - as_printed(b); }

PrintedGain printed_gain(std::span<const double> tuned, std::span<const double> rival) {
  const Interval exact = difference_interval(tuned, rival);
  const double gain = printed_difference(mean(tuned), mean(rival));
  // Rounding must not take the gain out of its interval. Ends that are NaN stay so.
  return {as_printed(mean(tuned)),
          as_printed(mean(rival)),
          {gain, std::min(exact.low, gain), std::max(exact.high, gain)}};
}

std::vector<std::string> remarks_on(const Evidence& evidence, const Problem& problem) {
  if (evidence.own.tuned.empty()) return {};
  Advice advice = advice_from(evidence);
  if (advice.lost_to) {
    advice.note +=
        fmt::format(" Given these results, minimize uses the {} settings.", name_of(advice.choice));
  }
  std::vector<std::string> remarks{advice.note, targets_remark(evidence, problem)};
  std::erase(remarks, "");
  return remarks;
}

std::vector<const Parameter*> parameters_to_show(const Space& space, const Settings& settings) {
  const std::vector<const Parameter*> tuned = tuned_parameters(space);
  std::vector<const Parameter*> shown;
  for (const Parameter& parameter : parameters()) {
    const bool was_chosen =
        std::ranges::count(tuned, &parameter) > 0 && is_active(space, parameter, settings);
    if (was_chosen || parameter.get(settings) != parameter.get({})) shown.push_back(&parameter);
  }
  return shown;
}

std::string short_value(const Parameter& parameter, Value value, int digits) {
  if (value && parameter.kind == ParameterKind::real) return fmt::format("{:.{}g}", *value, digits);
  return format_value(parameter, value);
}

std::string p_value_text(double p) {
  if (p >= 0.001) return fmt::format("{:.3f}", p);
  return p < 1e-99 ? "<1e-99" : fmt::format("{:.0e}", p);
}

}  // namespace cmatune
