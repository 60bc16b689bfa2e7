#include "analysis/report/figures.hpp"

#include <array>
#include <utility>

namespace cmatune {

void add_figure(std::vector<Figure>& figures, Figure figure, Findings problems,
                const std::function<std::optional<plot::Panel>(const ProblemFindings&)>& panel_of,
                std::span<const plot::LegendEntry> legend) {
  std::vector<plot::Panel> panels;
  for (const ProblemFindings& problem : problems) {
    if (auto panel = panel_of(problem)) panels.push_back(std::move(*panel));
  }
  if (panels.empty()) return;
  figure.drawing = draw_grid(panels, 2, legend, figure.title);
  figures.push_back(std::move(figure));
}

plot::Pen tuner_pen(const TunerFindings& tuner) {
  using plot::Marker;
  // From the palettes of Okabe and Ito and of Paul Tol, for readers with any colour vision.
  constexpr std::array<plot::Pen, 6> kPens{{{"#0072b2", 2.2, "", Marker::circle},
                                            {"#e69f00", 2.2, "8 3", Marker::square},
                                            {"#009e73", 2.2, "2.5 2.5", Marker::triangle},
                                            {"#882255", 2.2, "9 3 2.5 3", Marker::diamond},
                                            {"#222222", 2.2, "4 4", Marker::wedge},
                                            {"#d55e00", 2.2, "14 3", Marker::cross}}};
  return kPens[tuner.position % kPens.size()];
}

std::vector<plot::LegendEntry> tuner_legend(Findings problems, plot::LegendEntry::Sample sample) {
  std::vector<plot::LegendEntry> legend;
  for (const TunerFindings& tuner : problems[0].tuners) {
    legend.push_back({tuner.name, tuner_pen(tuner), sample});
  }
  return legend;
}

std::optional<double> default_score(const ProblemFindings& problem) {
  std::vector<double> all;
  for (const TunerFindings& tuner : problem.tuners) {
    all.insert(all.end(), tuner.defaults.begin(), tuner.defaults.end());
  }
  if (all.empty()) return {};
  return median(std::move(all));
}

}  // namespace cmatune
