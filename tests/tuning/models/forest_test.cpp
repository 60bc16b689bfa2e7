#include "tuning/models/forest.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "support/cma_target.hpp"
#include "tuning/models/improvement_search.hpp"
#include "tuning/spaces.hpp"

namespace cmatune::test {
namespace {

using LogCost = std::function<double(const Settings&)>;

/// A forest fitted to random points of the extended space.
struct FittedForest {
  FittedForest(int rows, const LogCost& log_cost, Isa isa = active_isa())
      : kernels(model_kernels(isa)), points(rows * features.size()) {
    features.draw(points, random);
    std::vector<double> values(rows);
    for (int row = 0; row < rows; ++row) {
      const auto point = std::span(points).subspan(row * features.size(), features.size());
      values[row] = log_cost(settings_of(features.configuration_at(point)));
    }
    const auto visible = features.visible(points);
    points.assign(visible.begin(), visible.end());
    forest.fit(features, points, values, random, kernels);
  }

  std::vector<CodedPoint> search() {
    return promising_points(forest, features, points, random, kernels);
  }

  Coordinates coordinates{extended_space()};
  Features features{coordinates};
  Random random{Stream(1)};
  ModelKernels kernels;
  std::vector<Code> points;
  Forest forest;
};

double bowl(const Settings& s) {
  return std::abs(s.cs.value_or(0) - 0.3) + (s.matrix == Matrix::cholesky ? 0 : 0.5);
}

TEST(Features, HideExactlyTheInactiveParameters) {
  const Coordinates coordinates(extended_space());
  Features features(coordinates);
  Random random(Stream(2));
  CodedPoint point(features.size());
  for (int trial = 0; trial < 500; ++trial) {
    features.draw(point, random);
    const auto positions = coordinates.point_of(features.configuration_at(point));
    const auto visible = features.visible(point);
    for (int i = 0; i < features.size(); ++i) {
      ASSERT_EQ(visible[i], features.code_at(i, positions.value_or(std::vector<double>{}).at(i)));
    }
  }
}

TEST(Forest, LearnsSetsOfCategoriesThresholdsAndInactivityExactly) {
  const LogCost steps = [](const Settings& s) {
    const bool in_set = s.bound_correction == BoundCorrection::uniform ||
                        s.bound_correction == BoundCorrection::mirror;
    return (in_set ? 4 : 0) + (s.lambda.value_or(0) > 8 ? 2 : 0) + (s.cc ? 1 : 0);
  };
  FittedForest fit(1500, steps);
  CodedPoint point(fit.features.size());
  for (int trial = 0; trial < 200; ++trial) {
    fit.features.draw(point, fit.random);
    const double expected = steps(settings_of(fit.features.configuration_at(point)));
    const auto [mean, variance] = fit.forest.predict(fit.features.visible(point).data());
    ASSERT_NEAR(mean, expected, 1e-9);
    ASSERT_NEAR(variance, 0, 1e-9);
  }
}

TEST(Forest, RecallsNoiseInTheTreesThatSampledIt) {
  Random noise(Stream(3));
  std::vector<double> values;
  const FittedForest fit(500, [&](const Settings&) { return values.emplace_back(noise.normal()); });
  double product = 0;
  double square = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    product += values[row] * fit.forest.predict(&fit.points[row * fit.features.size()]).mean;
    square += values[row] * values[row];
  }
  // A bootstrap sample holds a row with probability 1 − 1/e.
  EXPECT_NEAR(product / square, 0.632, 0.05);
}

// The expected values are those of SMAC3 2.3.1's EI(log=True).
TEST(ExpectedImprovement, EqualsSmacs) {
  const std::array<double, kMostLanes> means{-2.5, -1, -2};
  const std::array<double, kMostLanes> variances{0.01, 0.5, 2};
  std::array<double, kMostLanes> results{};
  model_kernels().expected_improvements(-2, means, variances, results);
  EXPECT_NEAR(results[0], 0.0528388325817, 1e-12);
  EXPECT_NEAR(results[1], 0.00263866881196, 1e-12);
  EXPECT_NEAR(results[2], 0.0387340694251, 1e-12);
}

TEST(ImprovementSearch, EndsNearTheLowestCost) {
  FittedForest fit(400, bowl);
  const std::vector<CodedPoint> points = fit.search();
  ASSERT_EQ(points.size(), 20);
  EXPECT_LT(bowl(settings_of(fit.features.configuration_at(points[0]))), 0.05);
}

TEST(ImprovementSearch, GivesTheSameBitsOnEveryInstructionSet) {
  const auto expected = FittedForest(200, bowl, Isa::portable).search();
  for (const Isa isa : supported_isas()) EXPECT_EQ(FittedForest(200, bowl, isa).search(), expected);
}

}  // namespace
}  // namespace cmatune::test
