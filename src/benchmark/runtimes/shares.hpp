// The share of targets that runs reach within a budget. Each function of a group counts alike,
// and the optimiser must have runs on all.
#pragma once

#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

/// The measures of tuning, on the targets that count and within the section's budget.
struct PooledScores {
  double auc = 0;
  double auc_error = 0;  ///< Its standard error; NaN with one run per function.
  double log_auc = 0;
  double final = 0;
  double solved = 0;  ///< The share of the runs that hit the last target.
};

PooledScores pooled_scores(const Section& section, const FunctionGroup& group,
                           std::size_t optimiser);

enum class Restarts { none, simulated };

/// At each of some rising numbers of evaluations per dimension. With simulated restarts this is
/// COCO's empirical cumulative distribution function (ECDF) of runtimes.
std::vector<double> target_shares(const Section& section, const FunctionGroup& group,
                                  std::size_t optimiser, std::span<const double> budgets,
                                  Restarts restarts);

/// The range of COCO's figures, per dimension.
constexpr double kEcdfDecades[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

/// Per dimension: 10, 25, 50, 100, 250, 500, each further power of ten, and the section's own.
std::vector<double> round_budgets(const Section& section);

}  // namespace cmatune
