#include "analysis/plot/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cmatune::plot {
namespace {

bool is_drawable(Point point) { return std::isfinite(point.x) && std::isfinite(point.y); }

/// To a tenth of a pixel.
double snapped(double pixels) { return std::round(10 * pixels) / 10; }

/// A path from the marker's centre.
std::string marker_outline(Marker marker, double r) {
  switch (marker) {
    case Marker::square:
      return fmt::format("m-{0:.3g}-{0:.3g}h{1:.3g}v{1:.3g}h-{1:.3g}z", 0.9 * r, 1.8 * r);
    case Marker::triangle:
      return fmt::format("m0-{0:.3g}l{0:.3g} {1:.3g}h-{2:.3g}z", 1.2 * r, 2.1 * r, 2.4 * r);
    case Marker::wedge:
      return fmt::format("m0 {0:.3g}l{0:.3g}-{1:.3g}h-{2:.3g}z", 1.2 * r, 2.1 * r, 2.4 * r);
    case Marker::diamond:
      return fmt::format("m0-{0:.3g}l{0:.3g} {0:.3g}l-{0:.3g} {0:.3g}l-{0:.3g}-{0:.3g}z", 1.3 * r);
    case Marker::cross:
      return fmt::format(
          "m-{0:.3g}-{0:.3g}v-{1:.3g}h{1:.3g}v{1:.3g}h{1:.3g}v{1:.3g}h-{1:.3g}v{1:.3g}h-{1:.3g}"
          "v-{1:.3g}h-{1:.3g}v-{1:.3g}z",
          0.45 * r, 0.9 * r);
    default:
      return fmt::format(
          "m-{0:.3g} 0a{0:.3g} {0:.3g} 0 1 0 {1:.3g} 0a{0:.3g} {0:.3g} 0 1 0-{1:.3g} 0z", r, 2 * r);
  }
}

std::string opacity_attribute(double opacity) {
  return opacity < 1 ? fmt::format(" opacity='{:.2f}'", opacity) : "";
}

}  // namespace

void Canvas::line(std::span<const Point> points, const Pen& pen) {
  std::string path;
  bool joined = false;
  Point last;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point at{snapped(points[i].x), snapped(points[i].y)};
    const bool has_next = i + 1 < points.size() && is_drawable(points[i + 1]);
    const bool adds_nothing = joined && at.y == last.y &&
                              (at.x == last.x || (has_next && snapped(points[i + 1].y) == at.y));
    if (is_drawable(at) && !adds_nothing) {
      path += fmt::format("{}{} {}", joined ? 'L' : 'M', at.x, at.y);
      last = at;
    }
    joined = is_drawable(at);
  }
  if (path.empty()) return;
  elements_ += fmt::format(
      "<path d='{}' fill='none' stroke='{}' stroke-width='{}'{}{}/>", path, pen.colour, pen.width,
      pen.dashes.empty() ? "" : fmt::format(" stroke-dasharray='{}'", pen.dashes),
      opacity_attribute(pen.opacity));
}

void Canvas::line(Point from, Point to, const Pen& pen) { line(std::array{from, to}, pen); }

void Canvas::box(Point corner, Point opposite, std::string_view fill, std::string_view edge,
                 double opacity) {
  elements_ += fmt::format("<path d='M{0} {1}H{2}V{3}H{0}z' fill='{4}'{5}{6}/>", snapped(corner.x),
                           snapped(corner.y), snapped(opposite.x), snapped(opposite.y), fill,
                           edge == "none" ? "" : fmt::format(" stroke='{}'", edge),
                           opacity_attribute(opacity));
}

void Canvas::markers(std::span<const Point> points, const Pen& pen, double radius) {
  const std::string outline = marker_outline(pen.marker, radius);
  elements_ += fmt::format("<g fill='{}' stroke='{}' stroke-width='0.7'{}>", pen.colour, kWhite,
                           opacity_attribute(pen.opacity));
  for (const Point point : points) {
    if (!is_drawable(point)) continue;
    elements_ += fmt::format("<path d='M{} {}{}'/>", snapped(point.x), snapped(point.y), outline);
  }
  elements_ += "</g>";
}

void Canvas::dots(std::span<const Point> points, std::string_view colour) {
  std::string path;
  for (const Point point : points) {
    if (is_drawable(point)) path += fmt::format("M{} {}h.1", snapped(point.x), snapped(point.y));
  }
  elements_ += fmt::format("<path d='{}' stroke='{}' stroke-width='3.2' stroke-linecap='round'/>",
                           path, colour);
}

void Canvas::text(Point at, std::string_view text, const Font& font) {
  if (text.empty()) return;
  const std::size_t end = text.find('\n');
  const std::string turn =
      font.upright ? fmt::format(" transform='rotate(-90 {} {})'", snapped(at.x), snapped(at.y))
                   : "";
  elements_ += fmt::format(
      "<text x='{}' y='{}' font-size='{}' text-anchor='{}' fill='{}'{}{}>{}</text>", snapped(at.x),
      snapped(at.y + 0.35 * font.size), font.size, font.anchor, font.colour,
      font.bold ? " font-weight='bold'" : "", turn, escaped(text.substr(0, end)));
  if (end == text.npos) return;
  (font.upright ? at.x : at.y) += kLineHeight * font.size;
  this->text(at, text.substr(end + 1), font);
}

void Canvas::place(const Canvas& other, Point at) {
  elements_ += fmt::format("<g transform='translate({} {})'>{}</g>\n", snapped(at.x), snapped(at.y),
                           other.elements_);
}

void Canvas::place_clipped(const Canvas& other, Point corner, Point opposite) {
  elements_ += fmt::format(
      "<svg x='{0}' y='{1}' width='{2}' height='{3}' viewBox='{0} {1} {2} {3}'>{4}</svg>",
      snapped(corner.x), snapped(corner.y), snapped(opposite.x - corner.x),
      snapped(opposite.y - corner.y), other.elements_);
}

std::string Canvas::document(Point size, std::string_view title) const {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img' font-family='Helvetica, Arial, sans-serif' stroke-linejoin='round'>"
      "<title>{2}</title><rect width='{0}' height='{1}' fill='{3}'/>\n{4}</svg>\n",
      std::ceil(size.x), std::ceil(size.y), escaped(title), kWhite, elements_);
}

}  // namespace cmatune::plot
