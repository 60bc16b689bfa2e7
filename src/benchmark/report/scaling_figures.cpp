#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "benchmark/report/figures.hpp"
#include "benchmark/report/series.hpp"
#include "benchmark/runtimes/ert_table.hpp"
#include "benchmark/runtimes/restarts.hpp"
#include "benchmark/runtimes/shares.hpp"

namespace cmatune {
namespace {

/// Whole sections with the same objective and targets, one for each dimension.
using ByDimension = std::map<int, const Section*>;

std::vector<ByDimension> series_of(const Runtimes& runtimes) {
  std::vector<ByDimension> all;
  for (const Section& section : runtimes.sections) {
    if (std::ssize(section.functions) < section.planned_functions) continue;
    auto series = std::ranges::find_if(all, [&](const ByDimension& others) {
      const Section& first = *others.begin()->second;
      return first.objective == section.objective && first.target_values == section.target_values &&
             first.target_count == section.target_count && !others.contains(section.dimension);
    });
    if (series == all.end()) series = all.emplace(series);
    series->emplace(section.dimension, &section);
  }
  std::erase_if(all, [](const ByDimension& series) { return series.size() < 2; });
  return all;
}

class ScalingFigure {
 public:
  /// Of an optimiser in a section. NaN if it has no runs there; an infinite one breaks the line.
  using Quantity = std::function<double(const Section&, std::size_t)>;

  ScalingFigure(const Runtimes& runtimes, const ByDimension& series)
      : runtimes_(runtimes), series_(series) {}

  /// `layout` lacks its scales, but for the title of y and whether that is logarithmic.
  void add_panel(plot::Layout layout, const Quantity& quantity) {
    std::vector<double> dimensions;
    std::vector<std::vector<plot::Point>> curves(runtimes_.optimisers.size());
    plot::Extent extent;
    for (const auto& [dimension, section] : series_) {
      dimensions.push_back(dimension);
      for (std::size_t i = 0; i < curves.size(); ++i) {
        const double value = quantity(*section, i);
        if (std::isnan(value)) continue;
        curves[i].push_back({1.0 * dimension, std::isfinite(value) ? value : NAN});
        extent.add(value);
        if (std::isfinite(value)) drawn_.insert(i);
      }
    }
    if (!layout.y.log) extent.add(0);
    layout.x = plot::log_scale_at(dimensions, "Dimension");
    layout.y = (layout.y.log ? plot::decade_scale : plot::linear_scale)(extent, layout.y.title);
    plot::Panel& panel = panels_.emplace_back(std::move(layout));
    for (const std::size_t i : drawing_order(runtimes_)) {
      plot::Pen pen = optimiser_pen(runtimes_, i);
      panel.line(curves[i], pen);
      // Without a marker, a dimension between two gaps would not show.
      if (pen.marker == plot::Marker::none) pen = {pen.colour, 1, {}, plot::Marker::circle};
      panel.markers(curves[i], pen, 4);
    }
  }

  plot::Figure finish(std::string name, std::string title, std::string caption, int columns) && {
    return {std::move(name),
            std::move(title),
            std::move(caption),
            std::move(panels_),
            optimiser_legend(runtimes_, drawn_),
            columns};
  }

 private:
  const Runtimes& runtimes_;
  const ByDimension& series_;
  std::vector<plot::Panel> panels_;
  std::set<std::size_t> drawn_;
};

plot::Figure score_scaling(const Runtimes& runtimes, const ByDimension& series, std::string name) {
  ScalingFigure figure(runtimes, series);
  for (const auto& [title, score] : {std::pair("AUC", &PooledScores::auc),
                                     std::pair("Share of runs solved", &PooledScores::solved)}) {
    figure.add_panel({.title = title}, [member = score](const Section& section, std::size_t i) {
      const FunctionGroup all = all_functions(section);
      return all.is_covered_by(i) ? pooled_scores(section, all, i).*member : NAN;
    });
  }
  return std::move(figure).finish(std::move(name),
                                  series.begin()->second->objective + ": scores by dimension",
                                  "Within each dimension's budget; higher is better.", 2);
}

plot::Figure ert_scaling(const Runtimes& runtimes, const ByDimension& series, int target,
                         std::string name) {
  const Section& first = *series.begin()->second;
  ScalingFigure figure(runtimes, series);
  for (std::size_t f = 0; f < first.functions.size(); ++f) {
    figure.add_panel({.title = function_title(first.functions[f].function),
                      .y = {.title = "ERT / dimension", .log = true},
                      .width = 316,
                      .plot_height = 130,
                      .left_margin = 62},
                     [&](const Section& section, std::size_t i) {
                       const ObservedRuns& runs = section.functions[f].runs[i];
                       return runs.empty() ? NAN
                                           : expected_runtime(runs, target) / section.dimension;
                     });
  }
  return std::move(figure).finish(
      std::move(name),
      fmt::format("{}: expected runtime to the target {}", series.begin()->second->objective,
                  target_label(first, target)),
      "Lower is better, and a level line is a runtime that grows in proportion to the dimension. "
      "A point is missing where no run hit the target.",
      3);
}

}  // namespace

std::vector<plot::Figure> scaling_figures(const Runtimes& runtimes) {
  std::vector<plot::Figure> figures;
  for (int number = 0; const ByDimension& series : series_of(runtimes)) {
    const std::string name = fmt::format("scaling-{}", ++number);
    figures.push_back(score_scaling(runtimes, series, name));
    // Small budgets seldom reach the last target, so an easier one is shown too.
    const std::vector<int> targets = table_targets(*series.begin()->second);
    if (targets.size() > 2)
      figures.push_back(
          ert_scaling(runtimes, series, targets[(targets.size() - 1) / 3], name + "-easy"));
    figures.push_back(ert_scaling(runtimes, series, targets.back(), name + "-last"));
  }
  return figures;
}

}  // namespace cmatune
