#include "runner/cost_scale.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "simd/scalar.hpp"

namespace cmatune {
namespace {

using Costs = std::vector<std::vector<double>>;

TEST(CostScale, GivesInstancesOfAnySizeTheSameSay) {
  for (const CostAxis axis : {CostAxis::linear, CostAxis::log}) {
    const auto scales = scales_from(Costs{{1, 2, 4, 9}, {1e9, 2e9, 4e9, 9e9}}, axis);
    EXPECT_NEAR(scales[0].score(0.5), scales[1].score(0.5e9), 1e-12);
    EXPECT_GT(scales[0].score(0.5), 0.6);
  }
}

TEST(CostScale, TellsSmallErrorsApartIfAllCostsArePositive) {
  const auto gain = [](const Costs& costs) {
    const CostScale scale = scales_from(costs, CostAxis::automatic).front();
    return scale.score(1e-6) - scale.score(1e-3);
  };
  EXPECT_GT(gain({{0.1, 1, 10, 100}}), 0.03);
  EXPECT_LT(gain({{-0.1, 1, 10, 100}}), 0.001);
}

TEST(CostScale, IsNotStretchedByAPenalty) {
  const CostScale scale = scales_from(Costs{{-3, -2, -1, 1e30}}, CostAxis::automatic).front();
  EXPECT_GT(scale.score(-3) - scale.score(-1), 0.2);
}

TEST(CostScale, NeverRanksAHigherCostAboveALowerOne) {
  Random random(Stream(1));
  const auto any_cost = [&] {
    return random.below(8) == 0
               ? 0
               : (random.below(4) == 0 ? -1 : 1) * std::pow(10, 616 * random.uniform() - 308);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    Costs costs{{any_cost()}, {}, {}};
    for (auto& own : costs) {
      for (int i = random.below(4); i > 0; --i) own.push_back(any_cost());
    }
    for (const CostScale& scale : scales_from(costs, static_cast<CostAxis>(trial % 3))) {
      const double a = any_cost();
      const double b = any_cost();
      const double better = scale.score(std::min(a, b));
      const double worse = scale.score(std::max(a, b));
      ASSERT_TRUE(worse >= 0 && worse <= better + 1e-15 && better <= 1)
          << trial << ' ' << worse << ' ' << better;
      ASSERT_EQ(scale.score(INFINITY), 0);
    }
  }
}

}  // namespace
}  // namespace cmatune
