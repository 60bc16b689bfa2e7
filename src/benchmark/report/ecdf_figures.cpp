#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benchmark/report/figures.hpp"
#include "benchmark/report/series.hpp"
#include "benchmark/runtimes/shares.hpp"

namespace cmatune {
namespace {

/// Per dimension, from 1 to a hundred times the longest run. The budget is among them.
std::vector<double> ecdf_budgets(const Runtimes& runtimes, const Section& section) {
  constexpr int kPerDecade = 20;
  std::int64_t longest = section.budget;
  for (const FunctionRuns& function : section.functions) {
    for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i) {
      if (runtimes.optimisers[i].origin != Optimiser::Origin::log) continue;
      for (const ObservedRun& run : function.runs[i]) longest = std::max(longest, run.evaluations);
    }
  }
  const double decades =
      std::max(std::round(std::log10(1.0 * longest / section.dimension)), 0.0) + 2;
  std::vector<double> budgets{1.0 * section.budget / section.dimension};
  for (int step = 0; step <= kPerDecade * decades; ++step)
    budgets.push_back(std::pow(10, 1.0 * step / kPerDecade));
  std::ranges::sort(budgets);
  return budgets;
}

class EcdfFigure {
 public:
  explicit EcdfFigure(const Runtimes& runtimes) : runtimes_(runtimes) {}

  void add_panel(std::string title, const Section& section, const FunctionGroup& group) {
    const std::vector<double> budgets = ecdf_budgets(runtimes_, section);
    plot::Scale shares{.title = "Share of targets"};
    for (int fifths = 0; fifths <= 5; ++fifths)
      shares.ticks.push_back({fifths / 5.0, fmt::format("{:g}", fifths / 5.0)});
    shares.end = 1.02;
    plot::Panel& panel = panels_.emplace_back(plot::Layout{
        std::move(title),
        plot::log_scale({budgets.front(), budgets.back()}, "Evaluations / dimension"), shares});
    panel.vertical(1.0 * section.budget / section.dimension, plot::kLevelPen);
    for (const std::size_t i : drawing_order(runtimes_)) {
      if (!group.is_covered_by(i)) continue;
      drawn_.insert(i);
      std::vector<plot::Point> curve;
      for (const double share : target_shares(section, group, i, budgets, Restarts::simulated))
        curve.push_back({budgets[curve.size()], share});
      panel.line(curve, optimiser_pen(runtimes_, i));
      panel.mark_curve(curve, optimiser_pen(runtimes_, i), i);
    }
  }

  plot::Figure finish(std::string name, std::string title) && {
    std::vector<plot::LegendEntry> legend = optimiser_legend(runtimes_, drawn_);
    legend.push_back({"the benchmark's budget", plot::kLevelPen});
    return {std::move(name), std::move(title),
            "The share of all pairs of function and target that is reached within a budget; higher "
            "is better. Where a run ends without its target, restarts are simulated from the other "
            "runs.",
            std::move(panels_), std::move(legend)};
  }

 private:
  const Runtimes& runtimes_;
  std::vector<plot::Panel> panels_;
  std::set<std::size_t> drawn_;
};

}  // namespace

plot::Figure pooled_ecdf_figure(const Runtimes& runtimes) {
  EcdfFigure figure(runtimes);
  for (const Section& section : runtimes.sections) {
    if (!section.functions.empty())
      figure.add_panel(section.title(), section, all_functions(section));
  }
  return std::move(figure).finish("ecdf", "Runtime distributions on all functions");
}

std::optional<plot::Figure> group_ecdf_figure(const Runtimes& runtimes, const Section& section,
                                              int number) {
  if (section.functions.size() < 2) return {};
  std::vector<FunctionGroup> groups = bbob_groups(section);
  const bool by_function = groups.empty();
  for (const FunctionRuns& function : section.functions) {
    if (by_function) groups.push_back({function_title(function.function), {&function}});
  }
  groups.push_back(all_functions(section));
  EcdfFigure figure(runtimes);
  for (const FunctionGroup& group : groups) figure.add_panel(group.name, section, group);
  return std::move(figure).finish(fmt::format("ecdf-{}", number),
                                  fmt::format("{}: runtime distributions by {}", section.title(),
                                              by_function ? "function" : "function group"));
}

}  // namespace cmatune
