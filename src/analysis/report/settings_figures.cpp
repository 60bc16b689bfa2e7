#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "analysis/report/figures.hpp"
#include "analysis/wording.hpp"
#include "base/text.hpp"

namespace cmatune {
namespace {

constexpr plot::Pen kTunedPen{plot::kDarkBlue, 2.2};
constexpr plot::Pen kAutoPen{"#d55e00", 1.6, "2 3"};
constexpr plot::Pen kUntunedPen{plot::kGrey, 2, "5 4"};

std::string tuned_title(const ProblemFindings& problem) {
  return fmt::format("{}, tuned by {}", problem.entry->name, problem.origin);
}

/// `notes` stand at the right of the rows.
plot::Layout noted_rows(std::string title, plot::Scale x, std::vector<std::string> names,
                        std::vector<plot::Tick> notes) {
  plot::Layout layout = plot::row_layout(std::move(title), std::move(x), std::move(names), 18);
  layout.notes = std::move(notes);
  return layout;
}

/// How the measure can be read off an ECDF.
std::string_view ecdf_meaning(const ProblemFindings& problem) {
  const Measure& measure = problem.measure;
  if (problem.entry->own->dimensions.size() > 1)
    return " Runs in several dimensions are pooled, and each ends at its own budget.";
  if (measure.key == "auc") return " On a linear axis, a curve's mean height would be the AUC.";
  if (measure.key == "log_auc") return " A curve's mean height is about the log AUC.";
  return measure.key == "final" ? " A curve's last height is about the final score." : "";
}

std::string change_label(const AblationStep& step) {
  return fmt::format("{} = {}", step.parameter->name, short_value(*step.parameter, step.value));
}

std::optional<plot::Panel> dimensions_panel(const ProblemFindings& problem) {
  const Evidence& evidence = problem.evidence;
  const std::vector<int> dimensions = dimensions_of(evidence);
  if (!shows_gain(evidence) || dimensions.empty()) return {};
  struct Mark {
    double x;
    Interval gain;
    plot::Pen pen;
  };
  std::vector<Mark> marks;
  plot::Extent extent{0, 0};
  for (const bool own : {true, false}) {
    for (const FreshDimensionScores& part : (own ? evidence.own : evidence.held_out).by_dimension) {
      const Interval gain = printed_gain(part).gain;
      const double column = std::ranges::find(dimensions, part.dimension) - dimensions.begin();
      marks.push_back({column + (own ? -0.08 : 0.08), gain, own ? kOwnCasesPen : kHeldOutPen});
      extent.add(std::vector{gain.low, gain.mean, gain.high});
    }
  }
  std::vector<std::string> names;
  names.reserve(dimensions.size());
  for (const int dimension : dimensions) names.push_back(std::to_string(dimension));
  plot::Layout layout{.title = tuned_title(problem),
                      .x = plot::column_scale(names),
                      .y = linear_scale(extent, "gain in " + problem.measure.name),
                      .left_margin = 66};
  layout.x.title = "dimension";
  plot::Panel panel(layout);
  panel.horizontal(0, plot::kLevelPen);
  for (const auto& [x, gain, pen] : marks) {
    panel.upright_error_bar(x, gain.low, gain.high, {pen.colour, 1.3});
    panel.markers({{x, gain.mean}}, pen, 4);
  }
  return panel;
}

bool has_auto_ecdf(const ProblemFindings& findings) {
  return !findings.evidence.own.ecdfs.automatic.empty();
}

std::optional<plot::Panel> ecdf_panel(const ProblemFindings& findings) {
  if (!findings.ecdfs || findings.ecdfs->tuned.runs() == 0) return {};
  const CaseSet& problem = *findings.entry->own;
  const auto& [tuned, defaults] = *findings.ecdfs;
  plot::Panel panel({.title = tuned_title(findings),
                     .x = plot::log_scale(
                         {1, static_cast<double>(problem.budget)},
                         fmt::format("evaluations ({} {} runs{})", tuned.runs(),
                                     findings.ecdfs_from_tuning ? "tuning" : "fresh",
                                     problem.dimensions.size() > 1
                                         ? " in dimensions " + describe_numbers(problem.dimensions)
                                         : "")),
                     .y = plot::linear_scale({0, 1}, "share of targets hit"),
                     .left_margin = 66});
  const auto draw = [&](const Ecdf& grid, const std::vector<double>& shares, const plot::Pen& pen) {
    std::vector<plot::Point> points;
    for (std::size_t i = 0; i < std::min(shares.size(), grid.evaluations().size()); ++i)
      points.push_back({grid.evaluations()[i], shares[i]});
    panel.line(points, pen);
  };
  draw(defaults, defaults.shares(), kUntunedPen);
  if (has_auto_ecdf(findings))
    draw(Ecdf(problem, kStoredEcdfSteps), findings.evidence.own.ecdfs.automatic, kAutoPen);
  draw(tuned, tuned.shares(), kTunedPen);
  return panel;
}

std::optional<plot::Panel> path_panel(const ProblemFindings& problem) {
  if (!problem.ablation) return {};
  std::vector<std::string> names{"default settings"};
  std::vector<Interval> path{problem.ablation->default_score};
  std::vector<plot::Tick> notes;
  for (const AblationStep& step : problem.ablation->steps) {
    notes.push_back({static_cast<double>(names.size()), fmt::format("{:+.3f}", step.gain.mean)});
    names.push_back(change_label(step));
    path.push_back(step.score);
  }
  plot::Extent extent;
  std::vector<plot::Point> points;
  for (const Interval& score : path) {
    extent.add(score.low);
    extent.add(score.high);
    points.push_back({score.mean, static_cast<double>(points.size())});
  }
  plot::Layout layout =
      noted_rows(tuned_title(problem),
                 linear_scale(extent, fmt::format("{} ({} fresh runs each)", problem.measure.name,
                                                  problem.ablation->runs)),
                 names, notes);
  layout.y.grid = true;
  plot::Panel panel(layout);
  panel.line(points, {plot::kLightBlue, 2.5});
  for (std::size_t i = 0; i < path.size(); ++i) panel.error_bar(path[i].low, path[i].high, i, {});
  panel.markers(points, {plot::kDarkBlue});
  return panel;
}

std::optional<plot::Panel> loss_panel(const ProblemFindings& problem) {
  if (!problem.ablation || problem.ablation->steps.empty()) return {};
  std::vector<AblationStep> steps = problem.ablation->steps;
  std::ranges::stable_sort(steps, std::greater{}, [](const auto& step) { return step.loss.mean; });
  std::vector<std::string> names;
  std::vector<plot::Tick> notes;
  plot::Extent extent{0, 0};
  for (const AblationStep& step : steps) {
    notes.push_back({static_cast<double>(names.size()), fmt::format("{:+.3f}", step.loss.mean)});
    names.push_back(change_label(step));
    extent.add(step.loss.low);
    extent.add(step.loss.high);
  }
  plot::Panel panel(noted_rows(tuned_title(problem),
                               linear_scale(extent, problem.measure.name + " lost without it"),
                               names, notes));
  panel.vertical(0, {plot::kGrey});
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Interval& loss = steps[i].loss;
    panel.box({0, i - 0.34}, {loss.mean, i + 0.34}, plot::kLightBlue);
    panel.error_bar(loss.low, loss.high, i, {});
  }
  return panel;
}

std::optional<plot::Panel> importance_panel(const ProblemFindings& problem) {
  if (!problem.importance) return {};
  const std::vector<ParameterShare>& shares = problem.importance->shares;
  std::vector<std::string> names;
  std::vector<plot::Tick> notes;
  for (const ParameterShare& share : shares) {
    notes.push_back({static_cast<double>(names.size()), fmt::format("{:.0f}%", 100 * share.total)});
    names.emplace_back(share.parameter->name);
  }
  const std::string axis = fmt::format("% of the variance ({} candidates, R² {:.2f})",
                                       problem.importance->candidates, problem.importance->fit);
  plot::Panel panel(noted_rows(problem.entry->name,
                               plot::linear_scale({0, 100 * shares[0].total}, axis), names, notes));
  for (std::size_t i = 0; i < shares.size(); ++i) {
    panel.box({0, i - 0.34}, {100 * shares[i].total, i + 0.34}, plot::kLightBlue);
    panel.box({0, i - 0.34}, {100 * shares[i].alone, i + 0.34}, plot::kDarkBlue);
  }
  return panel;
}

}  // namespace

