#include "analysis/report/figures.hpp"

#include <algorithm>
#include <utility>

namespace cmatune {

void add_figure(std::vector<plot::Figure>& figures, plot::Figure figure, Findings problems,
                const std::function<std::optional<plot::Panel>(const ProblemFindings&)>& panel_of,
                std::span<const plot::LegendEntry> legend) {
  for (const ProblemFindings& problem : problems) {
    if (auto panel = panel_of(problem)) figure.panels.push_back(std::move(*panel));
  }
  if (figure.panels.empty()) return;
  figure.legend.assign(legend.begin(), legend.end());
  figures.push_back(std::move(figure));
}

plot::Pen tuner_pen(const TunerFindings& tuner) { return plot::series_pen(tuner.position); }

std::vector<plot::LegendEntry> tuner_legend(Findings problems, plot::LegendEntry::Sample sample) {
  std::vector<plot::LegendEntry> legend;
  for (const TunerFindings& tuner : problems[0].tuners) {
    legend.push_back({tuner.name, tuner_pen(tuner), sample});
  }
  return legend;
}

std::vector<const TunerFindings*> validated_tuners(const ProblemFindings& problem, CaseKind kind) {
  std::vector<const TunerFindings*> tuners;
  for (const TunerFindings& tuner : problem.tuners) {
    if (!tuner.on(kind).tuned.empty()) tuners.push_back(&tuner);
  }
  return tuners;
}

std::string common_measure(Findings problems) {
  const std::string& first = problems[0].measure.name;
  const auto shares_it = [&](const ProblemFindings& one) { return one.measure.name == first; };
  return std::ranges::all_of(problems, shares_it) ? first : "score";
}

std::optional<double> default_score(const ProblemFindings& problem) {
  std::vector<double> all;
  for (const TunerFindings& tuner : problem.tuners) {
    all.insert(all.end(), tuner.own.defaults.begin(), tuner.own.defaults.end());
  }
  if (all.empty()) return {};
  return median(std::move(all));
}

}  // namespace cmatune
