#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "analysis/ecdf.hpp"
#include "analysis/progress.hpp"
#include "support/cma_target.hpp"

namespace cmatune {
namespace {

Row row_of(int lambda, int runs, double score) {
  return {{configuration_of({.lambda = lambda}), {0, runs}}, 0, {score}};
}

/// With −1 for NaN.
std::vector<double> comparable(std::vector<double> curve) {
  std::ranges::replace_if(
      curve, [](double value) { return std::isnan(value); }, -1);
  return curve;
}

TEST(Progress, IsTheRunningMaximumAndEndsWithTheRows) {
  const std::vector<Row> rows{row_of(4, 10, 0.5), row_of(6, 10, 0.25), row_of(8, 10, 0.75)};
  EXPECT_EQ(comparable(best_observed(rows, 10, 50, 5)),
            (std::vector<double>{0.5, 0.5, 0.75, -1, -1}));
}

TEST(Progress, PoolsCandidatesWithFewRuns) {
  const std::vector<Row> rows{row_of(4, 2, 1), row_of(6, 6, 0), row_of(8, 4, 1), row_of(4, 4, 0)};
  EXPECT_EQ(comparable(best_observed(rows, 8, 16, 4)), (std::vector<double>{-1, 0.25, 0.25, 0.5}));
}

TEST(Progress, WeighsTheMeanByRuns) {
  const std::vector<Row> rows{row_of(4, 1, 1), row_of(6, 7, 0.5)};
  EXPECT_EQ(comparable(mean_observed(rows, 12, 3)), (std::vector<double>{0.625, 0.5, -1}));
}

TEST(Occupancy, SharesEachPeriodsRunsAmongTheLevels) {
  const Space space = paper_space();
  const Axis axis(space.entries[find_parameter("lambda")->index].domain);
  // 5 is not in the space.
  const std::vector<Row> rows{row_of(4, 1, 0), row_of(20, 5, 0), row_of(5, 2, 0)};
  const Occupancy result = occupancy(rows, space, axis, 2);
  EXPECT_EQ(result.shares[0], (std::vector<double>{0.25, 0, 0, 0, 0, 0, 0, 0, 0.75}));
  EXPECT_EQ(result.shares[1], (std::vector<double>{0, 0, 0, 0, 0, 0, 0, 0, 0.5}));
}

TEST(Ecdf, CountsAHitFromItsOwnEvaluationOnAndAMissNever) {
  Ecdf ecdf(CmaCases({.budget = 4, .bbob = {{1}}, .targets = {1, 0}}));
  ecdf.add(std::vector<std::uint32_t>{1, 4, 2, 0});
  EXPECT_EQ(ecdf.runs(), 2);
  EXPECT_EQ(ecdf.shares(), (std::vector<double>{0.25, 0.5, 0.5, 0.75}));
}

}  // namespace
}  // namespace cmatune
