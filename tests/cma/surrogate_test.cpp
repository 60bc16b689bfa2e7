#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "cma/driver.hpp"
#include "simd/scalar.hpp"

namespace cmatune::test {
namespace {

constexpr Settings kPlain{.lambda = 10, .active = true};

Settings with_surrogate(Surrogate kind = Surrogate::full) {
  Settings settings = kPlain;
  settings.surrogate = kind;
  return settings;
}

double median_cost(const Settings& settings, const Function& function, int d = 5) {
  std::vector<double> costs(7);
  for (int seed = 0; seed < 7; ++seed) {
    costs[seed] = evaluations_to_solve(continuous_spec(settings, d, seed), function);
  }
  return median(costs);
}

/// Of the first so many generations.
std::vector<double> generation_sizes(const Settings& settings, const Function& function,
                                     int count) {
  const auto search = make_search(continuous_spec(settings, 4));
  std::vector<double> sizes;
  while (std::ssize(sizes) < count) sizes.push_back(step(*search, function).size());
  return sizes;
}

TEST(Surrogate, SavesMostEvaluationsOnObjectivesThatAreNoQuadratics) {
  const std::vector<Function> functions{
      rosenbrock, [](const Point& x) { return std::sqrt(rotated_ellipsoid(x)); },
      [](const Point& x) { return std::pow(rotated_ellipsoid(x), 2); }};
  for (const Function& function : functions) {
    EXPECT_LT(2.5 * median_cost(with_surrogate(), function), median_cost(kPlain, function));
  }
}

TEST(Surrogate, TheDiagonalModelServesManyVariables) {
  EXPECT_LT(3 * median_cost(with_surrogate(Surrogate::diagonal), sphere, 30),
            median_cost(kPlain, sphere, 30));
}

TEST(Surrogate, StepsAsideWhereItCannotPredict) {
  Random noise(Stream(1));
  const Function pure_noise = [&](const Point&) { return noise.normal(); };
  Settings settings = with_surrogate();
  settings.surrogate_tolerance = 0.3;
  EXPECT_GT(mean(generation_sizes(settings, pure_noise, 60)), 9);
  EXPECT_LT(mean(generation_sizes(settings, rotated_ellipsoid, 60)), 3);
}

TEST(Surrogate, AsksInWholeBatches) {
  Settings settings = with_surrogate();
  settings.lambda = 12;
  settings.batch = 4;
  const std::vector<double> sizes = generation_sizes(settings, rosenbrock, 50);
  EXPECT_TRUE(std::ranges::all_of(sizes, [](double size) { return std::fmod(size, 4) == 0; }));
  EXPECT_EQ(std::ranges::min(sizes), 4);
}

TEST(Surrogate, RetiresAfterItsBudget) {
  Settings settings = with_surrogate();
  settings.surrogate_budget = 15;
  const std::vector<double> sizes = generation_sizes(settings, rotated_ellipsoid, 50);
  EXPECT_LT(std::ranges::min(sizes), 5);
  EXPECT_EQ(sizes.back(), 10);
}

TEST(Surrogate, FindsAnOptimumAtTheEdgeOfARegionWithoutValues) {
  const auto cliff = [](const Point& x) { return x[0] < -1e-3 ? NAN : rotated_ellipsoid(x); };
  EXPECT_LT(median_cost(with_surrogate(), cliff), median_cost(kPlain, cliff));
}

TEST(RateAdaptation, LetsASmallPopulationSeeThroughNoise) {
  const auto final_error = [](double rate_adaptation) {
    std::vector<double> errors;
    for (int seed = 0; seed < 5; ++seed) {
      SearchSpec spec = continuous_spec({.rate_adaptation = rate_adaptation}, 5, seed);
      spec.budget = 30'000;
      spec.breakdown_only = true;
      const auto search = make_search(spec);
      Random noise{Stream(seed)};
      while (!search->ask().empty()) {
        step(*search, [&](const Point& x) { return sphere(x) + noise.normal(); });
      }
      errors.push_back(sphere(search->centre()));
    }
    return median(errors);
  };
  EXPECT_LT(10 * final_error(1.4), final_error(0));
}

}  // namespace
}  // namespace cmatune::test
