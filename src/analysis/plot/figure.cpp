#include "analysis/plot/figure.hpp"

#include <algorithm>
#include <array>

namespace cmatune::plot {
namespace {

constexpr double kIndent = 12;

Point sample_size(const LegendEntry& entry) {
  return {entry.sample == LegendEntry::Sample::line ? 38.0 : 14.0, 14};
}

Canvas drawn_sample(const LegendEntry& entry) {
  const auto [width, height] = sample_size(entry);
  Canvas canvas;
  if (entry.sample == LegendEntry::Sample::line) {
    canvas.line({1, height / 2}, {width - 1, height / 2}, entry.pen);
  }
  if (entry.sample == LegendEntry::Sample::area) {
    canvas.box({1, 1}, {width - 1, height - 1}, entry.pen.colour, kGrey);
  } else if (entry.pen.marker != Marker::none) {
    canvas.markers(std::array{Point{width / 2, height / 2}}, entry.pen, 4.5);
  }
  return canvas;
}

// These draw from `top` down, and return where they end.

double draw_paragraph(Canvas& canvas, std::string_view text, const Font& font, double top,
                      double width) {
  const std::string lines = wrapped(text, (font.bold ? 1.1 : 1) * font.size, width - 2 * kIndent);
  canvas.text({kIndent, top + font.size / 2}, lines, font);
  return top + line_count(lines) * kLineHeight * font.size + 6;
}

double draw_legend(Canvas& canvas, std::span<const LegendEntry> legend, double top, double width) {
  constexpr Font kFont;
  double left = kIndent;
  double bottom = top;
  for (const LegendEntry& entry : legend) {
    const Point sample = sample_size(entry);
    const double indent = sample.x + 5;
    const std::string label = wrapped(entry.label, kFont.size, width - 2 * kIndent - indent);
    const double needed = indent + text_width(label, kFont.size);
    if (left + needed > width - kIndent) {
      left = kIndent;
      top = bottom;
    }
    canvas.place(drawn_sample(entry), {left, top});
    canvas.text({left + indent, top + sample.y / 2}, label, kFont);
    left += needed + 14;
    bottom = std::max(bottom, top + std::max(line_count(label), 1) * kLineHeight * kFont.size + 5);
  }
  return bottom;
}

}  // namespace

std::string svg_of(const Figure& figure) {
  const std::vector<Panel>& panels = figure.panels;
  const double panel_width = panels.at(0).size().x;
  const double width = panel_width * std::min<std::size_t>(figure.columns, panels.size());
  Canvas canvas;
  double top = draw_paragraph(canvas, figure.title, {.size = 16, .bold = true}, 12, width);
  top = draw_paragraph(canvas, figure.caption, {.colour = kGrey}, top, width);
  double bottom = draw_legend(canvas, figure.legend, top, width);
  for (std::size_t i = 0; i < panels.size(); ++i) {
    if (i % figure.columns == 0) top = bottom;
    canvas.place(panels[i].drawn(), {panel_width * (i % figure.columns), top});
    bottom = std::max(bottom, top + panels[i].size().y);
  }
  return canvas.document({width, bottom}, figure.title);
}

std::string svg_of(const Panel& panel) {
  return panel.drawn().document(panel.size(), panel.title());
}

std::string svg_of(const LegendEntry& entry) {
  return drawn_sample(entry).document(sample_size(entry), "");
}

}  // namespace cmatune::plot
