#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/figures.hpp"
#include "analysis/wording.hpp"
#include "base/text.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

void draw_box(plot::Panel& panel, const std::vector<double>& values, double row, plot::Pen pen) {
  // So few values are better seen than summarised.
  constexpr std::size_t kMostShown = 10;
  constexpr double kHalf = 0.3;
  const BoxPlot box = box_plot(values);
  panel.error_bar(box.low, box.high, row, {});
  panel.box({box.lower_quartile, row - kHalf}, {box.upper_quartile, row + kHalf}, plot::kWhite);
  panel.box({box.lower_quartile, row - kHalf}, {box.upper_quartile, row + kHalf}, pen.colour,
            "none", 0.3);
  panel.box({box.lower_quartile, row - kHalf}, {box.upper_quartile, row + kHalf}, "none",
            plot::kInk);
  std::vector<plot::Point> points;
  for (const double value : values.size() > kMostShown ? box.outliers : values) {
    points.push_back({value, row});
  }
  panel.markers(points, pen, 3);
  panel.line({{box.median, row - kHalf}, {box.median, row + kHalf}}, {.width = 2.4});
}

std::optional<plot::Panel> box_panel(const ProblemFindings& problem, CaseKind kind) {
  std::vector<std::string> names;
  std::vector<std::pair<std::vector<double>, plot::Pen>> rows;
  std::vector<double> untuned;
  plot::Extent extent;
  for (const TunerFindings* tuner : validated_tuners(problem, kind)) {
    const auto& [tuned, defaults] = tuner->on(kind);
    names.push_back(tuner->name);
    rows.emplace_back(tuned, tuner_pen(*tuner));
    extent.add(tuned);
    untuned.insert(untuned.end(), defaults.begin(), defaults.end());
  }
  if (rows.empty()) return {};
  // Far below the tuners, the defaults would squeeze their boxes flat.
  // Boxes that differ only beyond the printed digits deserve no such room.
  const bool with_default = rows.size() == 1 || extent.high - extent.low < 1e-3 ||
                            median(untuned) > 2 * extent.low - extent.high;
  if (with_default) extent.add(untuned);
  names.emplace_back("default settings");
  rows.emplace_back(std::move(untuned), plot::kLevelPen);
  plot::Layout layout{.title = problem.entry->name,
                      .x = linear_scale(extent, kind == CaseKind::tuning
                                                    ? "validated " + problem.measure.name
                                                    : problem.measure.name + " on held-out cases"),
                      .y = plot::row_scale(names),
                      .plot_height = std::max(32.0 * rows.size(), 120.0)};
  for (const auto& [values, pen] : rows) {
    layout.notes.push_back(
        {static_cast<double>(layout.notes.size()), fmt::format("{:.4f}", median(values))});
  }
  plot::Panel panel(layout);
  for (std::size_t i = 0; i < rows.size() - (with_default ? 0 : 1); ++i) {
    draw_box(panel, rows[i].first, i, rows[i].second);
  }
  if (!with_default) {
    panel.text({layout.x.start, rows.size() - 1.0}, "\u00a0← below this range",
               {.colour = plot::kGrey});
  }
  return panel;
}

std::optional<plot::Panel> p_value_panel(const ProblemFindings& problem, CaseKind kind) {
  const auto tuners = validated_tuners(problem, kind);
  if (tuners.size() < 2) return {};
  std::vector<std::string> broken;
  for (const TunerFindings* tuner : tuners) {
    std::string& name = broken.emplace_back(tuner->name);
    if (const auto dash = name.find('-'); dash != std::string::npos) name.insert(dash + 1, 1, '\n');
  }
  plot::Layout layout{.title = problem.entry->name,
                      .x = plot::column_scale(broken),
                      .y = plot::row_scale(broken),
                      .plot_height = std::max(34.0 * tuners.size(), 120.0)};
  layout.y.title = "is this tuner better …";
  layout.x.title = "… than this one?";
  plot::Panel panel(layout);
  for (int row = 0; row < std::ssize(tuners); ++row) {
    for (int column = 0; column < std::ssize(tuners); ++column) {
      if (row == column) continue;
      const double p =
          mann_whitney_greater(tuners[row]->on(kind).tuned, tuners[column]->on(kind).tuned);
      const bool significant = p < 0.05;
      panel.box({column - 0.5, row - 0.5}, {column + 0.5, row + 0.5},
                significant ? plot::kDarkBlue : plot::kFaint, plot::kWhite);
      panel.text({1.0 * column, 1.0 * row}, p_value_text(p),
                 {12, "middle", significant ? plot::kWhite : plot::kInk, significant});
    }
  }
  return panel;
}

