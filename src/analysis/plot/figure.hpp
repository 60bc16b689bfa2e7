#pragma once

#include <string>
#include <vector>

#include "analysis/plot/panel.hpp"

namespace cmatune::plot {

struct LegendEntry {
  enum class Sample { line, marker, area };

  std::string label;
  Pen pen;
  Sample sample = Sample::line;
};

/// A page lets the panels flow to fit its width; a file has them in a fixed grid.
struct Figure {
  std::string name;  ///< Of its file, without ".svg"; unique in a report.
  std::string title;
  std::string caption;
  std::vector<Panel> panels;  ///< Of one width. There is one at least.
  std::vector<LegendEntry> legend;
  int columns = 2;  ///< Of the grid.
};

// Each of these is a whole SVG document.

/// With its title, caption and legend, so that it can be read without the page.
std::string svg_of(const Figure& figure);
std::string svg_of(const Panel& panel);
/// The sample alone.
std::string svg_of(const LegendEntry& entry);

}  // namespace cmatune::plot
