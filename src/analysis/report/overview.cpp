#include "analysis/report/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/report/tuner_ranking.hpp"
#include "analysis/wording.hpp"

namespace cmatune {
namespace {

struct ProblemGain {
  std::string name;
  Interval own;
  std::optional<Interval> held_out;
};

/// Of the problems that have one, the largest first.
std::vector<ProblemGain> problem_gains(Findings problems) {
  std::vector<ProblemGain> gains;
  for (const ProblemFindings& problem : problems) {
    if (!shows_gain(problem.evidence)) continue;
    const FreshScores& own = problem.evidence.own;
    const FreshScores& held_out = problem.evidence.held_out;
    gains.push_back({problem.entry->name, printed_gain(own).gain});
    if (!held_out.tuned.empty()) gains.back().held_out = printed_gain(held_out).gain;
  }
  std::ranges::stable_sort(gains, std::greater{}, [](const auto& one) { return one.own.mean; });
  return gains;
}

plot::Panel gains_panel(std::string title, const plot::Scale& x,
                        std::span<const ProblemGain> gains) {
  std::vector<std::string> names;
  for (const ProblemGain& gain : gains) names.push_back(gain.name);
  plot::Layout layout = plot::row_layout(std::move(title), x, std::move(names), 20);
  layout.y.grid = true;
  for (const ProblemGain& gain : gains) {
    layout.notes.push_back({1.0 * layout.notes.size(), fmt::format("{:+.4f}", gain.own.mean)});
  }
  plot::Panel panel(std::move(layout));
  panel.vertical(0, {plot::kGrey, 1.3});
  const auto draw = [&](const Interval& gain, double row, const plot::Pen& pen) {
    panel.line({{gain.low, row}, {gain.high, row}}, {pen.colour, 1.3});
    panel.markers({{gain.mean, row}}, pen, 3.2);
  };
  for (std::size_t i = 0; i < gains.size(); ++i) {
    draw(gains[i].own, i - (gains[i].held_out ? 0.17 : 0), kOwnCasesPen);
    if (const auto& held_out = gains[i].held_out) draw(*held_out, i + 0.17, kHeldOutPen);
  }
  return panel;
}

plot::Figure gains_figure(const std::vector<ProblemGain>& gains, std::string_view measure) {
  constexpr std::size_t kMostRows = 36;
  plot::Figure figure{
      .name = "overview",
      .title = "What tuning gained on each problem",
      .caption =
          "The tuned settings against the better untuned ones, on runs that played no "
          "part in choosing them. Lines are 95% intervals, and the gain on the "
          "tuning cases stands at the right.",
      .legend = {{"tuning cases", kOwnCasesPen, plot::LegendEntry::Sample::marker}}};
  plot::Extent extent{0, 0};
  for (const ProblemGain& gain : gains) {
    for (const Interval& one : {gain.own, gain.held_out.value_or(gain.own)})
      extent.add(std::vector{one.low, one.mean, one.high});
  }
  if (std::ranges::any_of(gains, [](const auto& one) { return one.held_out.has_value(); }))
    figure.legend.push_back({"held-out cases", kHeldOutPen, plot::LegendEntry::Sample::marker});
  // Room for the marks at 0.
  extent.add(-0.01 * extent.high);
  const plot::Scale x = linear_scale(extent, fmt::format("gain in {}", measure));
  const std::size_t panels = (gains.size() + kMostRows - 1) / kMostRows;
  for (std::size_t i = 0; i < panels; ++i) {
    const std::size_t first = i * gains.size() / panels;
    const std::size_t end = (i + 1) * gains.size() / panels;
    figure.panels.push_back(gains_panel(
        panels > 1 ? fmt::format("Places {} to {}, by gain", first + 1, end) : "By gain", x,
        std::span(gains).subspan(first, end - first)));
  }
  return figure;
}

std::string outcome_of(const ProblemFindings& problem) {
  if (problem.best == nullptr) return "No generation has ended yet.";
  if (shows_gain(problem.evidence)) return verdict(problem.evidence);
  return std::string(problem.evidence.flattered
                         ? kUnconfirmed
                         : "The best settings so far are not validated yet.");
}

PageTable outcomes_table(Findings problems) {
  std::map<std::string, int> counts;
  for (const ProblemFindings& problem : problems) ++counts[outcome_of(problem)];
  std::vector<std::pair<std::string, int>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater{}, [](const auto& one) { return one.second; });
  PageTable table{{{"Verdict", true}, {"Problems"}}};
  for (const auto& [text, count] : sorted) {
    table.add_row({{text}, {fmt::format("{} of {}", count, problems.size())}});
  }
  return table;
}

}  // namespace

void add_overview(Page& page, Findings problems) {
  page.section("overview", "Overview");
  page.add(outcomes_table(problems));
  add_overall_ranking(page, problems);
  if (const std::vector<ProblemGain> gains = problem_gains(problems); !gains.empty())
    page.add(gains_figure(gains, common_measure(problems)));
}

}  // namespace cmatune
