#include "minimize/report/answer.hpp"

#include <algorithm>
#include <cmath>

namespace cmatune {
namespace {

bool is_same_point(const EvaluationTable& table, std::size_t a, std::size_t b) {
  return std::ranges::equal(table.point(a), table.point(b));
}

/// Of the values of one point, in the rows from `first` to before `end`.
BestPoint mean_point(const EvaluationTable& table, std::size_t first, std::size_t end) {
  Repeats repeats;
  for (std::size_t row = first; row < end; ++row) repeats.add(table.values[row]);
  std::size_t found = 0;
  while (!is_same_point(table, found, first)) ++found;
  const std::span<const double> x = table.point(first);
  return {{x.begin(), x.end()}, repeats.mean, table.numbers[found], repeats.standard_error()};
}

/// The first row in which the best point so far gave another value.
std::optional<std::size_t> first_sign_of_noise(const EvaluationTable& table,
                                               std::span<const std::size_t> improving) {
  for (std::size_t i = 0; i < improving.size(); ++i) {
    const std::size_t best = improving[i];
    const std::size_t last = i + 1 < improving.size() ? improving[i + 1] : table.size() - 1;
    for (std::size_t row = best + 1; row <= last; ++row) {
      if (is_same_point(table, row, best) && differ_by_noise(table.values[best], table.values[row]))
        return row;
    }
  }
  return {};
}

}  // namespace

std::vector<std::size_t> improving_rows(const EvaluationTable& table, double sign) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const double value = table.values[row];
    if (std::isfinite(value) && (rows.empty() || sign * value < sign * table.values[rows.back()]))
      rows.push_back(row);
  }
  return rows;
}

std::optional<BestPoint> answer_in(const EvaluationTable& table, double sign) {
  const std::vector<std::size_t> improving = improving_rows(table, sign);
  if (improving.empty()) return {};
  const std::optional<std::size_t> check = first_sign_of_noise(table, improving);
  if (!check) {
    const std::size_t row = improving.back();
    const std::span<const double> x = table.point(row);
    return BestPoint{{x.begin(), x.end()}, table.values[row], table.numbers[row]};
  }
  // A race ends with its winner many times in a row. The first of those may still be of the race.
  for (std::size_t end = table.size(), first = 0; end > *check; end = first) {
    for (first = end - 1; first > 0 && is_same_point(table, first - 1, first);) --first;
    const auto values = std::span(table.values).subspan(first + 1, end - first - 1);
    if (std::ranges::count_if(values, [](double value) { return std::isfinite(value); }) >= 2)
      return mean_point(table, first + 1, end);
  }
  return mean_point(table, *check, *check + 1);
}

}  // namespace cmatune
