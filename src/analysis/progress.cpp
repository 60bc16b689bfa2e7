#include "analysis/progress.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace cmatune {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct RunMean {
  double sum = 0;
  double runs = 0;

  void add(double score, double count) {
    sum += score * count;
    runs += count;
  }
  [[nodiscard]] double mean() const { return runs > 0 ? sum / runs : kNoValue; }
};

/// Calls `visit(row, part, runs)` for the runs that each row has within each part of `total`.
void spread_over_parts(std::span<const Row> rows, std::int64_t total, int parts,
                       const auto& visit) {
  // Times `parts`, so that the ends of the parts are whole numbers.
  std::int64_t spent = 0;
  for (const Row& row : rows) {
    const std::int64_t end = spent + std::int64_t{row.candidate.runs.count} * parts;
    while (spent < std::min(end, total * parts)) {
      const std::int64_t part = spent / total;
      const std::int64_t next = std::min(end, (part + 1) * total);
      visit(row, part, static_cast<double>(next - spent) / parts);
      spent = next;
    }
  }
}

}  // namespace

std::vector<double> best_observed(std::span<const Row> rows, int full_runs, std::int64_t total,
                                  int points) {
  std::vector<double> curve(points, kNoValue);
  double best = kNoValue;
  std::int64_t spent = 0;
  int point = 0;
  RunMean pooled;
  for (const Row& row : rows) {
    spent += row.candidate.runs.count;
    while (point < points && (point + 1) * total < spent * points) curve[point++] = best;
    pooled.add(row.score.value, row.candidate.runs.count);
    if (pooled.runs >= full_runs) best = std::fmax(best, std::exchange(pooled, {}).mean());
  }
  if (point < points) curve[point] = best;
  return curve;
}

std::vector<double> mean_observed(std::span<const Row> rows, std::int64_t total, int points) {
  std::vector<RunMean> parts(points);
  spread_over_parts(rows, total, points, [&](const Row& row, std::int64_t part, double runs) {
    parts[part].add(row.score.value, runs);
  });
  std::vector<double> curve(points);
  std::ranges::transform(parts, curve.begin(), &RunMean::mean);
  return curve;
}

Occupancy occupancy(std::span<const Row> rows, const Space& space, const Axis& axis, int periods) {
  constexpr int kMostBands = 10;
  const Parameter& parameter = *axis.domain().parameter;
  // Categories have no neighbours to share a band with.
  const bool are_categories = parameter.kind == ParameterKind::choice && !parameter.ordered;
  const bool per_level = axis.levels() > 0 && (axis.levels() <= kMostBands || are_categories);
  Occupancy result{per_level ? axis.levels() : kMostBands, per_level};
  result.shares.assign(periods, std::vector<double>(result.bands));
  std::int64_t total = 0;
  for (const Row& row : rows) total += row.candidate.runs.count;
  spread_over_parts(rows, total, periods, [&](const Row& row, std::int64_t period, double runs) {
    const Configuration& configuration = row.candidate.configuration;
    const Value value = parameter.get(configuration);
    if (!axis.domain().contains(value) || !is_active(space, parameter, configuration)) return;
    const int band = std::min<int>(band_position(result, axis, value), result.bands - 1);
    result.shares[period][band] += runs * periods / total;
  });
  return result;
}

double band_position(const Occupancy& occupancy, const Axis& axis, Value value) {
  const double position = axis.position_of(value);
  return occupancy.band_per_level ? axis.level_at(position) + 0.5 : position * occupancy.bands;
}

}  // namespace cmatune
