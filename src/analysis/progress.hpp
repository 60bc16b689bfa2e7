// How a repetition went, by the inner runs spent. That is the one measure that all tuners share:
// the rows of some have all of a candidate's runs, those of others only a few.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "study/records.hpp"
#include "tuning/coordinates.hpp"

namespace cmatune {

/// The best observed score after each of `points` equal parts of `total` inner runs. NaN before the
/// first row, and after the last. Consecutive rows are pooled until they have `full_runs`, so that
/// luck plays the same part for every tuner.
std::vector<double> best_observed(std::span<const Row> rows, int full_runs, std::int64_t total,
                                  int points);

/// The mean score of the runs within each of those parts, which no selection flatters; NaN if none.
std::vector<double> mean_observed(std::span<const Row> rows, std::int64_t total, int points);

/// Where along one axis a tuner spent its runs, as time went on.
struct Occupancy {
  int bands = 0;  ///< Equal parts of the axis, or its levels if they are few.
  bool band_per_level = false;
  /// [period][band]: the share of the period's runs. Settings that ignore the axis are in no band.
  std::vector<std::vector<double>> shares;
};

Occupancy occupancy(std::span<const Row> rows, const Space& space, const Axis& axis, int periods);

/// The position of a value among the bands, from 0 to their number.
double band_position(const Occupancy& occupancy, const Axis& axis, Value value);

}  // namespace cmatune
