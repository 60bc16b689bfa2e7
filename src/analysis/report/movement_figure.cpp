#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/output.hpp"
#include "analysis/report/figures.hpp"
#include "analysis/wording.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

struct Shade {
  double from;  ///< The least share of the runs.
  const char* label;
  const char* colour;
};

/// One hue, from light to dark, so that it reads in grey too.
constexpr std::array<Shade, 5> kShades{{{1e-9, "under 10%", "#e6f0f8"},
                                        {0.1, "10–25%", "#bcd9ee"},
                                        {0.25, "25–50%", "#7fb5dc"},
                                        {0.5, "50–80%", "#3f86c0"},
                                        {0.8, "over 80% of the runs", "#0b4a86"}}};
constexpr plot::Pen kAnswerPen{.colour = "#e69f00", .marker = plot::Marker::diamond};

plot::Layout small_layout(std::string title, plot::Scale x, plot::Scale y) {
  double height = 126;
  for (plot::Tick& tick : y.ticks) {
    tick.label = plot::wrapped(tick.label, plot::kSmallestFont, 120);
    const double label_height =
        plot::line_count(tick.label) * plot::kLineHeight * plot::kSmallestFont;
    height = std::max(height, std::ceil(label_height) * y.ticks.size());
  }
  return {std::move(title), std::move(x), std::move(y), {}, 320, height, 72};
}

plot::Scale band_scale(const Occupancy& occupancy, const Axis& axis) {
  const Parameter& parameter = *axis.domain().parameter;
  plot::Scale scale{.start = 0,
                    .end = static_cast<double>(occupancy.bands),
                    .title = "value tried",
                    .grid = false};
  const int ticks = occupancy.band_per_level ? occupancy.bands : 3;
  for (int i = 0; i < ticks; ++i) {
    Value value = axis.value_at(occupancy.band_per_level ? axis.position_of_level(i) : i / 2.0);
    const double position = band_position(occupancy, axis, value);
    // An open end of a range is a millionth inside, which is of no interest on an axis.
    if (value && axis.levels() == 0 && !axis.domain().log) {
      const double unit =
          std::pow(10, std::floor(std::log10(axis.domain().max - axis.domain().min)) - 2);
      value = std::round(*value / unit) * unit;
    }
    scale.ticks.push_back({position, short_value(parameter, value)});
  }
  return scale;
}

plot::Panel occupancy_panel(const Space& space, const Summary& summary, const Axis& axis,
                            const Occupancy& occupancy) {
  const Parameter& parameter = *axis.domain().parameter;
  const double total = summary.inner_runs;
  plot::Scale x = plot::count_scale(total, "inner runs spent");
  x.grid = false;
  x.end *= 1.06;
  plot::Panel panel(small_layout(std::string(parameter.name), x, band_scale(occupancy, axis)));
  const std::size_t periods = occupancy.shares.size();
  for (int band = 0; band < occupancy.bands; ++band) {
    const auto shade_in = [&](std::size_t period) {
      return std::ranges::count_if(kShades, [&](const Shade& shade) {
        return occupancy.shares[period][band] >= shade.from;
      });
    };
    for (std::size_t first = 0, end = 0; first < periods; first = end) {
      const auto shade = shade_in(first);
      while (end < periods && shade_in(end) == shade) ++end;
      if (shade == 0) continue;
      panel.box({total * first / periods, 1.0 * band}, {total * end / periods, band + 1.0},
                kShades[shade - 1].colour);
    }
  }
  const Configuration& tuned = tuned_configuration(summary);
  if (axis.domain().contains(parameter.get(tuned)) && is_active(space, parameter, tuned)) {
    const double at = band_position(occupancy, axis, parameter.get(tuned));
    panel.markers({{1.03 * total, at}}, kAnswerPen, 4.5);
  }
  return panel;
}

std::optional<plot::Panel> spread_panel(const std::vector<double>& spread) {
  constexpr std::size_t kMostPoints = 300;
  plot::Extent extent;
  std::vector<plot::Point> points;
  for (std::size_t i = 0; i < spread.size(); i += spread.size() / kMostPoints + 1) {
    if (!(spread[i] > 1e-30 && spread[i] < 1e30)) continue;
    extent.add(0.9 * spread[i]);
    extent.add(1.1 * spread[i]);
    points.push_back({static_cast<double>(i), spread[i]});
  }
  if (points.size() < 2) return {};
  plot::Panel panel(small_layout("spread of the CMA-ES",
                                 plot::count_scale(spread.size(), "generation"),
                                 log_scale(extent, "share of the range")));
  panel.line(points, {plot::kDarkBlue, 1.6});
  return panel;
}

}  // namespace

plot::Figure movement_figure(const Experiment& experiment, const Movement& movement) {
  const Summary& summary = *movement.summary;
  const Coordinates coordinates(experiment.space);
  std::vector<plot::Panel> panels;
  for (const Axis& axis : coordinates.axes()) {
    panels.push_back(
        occupancy_panel(experiment.space, summary, axis, movement.axes[panels.size()]));
  }
  plot::Figure figure{
      file_name_part(fmt::format("movement {} {} {}", problem_index(experiment, summary.id) + 1,
                                 summary.id.problem, summary.id.tuner)),
      fmt::format("Where {}{} looked on {}", origin_text(experiment, summary),
                  experiment.repetitions > 1 ? "," : "", summary.id.problem),
      "Which values the tuner tried, over the inner runs that it had spent. Shades give the share "
      "of the runs at that time."};
  if (auto panel = spread_panel(movement.spread)) {
    panels.push_back(std::move(*panel));
    figure.caption += " The spread is the geometric mean of its standard deviations.";
  }
  std::vector<plot::LegendEntry> legend;
  legend.reserve(kShades.size() + 1);
  for (const Shade& shade : kShades) {
    legend.push_back({shade.label, {shade.colour}, plot::LegendEntry::Sample::area});
  }
  legend.push_back({"tuned value", kAnswerPen, plot::LegendEntry::Sample::marker});
  figure.panels = std::move(panels);
  figure.legend = std::move(legend);
  figure.columns = 3;
  return figure;
}

}  // namespace cmatune
