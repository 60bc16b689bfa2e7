#include "cma/box.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cmatune/error.hpp"

namespace cmatune {
namespace {

bool in_range(double value) { return std::abs(value) <= kLargestCoordinate; }
bool is_whole(double value) { return value == std::floor(value); }

bool takes(const Variable& variable, double value) {
  if (!variable.values.empty()) return std::ranges::count(variable.values, value) > 0;
  return in_range(value) && value >= variable.lower && value <= variable.upper;
}

void check_variable(const Variable& variable, int number, bool has_start) {
  const auto refuse = [&](std::string_view allowed) {
    throw InputError(fmt::format("variable {} has lower = {} and upper = {}; allowed: {}", number,
                                 variable.lower, variable.upper, allowed));
  };
  if (!std::ranges::all_of(variable.values, in_range)) {
    throw InputError(fmt::format("variable {} lists {}; allowed: finite numbers", number,
                                 *std::ranges::find_if_not(variable.values, in_range)));
  }
  if (!variable.values.empty()) return;
  const double lower = variable.lower;
  const double upper = variable.upper;
  if (!(lower <= upper)) refuse("numbers, the lower not above the upper");
  if (!(in_range(lower) || lower == -INFINITY) || !(in_range(upper) || upper == INFINITY)) {
    refuse("bounds from -1e300 to 1e300, or a lower of -inf or an upper of inf");
  }
  const bool is_open = std::isinf(upper - lower);
  if (is_open && !has_start) refuse("finite bounds, unless a start is given");
  if (variable.whole &&
      (!is_whole(lower) || !is_whole(upper) || (!is_open && upper - lower >= kMostLevels))) {
    refuse("for an integer, whole numbers under 1e9 apart, or an infinite bound");
  }
}

void check_length(std::string_view key, std::span<const double> numbers, int dimension) {
  if (numbers.empty() || std::ssize(numbers) == dimension) return;
  throw InputError(fmt::format("{} has {} numbers; allowed: {}, one per variable", key,
                               numbers.size(), dimension));
}

void check_start(const Variable& variable, int number, double start) {
  if (takes(variable, start)) return;
  throw InputError(fmt::format("start is {} for variable {}; allowed: {}", start, number,
                               variable.values.empty()
                                   ? fmt::format("{} to {}", variable.lower, variable.upper)
                                   : fmt::to_string(fmt::join(variable.values, ", "))));
}

}  // namespace

bool Box::contains(std::span<const double> point) const {
  return std::ranges::equal(variables, point, [](const Variable& variable, double value) {
    return takes(variable, value) && (!variable.whole || is_whole(value));
  });
}

void check_box(const Box& box) {
  const int d = box.dimension();
  if (d < 1 || d > kMostVariables) {
    throw InputError(fmt::format("there are {} variables; allowed: 1 to {}", d, kMostVariables));
  }
  check_length("start", box.start, d);
  check_length("step", box.step, d);
  for (int j = 0; j < d; ++j) {
    check_variable(box.variables[j], j + 1, !box.start.empty());
    if (!box.start.empty()) check_start(box.variables[j], j + 1, box.start[j]);
    if (!box.step.empty() && !(box.step[j] >= kSmallestStep && in_range(box.step[j]))) {
      throw InputError(fmt::format("step is {} for variable {}; allowed: a number from {} to {}",
                                   box.step[j], j + 1, kSmallestStep, kLargestCoordinate));
    }
  }
}

}  // namespace cmatune
