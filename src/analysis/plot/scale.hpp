#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

namespace cmatune::plot {

/// The smallest interval around some numbers. It ignores those that are not finite.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void add(double value);
  void add(std::span<const double> values);
};

struct Tick {
  double value = 0;
  std::string label;
};

/// One axis of a panel.
struct Scale {
  double start = 0;  ///< At the left, or at the bottom.
  double end = 1;
  std::vector<Tick> ticks;
  std::string title;
  bool log = false;
  bool grid = true;

  /// 0 at the start and 1 at the end.
  [[nodiscard]] double share(double value) const;
};

/// With round ticks, and some room at either end that is not zero. Any extent will do.
Scale linear_scale(Extent extent, std::string title);

/// From 0 to `total`, with ticks such as "50k".
Scale count_scale(double total, std::string title);

/// From one end of a positive extent to the other, with ticks at powers of ten. What is not
/// positive is not drawn.
Scale log_scale(Extent extent, std::string title);
/// Likewise, widened to powers of ten so that nothing lies on the frame.
Scale decade_scale(Extent extent, std::string title);
/// With a tick at each of some rising, positive values, such as dimensions, and room at either end.
Scale log_scale_at(std::span<const double> values, std::string title);

/// Name i lies at i, with half a unit on either side.
Scale column_scale(std::span<const std::string> names);
/// Likewise, from the top down.
Scale row_scale(std::span<const std::string> names);

}  // namespace cmatune::plot
