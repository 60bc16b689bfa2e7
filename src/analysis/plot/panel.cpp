#include "analysis/plot/panel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cmatune::plot {
namespace {

constexpr double kTickSize = kSmallestFont;
constexpr double kHeadingSize = 13;
constexpr double kBoldWidening = 1.1;
constexpr double kLabelGap = 7;
constexpr double kEdge = 6;
constexpr double kCap = 3.5;

double text_height(std::string_view text, double size) {
  return line_count(text) * kLineHeight * size;
}

/// Where the first line stands, for the whole text to be centred on `middle`.
double first_line(double middle, std::string_view text) {
  return middle - (line_count(text) - 1) * kLineHeight * kTickSize / 2;
}

/// The middle of a text over `middle`, or as near to it as lets the text fit the width.
double kept_inside(double middle, double text_width, double width) {
  return std::max(std::min(middle, width - kEdge - text_width / 2), kEdge + text_width / 2);
}

double widest_label(const std::vector<Tick>& ticks) {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, text_width(tick.label, kTickSize));
  return std::ceil(widest);
}

double x_label_room(const Scale& x) {
  double highest = kLineHeight * kTickSize;
  for (const Tick& tick : x.ticks) highest = std::max(highest, text_height(tick.label, kTickSize));
  return std::ceil(highest) + 8;
}

}  // namespace

Layout row_layout(std::string title, Scale x, std::vector<std::string> names, double row_height) {
  for (std::string& name : names) {
    name = wrapped(name, kTickSize, 0.42 * kPanelWidth);
    row_height = std::max(row_height, text_height(name, kTickSize) + 3);
  }
  return {.title = std::move(title),
          .x = std::move(x),
          .y = row_scale(names),
          .plot_height = std::ceil(row_height * std::max<std::size_t>(names.size(), 2))};
}

Panel::Panel(Layout layout) : title_(layout.title), layout_(std::move(layout)) {
  Scale& x = layout_.x;
  Scale& y = layout_.y;
  layout_.title = wrapped(title_, kBoldWidening * kHeadingSize, layout_.width - 2 * kEdge);
  x.title = wrapped(x.title, kTickSize, layout_.width - 2 * kEdge);
  y.title = wrapped(y.title, kTickSize, layout_.plot_height + 40);
  const double left =
      widest_label(y.ticks) + 2 * kLabelGap + std::ceil(1.2 * text_height(y.title, kTickSize));
  const double notes = layout_.notes.empty() ? 0 : widest_label(layout_.notes);
  top_left_ = {std::max(left, layout_.left_margin),
               std::ceil(16 + text_height(layout_.title, kHeadingSize))};
  bottom_right_ = {layout_.width - notes - 20, top_left_.y + layout_.plot_height};
  size_ = {layout_.width,
           std::ceil(bottom_right_.y + x_label_room(x) + text_height(x.title, kTickSize) + 10)};
}

Point Panel::pixel(Point data) const {
  // Some renderers give up on lines that reach very far outside.
  const auto near = [](double share) {
    return std::isfinite(share) ? std::clamp(share, -100.0, 100.0) : share;
  };
  return {top_left_.x + near(layout_.x.share(data.x)) * (bottom_right_.x - top_left_.x),
          bottom_right_.y + near(layout_.y.share(data.y)) * (top_left_.y - bottom_right_.y)};
}

void Panel::line(std::vector<Point> points, const Pen& pen) {
  for (Point& point : points) point = pixel(point);
  data_.line(points, pen);
}

void Panel::steps(const std::vector<Point>& points, const Pen& pen) {
  std::vector<Point> corners;
  for (const Point point : points) {
    if (!corners.empty()) corners.push_back({point.x, corners.back().y});
    corners.push_back(point);
  }
  line(std::move(corners), pen);
}

void Panel::mark_curve(const std::vector<Point>& points, const Pen& pen, std::size_t series) {
  constexpr double kGap = 0.2;
  double next = kGap * (series * 5 % 12 + 1) / 13;
  std::vector<Point> marked;
  for (const Point point : points) {
    const double share = layout_.x.share(point.x);
    if (!(share >= next && share <= 1) || std::isnan(point.y)) continue;
    marked.push_back(point);
    next += kGap * std::floor((share - next) / kGap + 1);
  }
  if (pen.marker != Marker::none) markers(std::move(marked), pen, 4.2);
}

void Panel::markers(std::vector<Point> points, const Pen& pen, double radius) {
  for (Point& point : points) point = pixel(point);
  data_.markers(points, pen, radius);
}

