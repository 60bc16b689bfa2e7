#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/report/figures.hpp"

namespace cmatune {
namespace {

using Curve = std::vector<double>;
using Curves = std::vector<Curve>;

constexpr std::size_t kMostFaintCurves = 50;

struct CurveKind {
  Curves TunerFindings::*curves;
  std::string title;
  /// Where within its part of the runs a value stands: 1 is the end.
  double offset;
};

/// At each point, over the repetitions that have a value there, unless they are just the few that
/// an unfinished job has taken furthest.
Curve median_curve(const Curves& curves) {
  Curve result(curves.empty() ? 0 : curves[0].size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < result.size(); ++i) {
    std::vector<double> values;
    for (const Curve& curve : curves) {
      if (!std::isnan(curve[i])) values.push_back(curve[i]);
    }
    if (values.size() >= 10 || 2 * values.size() >= curves.size())
      result[i] = median(std::move(values));
  }
  return result;
}

std::span<const Curve> faint_curves(const Curves& curves) {
  return std::span(curves).first(curves.size() > 1 ? std::min(curves.size(), kMostFaintCurves) : 0);
}

/// The first steep rise may be cut off, since it would squeeze all that follows.
plot::Extent curve_extent(const ProblemFindings& problem, const CurveKind& kind) {
  plot::Extent shown;
  plot::Extent all;
  for (const TunerFindings& tuner : problem.tuners) {
    const Curve middle = median_curve(tuner.*kind.curves);
    shown.add(std::span(middle).subspan(middle.size() / 60));
    all.add(middle);
    for (const Curve& curve : faint_curves(tuner.*kind.curves)) all.add(curve);
  }
  if (shown.low > shown.high) return all;
  shown.add(all.high);
  return shown;
}

std::optional<plot::Panel> curves_panel(const ProblemFindings& problem, const CurveKind& kind) {
  plot::Extent extent = curve_extent(problem, kind);
  if (extent.low > extent.high) return {};
  const std::optional<double> untuned = default_score(problem);
  if (untuned) extent.add(*untuned);
  plot::Panel panel({.title = problem.entry->name,
                     .x = plot::count_scale(problem.most_runs, "inner runs spent"),
                     .y = linear_scale(extent, kind.title),
                     .plot_height = 250,
                     .left_margin = 66});
  const auto points_of = [&](const Curve& curve) {
    std::vector<plot::Point> points;
    for (const double score : curve) {
      points.push_back({(points.size() + kind.offset) / curve.size() * problem.most_runs, score});
    }
    return points;
  };
  for (const TunerFindings& tuner : problem.tuners) {
    const std::span<const Curve> faint = faint_curves(tuner.*kind.curves);
    const plot::Pen pen{.colour = tuner_pen(tuner).colour,
                        .width = 0.7,
                        .opacity = 0.9 / std::sqrt(std::max<double>(
                                             faint.size() * problem.tuners.size() / 3.0, 9))};
    for (const Curve& curve : faint) panel.line(points_of(curve), pen);
  }
  if (untuned) panel.horizontal(*untuned, plot::kLevelPen);
  for (const TunerFindings& tuner : problem.tuners) {
    const std::vector<plot::Point> points = points_of(median_curve(tuner.*kind.curves));
    panel.line(points, {.colour = plot::kWhite, .width = 4, .opacity = 0.6});
    panel.line(points, tuner_pen(tuner));
    panel.mark_curve(points, tuner_pen(tuner), tuner.position);
  }
  return panel;
}

}  // namespace

std::vector<plot::Figure> progress_figures(Findings problems) {
  std::vector<plot::LegendEntry> legend = tuner_legend(problems, plot::LegendEntry::Sample::line);
  if (std::ranges::any_of(problems,
                          [](const auto& one) { return default_score(one).has_value(); })) {
    legend.push_back({"default settings", plot::kLevelPen});
  }
  const std::string lines =
      problems[0].single
          ? ""
          : fmt::format(
                " Bold lines are medians over the repetitions that have come that far; "
                "faint ones are single repetitions, {} per tuner at most.",
                kMostFaintCurves);
  const std::string measure = common_measure(problems);
  std::string caption = fmt::format(
      "The highest {0} seen so far. It includes luck, so it tends to lie above the validated "
      "{0}.{1}",
      measure, lines);
  for (std::size_t i = 0; i < problems[0].tuners.size(); ++i) {
    const auto races = [&](const ProblemFindings& one) { return one.tuners[i].races; };
    if (std::ranges::none_of(problems, races)) continue;
    caption += fmt::format(
        " The tuner {} gives each candidate only a few runs, so its consecutive candidates are "
        "pooled until they have as many as a whole one. That tends to understate its best.",
        problems[0].tuners[i].name);
  }
  std::vector<plot::Figure> figures;
  add_figure(
      figures, {"progress", "Best observed " + measure, caption}, problems,
      [](const auto& one) {
        return curves_panel(one,
                            {&TunerFindings::best_curves, "best observed " + one.measure.name, 1});
      },
      legend);
  add_figure(
      figures,
      {"mean-progress", "Mean " + measure + " of the runs made",
       "How good the settings were that each tuner was trying at the time. Luck does not raise "
       "it, but exploring lowers it." +
           lines},
      problems,
      [](const auto& one) {
        return curves_panel(one, {&TunerFindings::mean_curves, "mean " + one.measure.name, 0.5});
      },
      legend);
  return figures;
}

}  // namespace cmatune
