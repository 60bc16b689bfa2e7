#pragma once

#include <string>
#include <vector>

#include "analysis/plot/scale.hpp"
#include "analysis/plot/svg.hpp"

namespace cmatune::plot {

/// Two such panels stand side by side on a screen and on paper, and one is legible on a phone.
constexpr double kPanelWidth = 420;

struct Layout {
  std::string title;
  Scale x;
  Scale y;
  /// Beside the right edge, at values of y.
  std::vector<Tick> notes;
  double width = kPanelWidth;
  double plot_height = 230;
  /// For the labels of y. It grows to fit them; panels that share it line up.
  double left_margin = 0;
};

/// For a chart with one row per name, from the top down. Long names wrap, and make the rows higher.
Layout row_layout(std::string title, Scale x, std::vector<std::string> names, double row_height);

/// A pair of axes. Coordinates are those of the data, and what lies outside the axes is cut off.
class Panel {
 public:
  explicit Panel(Layout layout);

  void line(std::vector<Point> points, const Pen& pen);
  /// Each y holds from its own x to the next point's.
  void steps(const std::vector<Point>& points, const Pen& pen);
  /// A few of the pen's markers along a curve with rising x, at other places for each `series`.
  void mark_curve(const std::vector<Point>& points, const Pen& pen, std::size_t series);
  void markers(std::vector<Point> points, const Pen& pen, double radius = 3.5);
  /// Small and plain, for hundreds of points.
  void dots(std::vector<Point> points, std::string_view colour);
  void box(Point corner, Point opposite, std::string_view fill, std::string_view edge = "none",
           double opacity = 1);
  void text(Point at, std::string_view text, const Font& font);
  /// Across the whole panel. The label stands on the line, at its right end.
  void horizontal(double y, const Pen& pen, std::string_view label = {});
  void vertical(double x, const Pen& pen);
  /// From `low` to `high` along x, with caps.
  void error_bar(double low, double high, double y, const Pen& pen);
  void upright_error_bar(double x, double low, double high, const Pen& pen);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] Point size() const { return size_; }
  [[nodiscard]] Canvas drawn() const;

 private:
  [[nodiscard]] Point pixel(Point data) const;
  void draw_x_axis(Canvas& canvas) const;
  void draw_y_axis(Canvas& canvas) const;

  std::string title_;
  Layout layout_;  ///< With its titles wrapped.
  Point top_left_;
  Point bottom_right_;
  Point size_;
  Canvas data_;
};

}  // namespace cmatune::plot
