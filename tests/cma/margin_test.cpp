#include "cma/margin.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "cma/driver.hpp"
#include "support/reference.hpp"

namespace cmatune::test {
namespace {

TEST(Margin, StepsEqualThoseOfHamanoEtAl) {
  for (const Row& row : read_reference("margin_steps.csv")) {
    const MarginCoordinate after =
        margin_step({number(row, "mean"), number(row, "a")},
                    number(row, "sigma") * std::sqrt(number(row, "c_jj")), integer(row, "levels"),
                    number(row, "alpha"));
    EXPECT_NEAR(after.mean, number(row, "mean_after"), 1e-9);
    EXPECT_NEAR(after.scale / number(row, "a_after"), 1, 1e-9);
  }
}

TEST(Margin, AThresholdBelongsToTheLevelBelow) {
  EXPECT_EQ(level_at(0, 2), 0);
  EXPECT_EQ(level_at(1e-300, 2), 1);
  EXPECT_EQ(level_at(2.5, 3), 1);
  EXPECT_EQ(level_at(std::nextafter(2.5, 3), 3), 2);
  EXPECT_EQ(level_at(-1e300, 3), 0);
  EXPECT_EQ(level_at(1e300, 3), 2);
  for (int level = 0; level < 5000; ++level) {
    ASSERT_EQ(level_at(position_of_level(level, 5000), 5000), level);
  }
}

TEST(Margin, HoldsOnAThresholdWithAVanishingStep) {
  constexpr double kAlpha = 0.01;
  constexpr double kDeviation = 1e-300;
  const MarginCoordinate after = margin_step({2.5, 1}, kDeviation, 3, kAlpha);
  const double spread = kDeviation * after.scale;
  EXPECT_EQ(level_at(after.mean, 3), 1);
  EXPECT_GE(0.5 * std::erfc((after.mean + 2.5) / spread / std::sqrt(2)), kAlpha / 2 * (1 - 1e-9));
  EXPECT_GE(0.5 * std::erfc((2.5 - after.mean) / spread / std::sqrt(2)), kAlpha / 2 * (1 - 1e-9));
}

TEST(Margin, KeepsOtherLevelsWithinReachAfterConvergence) {
  SearchSpec spec = continuous_spec({.restart = Restart::same}, 4);
  spec.region.coordinates = {{0}, {0}, {9}, {2}};
  spec.breakdown_only = true;
  const auto search = make_search(spec);
  const auto mixed = [](const Point& x) {
    return x[0] * x[0] + x[1] * x[1] + std::abs(level_at(x[2], 9) - 6) + level_at(x[3], 2);
  };
  for (int generation = 0; generation < 80; ++generation) step(*search, mixed);
  ASSERT_EQ(search->restarts(), 0);
  ASSERT_LT(std::abs(search->distribution().mean[0]), 1e-3);
  int others[2] = {};
  for (int generation = 0; generation < 50; ++generation) {
    for (const Point& x : asked_points(*search)) {
      others[0] += static_cast<int>(level_at(x[2], 9) != 6);
      others[1] += static_cast<int>(level_at(x[3], 2) != 0);
    }
    step(*search, mixed);
  }
  // Of 400 points, one in 32 is expected.
  for (const int count : others) EXPECT_TRUE(count >= 4 && count < 100) << count;
}

}  // namespace
}  // namespace cmatune::test
