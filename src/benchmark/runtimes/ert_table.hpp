// The figures of COCO's tables: how long optimisers take to some targets, and who is fastest.
#pragma once

#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

/// The two-sided p-value of COCO's rank-sum test, if `a` ranks better than `b` and its ERT and mean
/// evaluations agree; else 1. Runs are compared within the length of the shortest that failed: by
/// their hitting times, or else by how far they had come.
double p_value_of_lead(const ObservedRuns& a, const ObservedRuns& b, int target);

struct ErtCell {
  double ert = 0;
  double dispersion = 0;
  int successes = 0;
  /// Whether it has the lowest ERT or, if nobody hit, the lowest median of final errors. The
  /// reference takes no part.
  bool is_best = false;
  /// For the best: the largest `p_value_of_lead` against another, times the section's functions
  /// (Bonferroni). Else 1.
  double p_value = 1;
};

struct ErtRow {
  std::size_t optimiser = 0;
  std::vector<ErtCell> cells;  ///< One for each of `table_targets`.
};

/// Of the optimisers that have runs on the function.
std::vector<ErtRow> ert_rows(const Runtimes& runtimes, const Section& section,
                             const FunctionRuns& function);

/// Those that a table shows: COCO's 1e1, 1, 1e-1, 1e-2, 1e-3, 1e-5 and 1e-7, and 1e-8; or else as
/// many, evenly spread.
std::vector<int> table_targets(const Section& section);

/// As in "1e-05", or "#12" where the targets differ between instances.
std::string target_label(const Section& section, int target);

double median_final_error(const ObservedRuns& runs);

/// In about five letters at most, as in "12345" or "1.2e5"; "inf" if infinite.
std::string runtime_text(double evaluations);
/// "*" for p < 0.05, "*2" for p < 0.01, "*3" for p < 0.001, and so on up to "*9".
std::string significance_mark(double p);

}  // namespace cmatune