std::vector<plot::Figure> settings_figures(Findings problems) {
  using Kind = plot::LegendEntry::Sample;
  std::string ecdf_caption =
      "The share of all pairs of a run and a target that were hit within so many evaluations.";
  for (const ProblemFindings& problem : problems) {
    const std::string_view meaning = ecdf_meaning(problem);
    if (ecdf_caption.find(meaning) == std::string::npos) ecdf_caption += meaning;
  }
  if (std::ranges::any_of(problems, &ProblemFindings::ecdfs_from_tuning)) {
    ecdf_caption +=
        " Tuning runs flatter the tuned settings, which were chosen for them, and show the "
        "defaults only if those were a candidate.";
  }
  std::vector<plot::Figure> figures;
  add_figure(figures,
             {"dimensions", "The gain in each dimension",
              "The tuned settings against the better untuned ones, on runs that played no part in "
              "choosing them. Bars are 95% intervals."},
             problems, dimensions_panel,
             {{{"tuning cases", kOwnCasesPen, Kind::marker},
               {"held-out cases", kHeldOutPen, Kind::marker}}});
  std::vector<plot::LegendEntry> curves{{"tuned settings", kTunedPen},
                                        {"default settings", kUntunedPen}};
  if (std::ranges::any_of(problems, has_auto_ecdf)) curves.push_back({"auto settings", kAutoPen});
  add_figure(figures, {"ecdf", "Targets hit over evaluations", ecdf_caption}, problems, ecdf_panel,
             curves);
  add_figure(figures,
             {"ablation", "From the default to the tuned settings",
              "Each row adds the change that gains most, and keeps those above it. The order was "
              "chosen on some runs and measured on others. Bars are 95% intervals; each step's "
              "gain stands at the right."},
             problems, path_panel);
  add_figure(figures,
             {"losses", "What each tuned value is worth",
              "The " + common_measure(problems) +
                  " that the tuned settings lose if that one value alone goes back to its "
                  "default, with its 95% interval."},
             problems, loss_panel);
  add_figure(
      figures,
      {"importance", "Importance over the whole space",
       "Each parameter's share in the variance of the " + common_measure(problems) +
           " over uniformly drawn settings, "
           "from a random forest fitted to the candidates. R² is the forest's, on candidates "
           "that it did not see; if it is low, the shares are rough."},
      problems, importance_panel,
      {{{"alone", {plot::kDarkBlue}, Kind::area},
        {"through interactions", {plot::kLightBlue}, Kind::area}}});
  return figures;
}

}  // namespace cmatune
