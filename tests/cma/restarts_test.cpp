#include "cma/restarts.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "cma/driver.hpp"
#include "support/random_settings.hpp"

namespace cmatune::test {
namespace {

const Region kSquare{std::vector<Coordinate>(2)};

std::vector<int> lambdas(const Settings& settings, int count) {
  RestartPlan plan(settings, kSquare, kLargestBudget, Stream(1));
  std::vector<int> sizes{plan.segment().lambda};
  while (std::ssize(sizes) < count && plan.advance({100 * std::ssize(sizes), 0})) {
    sizes.push_back(plan.segment().lambda);
  }
  return sizes;
}

int generations_of_first_segment(const Settings& settings, const Function& function) {
  const auto search = make_search(continuous_spec(settings, 2));
  int generations = 0;
  for (; search->restarts() == 0; ++generations) step(*search, function);
  return generations;
}

TEST(Restarts, PopulationsGrowAsSet) {
  EXPECT_EQ(lambdas({.lambda = 128}, 6), (std::vector{128, 256, 512, 1024, 1024, 1024}));
  EXPECT_EQ(lambdas({.lambda = 4, .growth = 1.5}, 4), (std::vector{4, 6, 9, 14}));
  EXPECT_EQ(lambdas({.lambda = 6, .restart = Restart::same}, 3), (std::vector{6, 6, 6}));
  EXPECT_EQ(lambdas({.lambda = 6, .restart = Restart::none}, 3), std::vector{6});
}

TEST(Restarts, BipopBalancesLargeAndSmall) {
  const Settings settings{.lambda = 6, .restart = Restart::bipop};
  RestartPlan plan(settings, kSquare, kLargestBudget, Stream(1));
  std::int64_t used = 1000;
  for (const int large : {12, 24, 48, 96}) {
    plan.advance({used, 0});
    EXPECT_EQ(plan.segment().lambda, large);
    EXPECT_EQ(plan.segment().sigma, 2);
    used += 300;
    for (int small = 0; small < 3; ++small, used += 100) {
      plan.advance({used, 0});
      const Segment& segment = plan.segment();
      EXPECT_TRUE(segment.lambda >= 6 && segment.lambda <= large / 2 && segment.lambda % 2 == 0);
      EXPECT_TRUE(segment.sigma >= 0.02 && segment.sigma < 2);
    }
  }
}

TEST(Restarts, FlatValuesEndASegmentAfterTwoGenerations) {
  EXPECT_EQ(generations_of_first_segment({}, [](const Point&) { return 1.0; }), 2);
  EXPECT_EQ(generations_of_first_segment({}, [](const Point&) { return NAN; }), 2);
}

TEST(Restarts, TheStallToleranceFollowsTheValuesScale) {
  const auto generations = [](double tolerance, double scale) {
    return generations_of_first_segment({.stall_tolerance = tolerance},
                                        [&](const Point& x) { return scale * (1 + sphere(x)); });
  };
  EXPECT_LT(generations(1e-2, 1) + 15, generations(1e-12, 1));
  EXPECT_EQ(generations(1e-4, 0x1p-70), generations(1e-4, 0x1p70));
}

TEST(Restarts, ASmallSegmentSpendsAShareOfTheLastLargeOne) {
  const Settings settings{.lambda = 10, .restart = Restart::bipop, .bipop_cap = 0.25};
  RestartPlan plan(settings, kSquare, kLargestBudget, Stream(1));
  plan.advance({1000, 0});
  EXPECT_EQ(plan.segment().last_evaluation, INFINITY);
  plan.advance({3000, 0});
  EXPECT_EQ(plan.segment().last_evaluation, 3500);
}

TEST(Restarts, StagnationEndsASegmentWhoseValuesChangeButDoNotImprove) {
  const auto generations = [](double stagnation) {
    const auto search = make_search(continuous_spec({.stagnation = stagnation}, 10));
    Random noise(Stream(1));
    int count = 0;
    for (; search->restarts() == 0; ++count) {
      step(*search, [&](const Point& x) { return sphere(x) + noise.uniform(); });
    }
    return count;
  };
  EXPECT_LT(2 * generations(0.5), generations(0));
}

TEST(Restarts, AConditionNumberAboveTheLimitIsABreakdown) {
  for (const int d : {2, 3}) {
    SearchSpec spec = continuous_spec({.lambda = 30}, d);
    spec.breakdown_only = true;
    const auto search = make_search(spec);
    double condition = 1;
    while (search->restarts() == 0) {
      const Point c = search->distribution().covariance;
      condition = c.back() / c.front();
      step(*search, [](const Point& x) { return 1e30 * x[0] * x[0] + sphere(x); });
    }
    EXPECT_TRUE(condition > 1e12 && condition <= 1e14) << condition << " in dimension " << d;
  }
}

TEST(Search, KeepsBudgetAndBoxWithAnySettingsAndGivesTheSameBitsEverywhere) {
  Random random(Stream(2));
  for (int trial = 0; trial < 300; ++trial) {
    SearchSpec spec = continuous_spec(random_settings(random), 1 + random.below(11), trial);
    SCOPED_TRACE(describe(spec.settings));
    spec.budget = 1 + random.below(400);
    spec.region.coordinates[0].levels = trial % 3 == 0 ? 2 + random.below(20) : 0;
    const auto search = make_search(spec);
    const auto portable = make_search(spec, Isa::portable);
    const double bound = spec.settings.bound_correction == BoundCorrection::none ? 1e200 : 5;
    const auto patchy = [](const Point& x) { return x[0] > 2 ? NAN : sphere(x); };
    std::int64_t evaluations = 0;
    while (!search->ask().empty()) {
      ASSERT_TRUE(std::ranges::equal(search->ask(), portable->ask()));
      ASSERT_TRUE(
          std::ranges::all_of(search->ask(), [&](double x) { return std::abs(x) <= bound; }));
      const std::vector<double> values = step(*search, patchy);
      portable->tell(values);
      evaluations += std::ssize(values);
    }
    EXPECT_LE(evaluations, spec.budget);
    EXPECT_TRUE(evaluations == spec.budget || spec.settings.restart == Restart::none);
  }
}

}  // namespace
}  // namespace cmatune::test
