#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "analysis/report/figures.hpp"
#include "analysis/wording.hpp"

namespace cmatune {
namespace {

constexpr plot::Pen kTunedPen{plot::kDarkBlue, 2.2};
constexpr plot::Pen kUntunedPen{plot::kGrey, 2, "5 4"};

double rows_height(std::size_t rows) { return std::max(18.0 * rows, 54.0); }

std::string change_label(const AblationStep& step) {
  return fmt::format("{} = {}", step.parameter->name, short_value(*step.parameter, step.value));
}

std::optional<plot::Panel> ecdf_panel(const ProblemFindings& findings) {
  if (!findings.ecdfs || findings.ecdfs->tuned.runs() == 0) return {};
  const CaseSet& problem = *findings.entry->own;
  const auto& [tuned, defaults] = *findings.ecdfs;
  plot::Panel panel(
      {.title = problem.name,
       .x = plot::log_scale({1, static_cast<double>(problem.budget)},
                            fmt::format("evaluations ({} {} runs)", tuned.runs(),
                                        findings.ecdfs_from_tuning ? "tuning" : "validation")),
       .y = plot::linear_scale({0, 1}, "share of targets hit"),
       .left_margin = 66});
  for (const auto& [ecdf, pen] :
       {std::pair(&defaults, kUntunedPen), std::pair(&tuned, kTunedPen)}) {
    std::vector<plot::Point> points;
    for (const double share : ecdf->shares())
      points.push_back({ecdf->evaluations()[points.size()], share});
    panel.line(points, pen);
  }
  return panel;
}

std::optional<plot::Panel> path_panel(const ProblemFindings& problem) {
  if (!problem.ablation) return {};
  std::vector<std::string> names{"default settings"};
  std::vector<Interval> path{problem.ablation->default_score};
  plot::Layout layout{.title = problem.entry->name};
  for (const AblationStep& step : problem.ablation->steps) {
    layout.notes.push_back(
        {static_cast<double>(names.size()), fmt::format("{:+.3f}", step.gain.mean)});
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
  layout.x = linear_scale(
      extent, fmt::format("{} ({} fresh runs each)", problem.measure, problem.ablation->runs));
  layout.y = plot::row_scale(names);
  layout.y.grid = true;
  layout.plot_height = rows_height(names.size());
  layout.left_margin = 180;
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
  plot::Layout layout{.title = problem.entry->name};
  plot::Extent extent{0, 0};
  for (const AblationStep& step : steps) {
    layout.notes.push_back(
        {static_cast<double>(names.size()), fmt::format("{:+.3f}", step.loss.mean)});
    names.push_back(change_label(step));
    extent.add(step.loss.low);
    extent.add(step.loss.high);
  }
  layout.x = linear_scale(extent, problem.measure + " lost without it");
  layout.y = plot::row_scale(names);
  layout.plot_height = rows_height(names.size());
  layout.left_margin = 180;
  plot::Panel panel(layout);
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
  plot::Layout layout{.title = problem.entry->name};
  for (const ParameterShare& share : shares) {
    layout.notes.push_back(
        {static_cast<double>(names.size()), fmt::format("{:.0f}%", 100 * share.total)});
    names.emplace_back(share.parameter->name);
  }
  layout.x =
      plot::linear_scale({0, 100 * shares[0].total},
                         fmt::format("% of the variance ({} candidates, R² {:.2f})",
                                     problem.importance->candidates, problem.importance->fit));
  layout.y = plot::row_scale(names);
  layout.plot_height = rows_height(names.size());
  plot::Panel panel(layout);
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
      "The share of all pairs of a run and a target that were hit within so many evaluations. On "
      "a linear axis, the area below a curve would be the AUC.";
  if (std::ranges::any_of(problems, &ProblemFindings::ecdfs_from_tuning)) {
    ecdf_caption +=
        " Tuning runs flatter the tuned settings, which were chosen for them, and show the "
        "defaults only if those were a candidate.";
  }
  std::vector<plot::Figure> figures;
  add_figure(figures, {"ecdf", "Targets hit over evaluations", ecdf_caption}, problems, ecdf_panel,
             {{{"tuned settings", kTunedPen}, {"default settings", kUntunedPen}}});
  add_figure(figures,
             {"ablation", "From the default to the tuned settings",
              "Each row adds the change that gains most, and keeps those above it. The order was "
              "chosen on some runs and measured on others. Bars are 95% intervals; each step's "
              "gain stands at the right."},
             problems, path_panel);
  add_figure(figures,
             {"losses", "What each tuned value is worth",
              "The " + problems[0].measure +
                  " that the tuned settings lose if that one value alone goes back to its "
                  "default, with its 95% interval."},
             problems, loss_panel);
  add_figure(
      figures,
      {"importance", "Importance over the whole space",
       "Each parameter's share in the variance of the " + problems[0].measure +
           " over uniformly drawn settings, "
           "from a random forest fitted to the candidates. R² is the forest's, on candidates "
           "that it did not see; if it is low, the shares are rough."},
      problems, importance_panel,
      {{{"alone", {plot::kDarkBlue}, Kind::area},
        {"through interactions", {plot::kLightBlue}, Kind::area}}});
  return figures;
}

}  // namespace cmatune