void Panel::dots(std::vector<Point> points, std::string_view colour) {
  for (Point& point : points) point = pixel(point);
  data_.dots(points, colour);
}

void Panel::box(Point corner, Point opposite, std::string_view fill, std::string_view edge,
                double opacity) {
  data_.box(pixel(corner), pixel(opposite), fill, edge, opacity);
}

void Panel::text(Point at, std::string_view text, const Font& font) {
  data_.text(pixel(at), text, font);
}

void Panel::horizontal(double y, const Pen& pen, std::string_view label) {
  line({{layout_.x.start, y}, {layout_.x.end, y}}, pen);
  const Point end = pixel({layout_.x.end, y});
  if (!std::isfinite(end.y)) return;
  data_.text({end.x - 4, end.y + (end.y - top_left_.y < 20 ? 10 : -9)}, label,
             {kTickSize, "end", kGrey});
}

void Panel::vertical(double x, const Pen& pen) {
  line({{x, layout_.y.start}, {x, layout_.y.end}}, pen);
}

void Panel::error_bar(double low, double high, double y, const Pen& pen) {
  const Point a = pixel({low, y});
  const Point b = pixel({high, y});
  data_.line(
      std::vector<Point>{
          {a.x, a.y - kCap}, {a.x, a.y + kCap}, a, b, {b.x, b.y - kCap}, {b.x, b.y + kCap}},
      pen);
}

void Panel::upright_error_bar(double x, double low, double high, const Pen& pen) {
  const Point a = pixel({x, low});
  const Point b = pixel({x, high});
  data_.line(
      std::vector<Point>{
          {a.x - kCap, a.y}, {a.x + kCap, a.y}, a, b, {b.x - kCap, b.y}, {b.x + kCap, b.y}},
      pen);
}

// On either axis, a label that would touch the one before it is left out.
void Panel::draw_x_axis(Canvas& canvas) const {
  const Scale& x = layout_.x;
  double taken = -1;
  for (const Tick& tick : x.ticks) {
    const double at = pixel({tick.value, layout_.y.start}).x;
    if (x.grid) canvas.line({at, top_left_.y}, {at, bottom_right_.y}, {kFaint});
    // The estimate errs on the wide side, and names of columns must not go missing for that.
    const double half = text_width(tick.label, kTickSize) / 2 * (x.grid ? 1.05 : 0.9);
    if (at - half < taken || at + half > size_.x) continue;
    canvas.text({at, bottom_right_.y + 12}, tick.label, {kTickSize, "middle", kInk});
    taken = at + half;
  }
  const double middle =
      kept_inside((top_left_.x + bottom_right_.x) / 2, text_width(x.title, kTickSize), size_.x);
  canvas.text({middle, bottom_right_.y + x_label_room(x) + 9}, x.title,
              {kTickSize, "middle", kGrey});
}

void Panel::draw_y_axis(Canvas& canvas) const {
  const Scale& y = layout_.y;
  double taken = -size_.y;
  for (const Tick& tick : y.ticks) {
    const double at = pixel({layout_.x.start, tick.value}).y;
    if (y.grid) canvas.line({top_left_.x, at}, {bottom_right_.x, at}, {kFaint});
    if (std::abs(at - taken) < 1.15 * kTickSize) continue;
    canvas.text({top_left_.x - kLabelGap, first_line(at, tick.label)}, tick.label,
                {kTickSize, "end", kInk});
    taken = at;
  }
  canvas.text({12, (top_left_.y + bottom_right_.y) / 2}, y.title,
              {.size = kTickSize, .anchor = "middle", .colour = kGrey, .upright = true});
  for (const Tick& note : layout_.notes) {
    canvas.text({size_.x - 12, pixel({layout_.x.start, note.value}).y}, note.label,
                {kTickSize, "end", kGrey});
  }
}

Canvas Panel::drawn() const {
  Canvas canvas;
  const double title_width = text_width(layout_.title, kBoldWidening * kHeadingSize);
  canvas.text({std::max(std::min(top_left_.x, size_.x - kEdge - title_width), kEdge), 17},
              layout_.title, {.size = kHeadingSize, .bold = true});
  draw_x_axis(canvas);
  draw_y_axis(canvas);
  canvas.place_clipped(data_, top_left_, bottom_right_);
  canvas.box(top_left_, bottom_right_, "none", "#9aa5b1");
  return canvas;
}

}  // namespace cmatune::plot
