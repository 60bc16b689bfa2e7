#include <gtest/gtest.h>

#include <cmath>

#include "cma/parameters.hpp"
#include "minimize/report/answer.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

double bowl_at(std::span<const double> x) { return x[0] * x[0] + x[1] * x[1]; }

/// A whole run of the CMA-ES, recorded with values times `sign`.
std::pair<EvaluationTable, BestPoint> recorded_run(int seed, double noise, double sign) {
  Minimizer search({.box = {std::vector(2, Variable::real(-5, 5))},
                    .stream = Stream(seed),
                    .budget = 400,
                    .noise_checks_from = 0});
  Random random(Stream(seed).child("noise"));
  EvaluationTable table{2};
  while (!search.ask().empty()) {
    std::vector<double> values;
    for (auto points = search.ask(); !points.empty(); points = points.subspan(2)) {
      values.push_back(points[0] < -3 ? -INFINITY : bowl_at(points) + noise * random.normal());
      table.insert({table.last_number() + 1, 0, {points[0], points[1]}, sign * values.back()});
    }
    search.tell(values);
  }
  return {table, search.best().value_or(BestPoint{})};
}

TEST(RecordAnswer, IsThatOfTheSearch) {
  for (const double sign : {1, -1}) {
    const auto [table, best] = recorded_run(1, 0, sign);
    const BestPoint answer = answer_in(table, sign).value_or(BestPoint{});
    EXPECT_EQ(answer.x, best.x);
    EXPECT_EQ(answer.value, sign * best.value);
    EXPECT_EQ(answer.found_at, best.found_at);
    EXPECT_FALSE(answer.standard_error);
  }
}

TEST(RecordAnswer, OwesNothingToLuck) {
  constexpr int kRuns = 100;
  double bias = 0;
  for (int seed = 0; seed < kRuns; ++seed) {
    const auto [table, best] = recorded_run(seed, 1, 1);
    const BestPoint answer = answer_in(table, 1).value_or(BestPoint{});
    ASSERT_EQ(answer.x, best.x);
    EXPECT_LT(answer.standard_error.value_or(NAN), 0.4);
    bias += (answer.value - bowl_at(answer.x)) / kRuns;
  }
  // The lowest single value lies about 3 too low.
  EXPECT_NEAR(bias, 0, 0.07);
}

TEST(RecordAnswer, IsMissingWithoutAFiniteValue) {
  EvaluationTable table{1};
  table.insert({1, 0, {0}, NAN});
  table.insert({2, 0, {1}, -INFINITY});
  EXPECT_FALSE(answer_in(table, 1));
}

}  // namespace
}  // namespace cmatune
