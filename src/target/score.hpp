// What runs give.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "simd/stream.hpp"
#include "space/schema.hpp"

namespace cmatune {

/// Some of a candidate's runs.
struct RunRange {
  int first = 0;
  int count = 0;

  bool operator==(const RunRange&) const = default;
};

/// Runs to make. Run r draws from `stream.child(r)`, and its result depends on nothing else.
struct Request {
  Configuration configuration;
  Stream stream;
  RunRange runs;
};

/// One entry per run.
struct RunResults {
  /// Out of `CaseSet::most_earned`. Whole numbers add up alike in any order.
  std::vector<std::int64_t> earned;
  /// Of the objective.
  std::vector<std::int64_t> evaluations;
  /// [run][target]; 0 = never hit.
  std::vector<std::uint32_t> hitting_times;
  /// How many of the runs hit the last target.
  int solved = 0;
  /// If the target `has_costs`.
  std::vector<double> costs = {};
  /// If the cases have `targets`: the best value when the run ended, at its budget or its last
  /// target. It is f − f_opt for BBOB, else in the user's sign, and infinite if none was finite.
  std::vector<double> final_values = {};

  void append(const RunResults& more);
};

struct DimensionScore {
  int dimension = 0;
  double value = 0;

  bool operator==(const DimensionScore&) const = default;
};

struct Score {
  /// From 0 to 1, the more the better: the share that the runs earned.
  double value = 0;
  /// The cases are fixed, so only the spread within each counts, where each has two runs or more.
  double standard_error = 0;
  /// The share of the runs that hit the last target.
  double solved = 0;
  /// The mean, if the target `has_costs`.
  double cost = 0;
  /// For each of `CaseSet::dimensions`, if these are all the runs of a candidate.
  std::vector<DimensionScore> by_dimension = {};
  /// Of a validation, if the cases have `targets`: see target/ecdf.hpp.
  std::vector<double> ecdf = {};

  bool operator==(const Score&) const = default;
};

class CaseSet;

/// Of consecutive runs.
Score score_of(const CaseSet& cases, const RunResults& results);

/// A point that has no value because a user's code kept failing on it.
struct FailedPoint {
  int index = 0;
  /// One line that completes "the objective …".
  std::string reason;
};

/// Those that ranked last for that reason. They are counted for the user's sake, and not stored.
struct FailureCount {
  std::int64_t count = 0;
  std::string reason;  ///< That of the first.

  void add(const FailureCount& more) {
    if (count == 0) reason = more.reason;
    count += more.count;
  }
};

/// In the user's sign.
struct PointValues {
  std::vector<double> values;
  std::vector<FailedPoint> failures;
};

void fields(auto& wire, Stream& stream) { wire(stream.first, stream.second); }
void fields(auto& wire, RunRange& runs) { wire(runs.first, runs.count); }
void fields(auto& wire, Request& r) { wire(r.configuration, r.stream, r.runs); }
void fields(auto& wire, RunResults& r) {
  wire(r.earned, r.evaluations, r.hitting_times, r.solved);
  since_format_2(wire, r.costs, r.final_values);
}
void fields(auto& wire, DimensionScore& score) { wire(score.dimension, score.value); }
void fields(auto& wire, Score& score) {
  wire(score.value, score.standard_error, score.solved);
  since_format_2(wire, score.cost, score.by_dimension, score.ecdf);
}
void fields(auto& wire, FailedPoint& point) { wire(point.index, point.reason); }
void fields(auto& wire, FailureCount& failed) { wire(failed.count, failed.reason); }
void fields(auto& wire, PointValues& p) { wire(p.values, p.failures); }

}  // namespace cmatune
