// The few SVG elements that the figures need. They use attributes alone, with no style sheet and no
// ids, so a figure looks the same inside a page, on its own and in a drawing program.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analysis/plot/text.hpp"

namespace cmatune::plot {

struct Point {
  double x = 0;
  double y = 0;
};

constexpr std::string_view kInk = "#1f2933";
constexpr std::string_view kGrey = "#5f6b7a";
constexpr std::string_view kFaint = "#e4e7eb";
constexpr std::string_view kWhite = "#fff";

/// Panels shrink a little on a phone, and anything smaller is then hard to read.
constexpr double kSmallestFont = 12;

enum class Marker { none, circle, square, triangle, diamond, wedge, cross };

struct Pen {
  std::string_view colour = kInk;
  double width = 1;
  std::string_view dashes;
  Marker marker = Marker::none;
  double opacity = 1;
};

struct Font {
  double size = kSmallestFont;
  std::string_view anchor = "start";
  std::string_view colour = kInk;
  bool bold = false;
  bool upright = false;  ///< Reads from bottom to top.
};

/// Coordinates are pixels, from the top left.
class Canvas {
 public:
  /// A point that is not finite leaves a gap.
  void line(std::span<const Point> points, const Pen& pen);
  void line(Point from, Point to, const Pen& pen);
  void box(Point corner, Point opposite, std::string_view fill, std::string_view edge = "none",
           double opacity = 1);
  void markers(std::span<const Point> points, const Pen& pen, double radius);
  void dots(std::span<const Point> points, std::string_view colour);
  /// `at.y` is the middle of the first line.
  void text(Point at, std::string_view text, const Font& font);
  /// Moves the other's origin to `at`.
  void place(const Canvas& other, Point at);
  /// Only what lies between the corners.
  void place_clipped(const Canvas& other, Point corner, Point opposite);

  /// A whole SVG document on a white ground. `title` is for screen readers.
  [[nodiscard]] std::string document(Point size, std::string_view title) const;

 private:
  std::string elements_;
};

}  // namespace cmatune::plot