std::optional<plot::Panel> optimism_panel(const ProblemFindings& problem) {
  std::vector<std::vector<plot::Point>> points(problem.tuners.size());
  plot::Extent extent;
  std::size_t count = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const Summary* summary : problem.tuners[i].summaries) {
      if (!summary->answer || !summary->validation) continue;
      const plot::Point point{summary->answer->observed, summary->validation->tuned};
      points[i].push_back(point);
      extent.add(point.x);
      extent.add(point.y);
      ++count;
    }
  }
  if (count == 0) return {};
  plot::Panel panel({.title = problem.entry->name,
                     .x = linear_scale(extent, "observed " + problem.measure.name),
                     .y = linear_scale(extent, "validated " + problem.measure.name),
                     .left_margin = 66});
  panel.line({{0, 0}, {1, 1}}, plot::kLevelPen);
  for (std::size_t i = 0; i < points.size(); ++i) {
    panel.markers(points[i], tuner_pen(problem.tuners[i]), count > 60 ? 3 : 4.5);
  }
  return panel;
}

std::optional<plot::Panel> time_panel(const ProblemFindings& problem) {
  std::vector<std::string> names;
  std::vector<std::pair<double, double>> bars;
  plot::Layout layout{.title = problem.entry->name};
  plot::Extent extent{0, 0};
  for (const TunerFindings* tuner : validated_tuners(problem, CaseKind::tuning)) {
    double scoring = 0;
    double model = 0;
    const double complete = std::ranges::count_if(tuner->summaries, &Summary::complete);
    for (const Summary* summary : tuner->summaries) {
      scoring += summary->complete ? summary->scoring_seconds / complete : 0;
      model += summary->complete ? summary->model_seconds / complete : 0;
    }
    const double total = scoring + model;
    layout.notes.push_back(
        {static_cast<double>(names.size()),
         total < 100 ? fmt::format("{:.3g} s", total) : fmt::format("{:.0f} s", total)});
    names.push_back(tuner->name);
    bars.emplace_back(scoring, total);
    extent.add(total);
  }
  if (bars.empty()) return {};
  layout.x = linear_scale(extent, "core seconds per repetition");
  layout.y = plot::row_scale(names);
  layout.plot_height = std::max(26.0 * bars.size(), 52.0);
  plot::Panel panel(layout);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    panel.box({0, i - 0.32}, {bars[i].first, i + 0.32}, plot::kLightBlue);
    panel.box({bars[i].first, i - 0.32}, {bars[i].second, i + 0.32}, plot::kDarkBlue);
  }
  return panel;
}

}  // namespace

std::vector<plot::Figure> comparison_figures(Findings problems) {
  using Kind = plot::LegendEntry::Sample;
  const std::string measure = common_measure(problems);
  const std::string values =
      problems[0].single
          ? "With one repetition, the values are its single validations: they compare the settings "
            "found, and say nothing of how a tuner would do next time."
          : "Each value is one complete repetition: the median of its validations.";
  const std::string boxes =
      " Boxes span the quartiles, whiskers reach up to 1.5 box lengths further, and the median "
      "stands at the right. ";
  std::vector<plot::Figure> figures;
  add_figure(
      figures,
      {"validated", "Validated " + measure, "The tuned settings on fresh runs." + boxes + values},
      problems, [](const auto& one) { return box_panel(one, CaseKind::tuning); });
  add_figure(figures,
             {"held-out", capitalised(measure) + " on held-out cases",
              "The tuned settings on cases that tuning never saw." + boxes + values},
             problems, [](const auto& one) { return box_panel(one, CaseKind::held_out); });
  for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
    const bool own = kind == CaseKind::tuning;
    add_figure(
        figures,
        {own ? "p-values" : "held-out-p-values",
         own ? "Is the row better than the column?" : "Is it better on held-out cases?",
         fmt::format("P-values of the one-sided Mann–Whitney U test on the {}, not corrected "
                     "for the number of comparisons. {}",
                     own ? "validated " + measure : measure + " on held-out cases", values)},
        problems, [&](const auto& one) { return p_value_panel(one, kind); },
        {{{"p < 0.05", {plot::kDarkBlue}, Kind::area}, {"p ≥ 0.05", {plot::kFaint}, Kind::area}}});
  }
  std::vector<plot::LegendEntry> legend = tuner_legend(problems, Kind::marker);
  legend.push_back({"no luck", plot::kLevelPen});
  add_figure(
      figures,
      {"optimism", "Observed against validated " + measure,
       "One point per repetition. Its distance below the diagonal is how much of the " + measure +
           " "
           "seen while tuning was luck."},
      problems, optimism_panel, legend);
  add_figure(figures,
             {"time", "Time per tuner",
              "The mean over complete repetitions, summed over all cores, without validation."},
             problems, time_panel,
             {{{"inner runs", {plot::kLightBlue}, Kind::area},
               {"the tuner's own work", {plot::kDarkBlue}, Kind::area}}});
  return figures;
}

}  // namespace cmatune
