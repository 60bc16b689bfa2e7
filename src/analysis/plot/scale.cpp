#include "analysis/plot/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cmatune::plot {
namespace {

// Lengths and steps of an axis must neither overflow nor lose their digits.
constexpr double kSmallestOnAxis = 1e-305;
constexpr double kLargestOnAxis = 1e305;

double extent_size(Extent extent) { return std::max(std::abs(extent.low), std::abs(extent.high)); }

/// As in "2.5e-7".
std::string short_number(double value, int digits) {
  if (value == 0) return "0";
  const std::string text = fmt::format("{:.{}e}", value, digits - 1);
  const std::size_t mark = text.find('e');
  std::string head = text.substr(0, mark);
  if (digits > 1) head.erase(head.find_last_not_of('0') + 1);
  if (head.back() == '.') head.pop_back();
  return fmt::format("{}e{}", head, std::stoi(text.substr(mark + 1)));
}

/// 1, 2 or 5 times a power of ten, for at most seven steps.
double round_step(double length) {
  const double decade = std::pow(10, std::floor(std::log10(length / 7)));
  for (const double factor : {1, 2, 5}) {
    if (length <= 7 * factor * decade) return factor * decade;
  }
  return 10 * decade;
}

std::string count_label(double count) {
  if (count >= 1e9) return fmt::format("{:g}G", count / 1e9);
  if (count >= 1e6) return fmt::format("{:g}M", count / 1e6);
  return count >= 1e3 ? fmt::format("{:g}k", count / 1e3) : fmt::format("{:g}", count);
}

}  // namespace

void Extent::add(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

void Extent::add(std::span<const double> values) {
  for (const double value : values) add(value);
}

double Scale::share(double value) const {
  if (log) return (std::log(value) - std::log(start)) / (std::log(end) - std::log(start));
  return (value - start) / (end - start);
}

Scale linear_scale(Extent extent, std::string title) {
  if (extent.low > extent.high || extent_size(extent) < kSmallestOnAxis) extent = {0, 1};
  extent = {std::clamp(extent.low, -kLargestOnAxis, kLargestOnAxis),
            std::clamp(extent.high, -kLargestOnAxis, kLargestOnAxis)};
  const double length = extent.high - extent.low;
  const double size = extent_size(extent);
  const double room = length > 1e-9 * size ? 0.05 * length : 0.01 * size;
  Scale scale{extent.low == 0 ? 0 : extent.low - room, extent.high + room, {}, std::move(title)};
  const double step = round_step(scale.end - scale.start);
  const int last_digit = std::floor(std::log10(step) + 1e-9);
  const int digits = std::max<int>(std::floor(std::log10(size + room)) - last_digit + 1, 1);
  for (auto i = std::llround(std::ceil(scale.start / step)); i * step <= scale.end; ++i) {
    scale.ticks.push_back(
        {i * step, size < 1e-4 || size > 1e6
                       ? short_number(i * step, digits)
                       : fmt::format("{:.{}f}", i * step, std::max(0, -last_digit))});
  }
  return scale;
}

Scale count_scale(double total, std::string title) {
  Scale scale{0, std::max(total, 1.0), {}, std::move(title)};
  const double step = std::max(round_step(scale.end), 1.0);
  for (int i = 0; i * step <= scale.end; ++i)
    scale.ticks.push_back({i * step, count_label(i * step)});
  return scale;
}

Scale log_scale(Extent extent, std::string title) {
  constexpr int kMostTicks = 8;
  if (extent.low > extent.high || extent.high <= 0) extent = {1, 10};
  const double start = std::clamp(extent.low, kSmallestOnAxis, kLargestOnAxis / 10);
  Scale scale{
      start, std::clamp(extent.high, 2 * start, kLargestOnAxis), {}, std::move(title), true};
  const double first = std::log10(scale.start) - 1e-9;
  const double last = std::log10(scale.end) + 1e-9;
  const bool is_short = scale.end < 50 * scale.start;
  const bool is_plain = first > -3.5 && last < 11.5;
  const int stride = last - first < kMostTicks + 1 ? 1 : std::max(round_step(last - first), 2.0);
  for (int power = std::floor(first); power <= last; ++power) {
    for (const double factor : {1, 2, 5}) {
      const double place = power + std::log10(factor);
      if (place < first || place > last || (factor > 1 && !is_short) || power % stride != 0)
        continue;
      const double value = factor * std::pow(10, power);
      scale.ticks.push_back({value, is_plain || power == 0 ? count_label(value)
                                                           : fmt::format("{}e{}", factor, power)});
    }
  }
  return scale;
}

Scale decade_scale(Extent extent, std::string title) {
  if (extent.low <= extent.high && extent.low > 0) {
    extent = {std::pow(10, std::ceil(std::log10(extent.low)) - 1),
              std::pow(10, std::floor(std::log10(extent.high)) + 1)};
  }
  return log_scale(extent, std::move(title));
}

Scale log_scale_at(std::span<const double> values, std::string title) {
  constexpr double kRoom = 1.15;
  Extent extent;
  extent.add(values);
  Scale scale = log_scale(extent, std::move(title));
  if (values.empty()) return scale;
  scale.start = extent.low / kRoom;
  scale.end = extent.high * kRoom;
  scale.ticks.clear();
  for (const double value : values) scale.ticks.push_back({value, count_label(value)});
  return scale;
}

Scale column_scale(std::span<const std::string> names) {
  Scale scale{.start = -0.5, .end = std::max<double>(names.size(), 1) - 0.5, .grid = false};
  for (const std::string& name : names) {
    scale.ticks.push_back({static_cast<double>(scale.ticks.size()), name});
  }
  return scale;
}

Scale row_scale(std::span<const std::string> names) {
  Scale scale = column_scale(names);
  std::swap(scale.start, scale.end);
  return scale;
}

}  // namespace cmatune::plot
