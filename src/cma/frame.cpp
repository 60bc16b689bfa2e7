#include "cma/frame.hpp"

#include <algorithm>
#include <cmath>

#include "cma/margin.hpp"

namespace cmatune {
namespace {

/// A segment with the precision of the box ends at steps of about 2e-13 of its width.
constexpr double kWidestWithBoxPrecision = 1e4;

bool is_wide(const Variable& variable) {
  return variable.values.empty() && !variable.whole &&
         variable.upper - variable.lower > kWidestWithBoxPrecision;
}

/// Finite bounds, in place of infinite ones. An integer keeps within its limit on levels.
Variable closed(Variable variable, double start) {
  const double reach = variable.whole ? kMostLevels / 2 - 1 : INFINITY;
  if (std::isinf(variable.lower)) {
    variable.lower = std::max(std::round(start) - reach, -kLargestCoordinate);
  }
  if (std::isinf(variable.upper)) {
    variable.upper = std::min(std::round(start) + reach, kLargestCoordinate);
  }
  return variable;
}

/// Half the width of the range that stands in for an unbounded variable's. The default `sigma0`,
/// a fifth of the width, then gives the step; without one, half the size of the start.
double half_width_around_start(const Box& box, int j) {
  if (!box.step.empty()) return std::min(2.5 * box.step[j], kLargestCoordinate);
  const double size = std::abs(box.start[j]);
  const bool tells_no_scale = box.variables[j].whole ? size < 2 : size < kSmallestStep;
  return 2.5 * (tells_no_scale ? 1 : size / 2);
}

}  // namespace

Frame::Frame(const Box& box, Precision wanted) {
  const bool needs_point =
      !box.start.empty() || !box.step.empty() || std::ranges::any_of(box.variables, is_wide);
  region_.precision = needs_point ? Precision::point : wanted;
  for (int j = 0; j < box.dimension(); ++j) {
    box.variables[j].values.empty() ? add_range(box, j) : add_listed(box, j);
    const Mapping& mapping = mappings_.back();
    is_identity_ &=
        mapping.offset == 0 && mapping.factor == 1 && region_.coordinates[j].levels == 0;
  }
}

void Frame::add_listed(const Box& box, int j) {
  const std::vector<double>& values = box.variables[j].values;
  const int levels = static_cast<int>(values.size());
  mappings_.push_back({values[0], values[0], values[0], 0, values});
  // With one level it is a real variable of no width.
  region_.coordinates.push_back({.levels = levels > 1 ? levels : 0});
  if (!box.start.empty()) {
    const auto level = static_cast<int>(std::ranges::find(values, box.start[j]) - values.begin());
    region_.start.push_back(levels > 1 ? position_of_level(level, levels) : 0);
  }
  if (!box.step.empty()) {
    const auto [least, greatest] = std::ranges::minmax(values);
    region_.step.push_back(greatest > least ? 2 * kBound * box.step[j] / (greatest - least) : 1);
  }
}

void Frame::add_range(const Box& box, int j) {
  const Variable& given = box.variables[j];
  const bool open = std::isinf(given.upper - given.lower);
  const auto [lower, upper, whole, unused] = open ? closed(given, box.start[j]) : given;
  Mapping mapping{lower, upper, (lower + upper) / 2, (upper - lower) / (2 * kBound)};
  Coordinate coordinate{.open = open};
  if (whole && upper > lower) {
    coordinate.levels = static_cast<int>(upper - lower + 1);
  } else if (region_.precision == Precision::point && mapping.factor >= kSmallestStep) {
    coordinate = {0, lower, upper, open, mapping.offset, mapping.factor};
    mapping = {lower, upper, 0, 1};
  }
  const bool is_fixed = mapping.factor < kSmallestStep;
  const auto length = [&](double in_user_units) {
    return is_fixed ? 1 : in_user_units / mapping.factor;
  };
  if (!box.start.empty()) region_.start.push_back(length(box.start[j] - mapping.offset));
  if (!box.step.empty()) region_.step.push_back(length(box.step[j]));
  if (open) {
    coordinate.centre = region_.start.back();
    coordinate.unit = length(half_width_around_start(box, j)) / kBound;
  }
  mappings_.push_back(mapping);
  region_.coordinates.push_back(coordinate);
}

void Frame::to_user(int j, const double* points, int rows, int lanes, double* mapped) const {
  const Mapping& mapping = mappings_[j];
  const auto for_each = [&](auto map) {
    for (std::size_t row = 0; row < static_cast<std::size_t>(rows); ++row) {
      const std::size_t first = (row * mappings_.size() + j) * lanes;
      for (std::size_t i = first; i < first + lanes; ++i) mapped[i] = map(points[i]);
    }
  };
  const Coordinate c = region_.coordinates[j];
  if (c.levels > 0) {
    return for_each([&](double x) {
      if (!std::isfinite(x)) return x;
      const int level = level_at(x, c.levels);
      return mapping.values.empty() ? mapping.lower + level : mapping.values[level];
    });
  }
  for_each([c, lower = mapping.lower, upper = mapping.upper, offset = mapping.offset,
            factor = mapping.factor](double x) {
    const double value = offset + x * factor;
    // Rounding must not take a point that is in the box out of it.
    return x < c.lower || x > c.upper ? value : std::clamp(value, lower, upper);
  });
}

void Frame::to_user(std::span<const double> points, std::vector<double>& mapped) const {
  const int d = static_cast<int>(mappings_.size());
  const int rows = static_cast<int>(points.size()) / d;
  mapped.resize(points.size());
  for (int j = 0; j < d; ++j) to_user(j, points.data(), rows, 1, mapped.data());
}

}  // namespace cmatune
