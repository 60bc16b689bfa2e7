#include "benchmark/runtimes/shares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/statistics.hpp"
#include "benchmark/runtimes/restarts.hpp"
#include "problems/measure.hpp"

namespace cmatune {
namespace {

/// A run that went on beyond the budget is known to have been at its last target then.
double run_score(const Section& section, const ObservedRun& run, MeasureKind measure) {
  const auto targets = std::span(*run.targets).subspan(section.first_target);
  std::vector<std::uint32_t> times;
  for (int t = section.first_target; run.hit(t) && run.hitting_times[t] <= section.budget; ++t)
    times.push_back(static_cast<std::uint32_t>(run.hitting_times[t]));
  const bool went_on = run.evaluations > section.budget && !times.empty();
  const double gap = went_on ? targets[times.size() - 1] : run.final_error;
  return 1.0 * earned_by(measure, {targets, times, gap, section.budget}) /
         most_earned_by(measure, section.counted_targets(), section.budget);
}

std::vector<WeightedRuntime> plain_runtimes(const ObservedRuns& runs, int target) {
  std::vector<WeightedRuntime> runtimes;
  for (const ObservedRun& run : runs) {
    if (run.hit(target)) runtimes.push_back({1.0 * run.hitting_times[target], 1.0 / runs.size()});
  }
  return runtimes;
}

}  // namespace

PooledScores pooled_scores(const Section& section, const FunctionGroup& group,
                           std::size_t optimiser) {
  PooledScores sums;
  const int last = section.target_count - 1;
  const double functions = group.functions.size();
  double variance = 0;
  for (const FunctionRuns* function : group.functions) {
    const ObservedRuns& runs = function->runs[optimiser];
    const double weight = 1 / (functions * runs.size());
    std::vector<double> areas;
    for (const ObservedRun& run : runs) {
      areas.push_back(run_score(section, run, MeasureKind::auc));
      sums.log_auc += weight * run_score(section, run, MeasureKind::log_auc);
      sums.final += weight * run_score(section, run, MeasureKind::final);
      if (run.hit(last) && run.hitting_times[last] <= section.budget) sums.solved += weight;
    }
    const double area = mean(areas);
    sums.auc += area / functions;
    double squares = 0;
    for (const double one : areas) squares += (one - area) * (one - area);
    variance += runs.size() > 1 ? squares / (runs.size() - 1) * weight / functions : NAN;
  }
  sums.auc_error = std::sqrt(variance);
  return sums;
}

std::vector<double> target_shares(const Section& section, const FunctionGroup& group,
                                  std::size_t optimiser, std::span<const double> budgets,
                                  Restarts restarts) {
  std::vector<double> gains(budgets.size() + 1);
  const double pairs = 1.0 * group.functions.size() * section.counted_targets();
  for (const FunctionRuns* function : group.functions) {
    const ObservedRuns& runs = function->runs[optimiser];
    for (int t = section.first_target; t < section.target_count; ++t) {
      for (const auto& [evaluations, weight] :
           restarts == Restarts::none ? plain_runtimes(runs, t) : simulated_restarts(runs, t)) {
        gains[std::ranges::lower_bound(budgets, evaluations / section.dimension) -
              budgets.begin()] += weight / pairs;
      }
    }
  }
  gains.pop_back();
  std::partial_sum(gains.begin(), gains.end(), gains.begin());
  for (double& share : gains) share = std::min(share, 1.0);
  return gains;
}

std::vector<double> round_budgets(const Section& section) {
  const double whole = 1.0 * section.budget / section.dimension;
  std::vector<double> budgets{10, 25, 50, 100, 250, 500, 1000};
  while (budgets.back() < whole) budgets.push_back(10 * budgets.back());
  std::erase_if(budgets, [&](double budget) { return budget >= whole; });
  budgets.push_back(whole);
  return budgets;
}

}  // namespace cmatune
