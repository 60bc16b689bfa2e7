#include "minimize/report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/plot/pens.hpp"
#include "base/statistics.hpp"
#include "minimize/report/answer.hpp"

namespace cmatune {
namespace {

using Rows = std::vector<std::size_t>;
using Points = std::vector<plot::Point>;
using Sample = plot::LegendEntry::Sample;

constexpr std::size_t kMostDots = 400;
constexpr std::size_t kMostVariables = 24;
constexpr std::size_t kMostRestartLines = 30;

constexpr plot::Pen kBestPen{plot::kDarkBlue, 2.2};
constexpr plot::Pen kDotPen{.colour = "#7fb5dc", .marker = plot::Marker::circle};
constexpr plot::Pen kMedianPen{"#009e73", 1.8, "6 2"};
constexpr plot::Pen kAnswerPen{.colour = "#e69f00", .marker = plot::Marker::diamond};
constexpr plot::Pen kRestartPen{"#9aa5b1", 1, "2 3"};

/// The few rows that are drawn, however many there are.
struct DrawnRows {
  Rows dots;
  Rows improving;
  Rows restarts;  ///< None if there are too many to tell apart.
};

DrawnRows drawn_rows(const Record& record) {
  const EvaluationTable& table = record.table;
  DrawnRows rows;
  const std::size_t dots = std::min(table.size(), kMostDots);
  for (std::size_t i = 0; i < dots; ++i) rows.dots.push_back(i * table.size() / dots);
  // Of steps that are closer than a pixel on any axis, the last stands for all.
  std::int64_t next_step = 0;
  for (const std::size_t row : improving_rows(table, record.sign())) {
    if (table.numbers[row] < next_step) {
      rows.improving.back() = row;
    } else {
      rows.improving.push_back(row);
      next_step = table.numbers[row] + table.numbers[row] / 400;
    }
  }
  for (std::size_t row = 1; row < table.size(); ++row) {
    if (table.restarts[row] != table.restarts[row - 1]) rows.restarts.push_back(row);
  }
  if (rows.restarts.size() > kMostRestartLines) rows.restarts.clear();
  return rows;
}

/// Of `y(row)` over the number of the evaluation.
Points points_at(const EvaluationTable& table, const Rows& rows,
                 const std::function<double(std::size_t)>& y) {
  Points points;
  for (const std::size_t row : rows) points.push_back({1.0 * table.numbers[row], y(row)});
  return points;
}

void draw_steps(plot::Panel& panel, const EvaluationTable& table, Points steps) {
  if (steps.empty()) return;
  steps.push_back({1.0 * table.last_number(), steps.back().y});
  panel.steps(steps, kBestPen);
}

/// Calls `visit(first, end)` for up to `count` stretches of rows of about one length.
void for_stretches(std::size_t rows, std::size_t count, const auto& visit) {
  count = std::min(count, rows);
  for (std::size_t i = 0; i < count; ++i) visit(i * rows / count, (i + 1) * rows / count);
}

Points median_values(const EvaluationTable& table) {
  Points points;
  const std::size_t count = std::clamp<std::size_t>(table.size() / 12, 1, 60);
  for_stretches(table.size(), count, [&](std::size_t first, std::size_t end) {
    std::vector<double> values(table.values.begin() + first, table.values.begin() + end);
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    points.push_back(
        {1.0 * table.numbers[(first + end) / 2], values.empty() ? NAN : median(std::move(values))});
  });
  return points;
}

/// The figure's lines and marks, as values of the objective.
struct Course {
  Points dots;
  Points best;
  Points medians;  ///< Only with noise.
  plot::Point answer;
};

/// `height` turns a value into a place on the panel's axis.
void draw_course(plot::Panel& panel, const Record& record, const DrawnRows& rows, Course course,
                 const std::function<double(double)>& height) {
  for (Points* points : {&course.dots, &course.best, &course.medians}) {
    for (plot::Point& point : *points) point.y = std::isfinite(point.y) ? height(point.y) : NAN;
  }
  for (const std::size_t row : rows.restarts)
    panel.vertical(record.table.numbers[row], kRestartPen);
  panel.dots(course.dots, kDotPen.colour);
  draw_steps(panel, record.table, course.best);
  panel.line(course.medians, kMedianPen);
  panel.markers({{course.answer.x, height(course.answer.y)}}, kAnswerPen, 5);
}

plot::Scale evaluations_scale(const EvaluationTable& table) {
  return plot::count_scale(1.03 * table.last_number(), "evaluations");
}

/// The worst values are cut off, since a few of them would squeeze all others flat.
plot::Panel value_panel(const Record& record, const DrawnRows& rows, const Course& course) {
  const double sign = record.sign();
  std::vector<double> values{sign * course.answer.y};
  for (const plot::Point dot : course.dots) {
    if (std::isfinite(dot.y)) values.push_back(sign * dot.y);
  }
  std::ranges::sort(values);
  const double best = sign * course.best.back().y;
  const double early = sign * course.best[(course.best.size() + 8) / 10].y;
  const double typical = values[values.size() * 3 / 4];
  // Penalties may be most of the values, but they are soon left behind by the best.
  const bool is_penalty = early > best && typical - best > 1e3 * (early - best);
  const double worst = is_penalty ? early : std::max(early, typical);
  plot::Extent extent;
  extent.add(std::vector{sign * best, course.answer.y, sign * worst});
  plot::Panel panel({.title = "Value",
                     .x = evaluations_scale(record.table),
                     .y = plot::linear_scale(extent, record.maximize ? "value (higher is better)"
                                                                     : "value (lower is better)"),
                     .plot_height = 260});
  draw_course(panel, record, rows, course, [](double value) { return value; });
  return panel;
}

/// From the optimum or, if that is unknown or has been passed, from the best value, unless that
/// is a lucky one.
std::optional<plot::Panel> distance_panel(const Record& record, const DrawnRows& rows,
                                          const Course& course) {
  const double sign = record.sign();
  const double best = course.best.back().y;
  const bool from_optimum = record.optimum && sign * (best - *record.optimum) >= 0;
  if (!from_optimum && record.is_noisy()) return {};
  const double goal = from_optimum ? *record.optimum : best;
  plot::Extent extent;
  for (const Points* points : {&course.best, &course.medians}) {
    for (const plot::Point point : *points) {
      if (point.y != goal) extent.add(sign * (point.y - goal));
    }
  }
  if (extent.low > extent.high) return {};
  plot::Scale y = plot::decade_scale(extent, "distance, on a logarithmic axis");
  const double floor = y.start;
  plot::Panel panel({.title = fmt::format("Distance from {}",
                                          from_optimum ? "the optimum" : "the best value found"),
                     .x = evaluations_scale(record.table),
                     .y = std::move(y),
                     .plot_height = 260});
  draw_course(panel, record, rows, course,
              [&](double value) { return std::max(sign * (value - goal), floor); });
  return panel;
}

plot::LegendEntry dots_entry(const EvaluationTable& table) {
  return {table.size() > kMostDots ? fmt::format("{} evenly spaced evaluations", kMostDots)
                                   : "evaluations",
          kDotPen, Sample::marker};
}

plot::Figure convergence_figure(const Record& record, const DrawnRows& rows,
                                const BestPoint& answer) {
  const EvaluationTable& table = record.table;
  const auto value_in = [&](std::size_t row) { return table.values[row]; };
  const Course course{points_at(table, rows.dots, value_in),
                      points_at(table, rows.improving, value_in),
                      record.is_noisy() ? median_values(table) : Points(),
                      {1.0 * answer.found_at, answer.value}};
  plot::Figure figure{
      "convergence",
      "Convergence",
      "The worst values are cut off.",
      {value_panel(record, rows, course)},
      {{record.is_noisy() ? "best single value so far" : "best value so far", kBestPen},
       dots_entry(table),
       {"the answer", kAnswerPen, Sample::marker}}};
  if (auto panel = distance_panel(record, rows, course)) {
    figure.panels.push_back(std::move(*panel));
    figure.caption += " A distance of 0 lies on the lower edge.";
  }
  if (!rows.restarts.empty()) figure.legend.push_back({"restart", kRestartPen});
  if (record.is_noisy()) {
    figure.caption +=
        " The objective is noisy, so the best single value is a lucky one; the answer's value "
        "comes from further evaluations of its point.";
    figure.legend.push_back({"median of neighbouring values", kMedianPen});
  }
  return figure;
}

plot::Figure missing_values_figure(const EvaluationTable& table) {
  constexpr plot::Pen kFailedPen{"#d55e00"};
  constexpr plot::Pen kNotFinitePen{plot::kLightBlue};
  plot::Panel panel({.title = "Share of the evaluations",
                     .x = evaluations_scale(table),
                     .y = plot::linear_scale({0, 100}, "%"),
                     .plot_height = 140});
  const std::size_t count = std::clamp<std::size_t>(table.size() / 10, 1, 50);
  for_stretches(table.size(), count, [&](std::size_t first, std::size_t end) {
    double failed = 0;
    double missing = 0;
    for (std::size_t row = first; row < end; ++row) {
      failed += table.failed[row];
      missing += std::isfinite(table.values[row]) ? 0 : 1;
    }
    const double left = table.numbers[first] - 1;
    const double right = table.numbers[end - 1];
    const double percent = 100.0 / (end - first);
    panel.box({left, 0}, {right, percent * missing}, kNotFinitePen.colour);
    panel.box({left, 0}, {right, percent * failed}, kFailedPen.colour);
  });
  return {"missing-values",
          "Points without a finite value",
          "They ranked last, and counted towards the budget.",
          {panel},
          {{"the objective failed", kFailedPen, Sample::area},
           {"it answered NaN or infinity", kNotFinitePen, Sample::area}}};
}

plot::Figure variables_figure(const Record& record, const DrawnRows& rows) {
  const EvaluationTable& table = record.table;
  plot::Figure figure{.name = "variables",
                      .title = "Where the search looked",
                      .caption = "Each variable, over the evaluations.",
                      .legend = {dots_entry(table)},
                      .columns = 3};
  if (table.dimension > kMostVariables) {
    figure.caption = fmt::format("The first {} of {} variables, over the evaluations.",
                                 kMostVariables, table.dimension);
  }
  // With noise, the point of the best single value is of no interest.
  const Rows best_rows = record.is_noisy() ? Rows() : rows.improving;
  if (!best_rows.empty()) figure.legend.push_back({"best point so far", kBestPen});
  if (record.best) figure.legend.push_back({"the answer", kAnswerPen, Sample::marker});
  for (std::size_t i = 0; i < std::min(table.dimension, kMostVariables); ++i) {
    const auto variable_in = [&](std::size_t row) { return table.point(row)[i]; };
    const Points dots = points_at(table, rows.dots, variable_in);
    const Points best = points_at(table, best_rows, variable_in);
    plot::Extent extent;
    for (const Points* points : {&dots, &best}) {
      for (const plot::Point point : *points) extent.add(point.y);
    }
    if (record.best) extent.add(record.best->x[i]);
    plot::Panel& panel =
        figure.panels.emplace_back(plot::Layout{.title = fmt::format("Variable {}", i + 1),
                                                .x = evaluations_scale(table),
                                                .y = plot::linear_scale(extent, ""),
                                                .width = 320,
                                                .plot_height = 120,
                                                .left_margin = 50});
    panel.dots(dots, kDotPen.colour);
    draw_steps(panel, table, best);
    if (record.best)
      panel.markers({{1.0 * record.best->found_at, record.best->x[i]}}, kAnswerPen, 4.5);
  }
  return figure;
}

}  // namespace

std::vector<plot::Figure> record_figures(const Record& record) {
  if (record.table.size() == 0) return {};
  const DrawnRows rows = drawn_rows(record);
  std::vector<plot::Figure> figures;
  if (record.best && !rows.improving.empty())
    figures.push_back(convergence_figure(record, rows, *record.best));
  if (!std::ranges::all_of(record.table.values, [](double value) { return std::isfinite(value); }))
    figures.push_back(missing_values_figure(record.table));
  figures.push_back(variables_figure(record, rows));
  for (plot::Figure& figure : figures) {
    figure.caption = fmt::format("{}, in dimension {}. {}", record.objective,
                                 record.table.dimension, figure.caption);
  }
  return figures;
}

}  // namespace cmatune
