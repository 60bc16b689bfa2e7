#include "minimize/continuation.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "study/model_check.hpp"

namespace cmatune {
namespace {

/// Among the first `rows`, and in the box. For a noisy objective it is the point that was being
/// measured at their end.
std::optional<std::size_t> best_row(const EvaluationTable& table, std::size_t rows, const Box& box,
                                    double sign) {
  const auto is_usable = [&](std::size_t row) {
    return std::isfinite(table.values[row]) && box.contains(table.point(row));
  };
  if (rows > 1 && is_usable(rows - 1) &&
      std::ranges::equal(table.point(rows - 1), table.point(rows - 2)) &&
      differ_by_noise(table.values[rows - 1], table.values[rows - 2])) {
    return rows - 1;
  }
  std::optional<std::size_t> best;
  for (std::size_t row = 0; row < rows; ++row) {
    const bool is_better = !best || sign * table.values[row] < sign * table.values[*best];
    if (is_better && is_usable(row)) best = row;
  }
  return best;
}

bool holds_point(const EvaluationTable& table, std::size_t rows, std::span<const double> x) {
  for (std::size_t row = 0; row < rows; ++row) {
    if (std::ranges::equal(table.point(row), x)) return true;
  }
  return false;
}

/// The median distance from `centre` of the last few other points, in each variable. One that did
/// not vary gets a millionth of its size.
std::vector<double> recent_spread(const EvaluationTable& table, std::size_t rows,
                                  std::span<const double> centre) {
  std::vector<std::size_t> recent;
  for (std::size_t row = rows; row-- > 0 && recent.size() < 10 + 2 * centre.size();) {
    if (!std::ranges::equal(table.point(row), centre)) recent.push_back(row);
  }
  if (recent.empty()) return {};
  std::vector<double> spread;
  for (std::size_t j = 0; j < centre.size(); ++j) {
    std::vector<double> distances;
    for (const std::size_t row : recent) {
      const double distance = std::abs(table.point(row)[j] - centre[j]);
      if (distance > 0) distances.push_back(distance);
    }
    const double size = centre[j] == 0 ? 1 : std::abs(centre[j]);
    spread.push_back(std::clamp(distances.empty() ? 1e-6 * size : median(distances), kSmallestStep,
                                kLargestCoordinate));
  }
  return spread;
}

Witness witness_at(const EvaluationTable& table, std::span<const double> x) {
  constexpr std::size_t kMostValues = 20;
  Witness witness{.x = {x.begin(), x.end()}};
  // The latest values, since the first may be the luck for which the point was chosen.
  for (std::size_t row = table.size(); row-- > 0 && witness.values.size() < kMostValues;) {
    if (std::ranges::equal(table.point(row), x)) witness.values.push_back(table.values[row]);
  }
  return witness;
}

}  // namespace

MinimizerSpec continued(MinimizerSpec spec, const SearchOrigin& origin,
                        const EvaluationTable& recorded, double sign) {
  if (spec.noise_checks_from) spec.noise_checks_from = origin.noise_checks_from;
  if (origin.spent == 0) return spec;
  spec.spent = origin.spent;
  spec.stream = spec.stream.child("after").child(origin.spent);
  const std::size_t rows =
      std::ranges::upper_bound(recorded.numbers, origin.spent) - recorded.numbers.begin();
  if (const std::optional<std::size_t> best = best_row(recorded, rows, spec.box, sign)) {
    const std::span<const double> x = recorded.point(*best);
    // The searches of format 1 did not evaluate the start, and the answer must be no worse.
    if (!holds_point(recorded, rows, spec.box.start)) spec.first_point = spec.box.start;
    spec.box.start.assign(x.begin(), x.end());
    spec.box.step = recent_spread(recorded, rows, x);
    spec.known_start = {spec.box.start, sign * recorded.values[*best], recorded.numbers[*best]};
  }
  return spec;
}

std::vector<Witness> witnesses_in(const EvaluationTable& recorded, const Box& box, double sign) {
  const std::optional<std::size_t> best = best_row(recorded, recorded.size(), box, sign);
  if (!best) return {};
  std::vector<Witness> witnesses{witness_at(recorded, recorded.point(*best))};
  for (std::size_t row = 0; row < recorded.size() && witnesses.size() < 2; ++row) {
    const std::span<const double> x = recorded.point(row);
    if (std::isfinite(recorded.values[row]) && box.contains(x) &&
        !std::ranges::equal(x, witnesses[0].x))
      witnesses.push_back(witness_at(recorded, x));
  }
  return witnesses;
}

}  // namespace cmatune
