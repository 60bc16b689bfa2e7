#include "cma/local/local_search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/statistics.hpp"
#include "cma/driver.hpp"
#include "cma/local/conjugate_basis.hpp"
#include "simd/scalar.hpp"

namespace cmatune::test {
namespace {

constexpr Settings kLocal{.lambda = 8, .local_search = LocalSearches::first};

Region cube_region(int d) { return {std::vector<Coordinate>(d)}; }

/// One whole local search from a random point. It must keep to the box.
SegmentEnd local_end(const Function& function, int d, int seed, const Settings& settings = kLocal) {
  const Region region = cube_region(d);
  LocalSearch search(settings, region, {.sigma = 2, .stream = Stream(seed)}, 100'000, 1);
  while (!search.ask().empty()) {
    EXPECT_TRUE(std::ranges::all_of(search.ask(), [](double x) { return std::abs(x) <= 5; }));
    std::vector<double> values;
    for (auto x = search.ask().begin(); x != search.ask().end(); x += d) {
      values.push_back(function({x, x + d}));
    }
    search.tell(values);
  }
  return search.end();
}

double rastrigin(const Point& x) {
  double sum = 0;
  for (const double one : x) {
    sum += std::pow(one - 1.3, 2) + 10 * (1 - std::cos(2 * std::numbers::pi * (one - 1.3)));
  }
  return sum;
}

TEST(ConjugateBasis, AnUpdateMeetsTheSecantCondition) {
  ConjugateBasis basis({{1, 0, 0}, {0.5, 2, 0}, {0, -1, 3}});
  const Point step{0.3, -0.2, 0.1};
  const Point move = basis.combined(step);
  // The gradient of ½xᵀHx, from 0 to `move`.
  const Point gradient{4 * move[0] + move[1], move[0] + 3 * move[1], 0.5 * move[2]};
  for (auto& direction : basis.directions) direction.slope = dot(direction.s, gradient);
  basis.update(step, {0, 0, 0});
  const Point back = basis.combined(basis.newton_step());
  for (int j = 0; j < 3; ++j) {
    EXPECT_NEAR(back[j], -move[j], 1e-14);
    EXPECT_NEAR(basis.directions[j].slope, dot(basis.directions[j].s, gradient), 1e-14);
  }
}

TEST(LocalSearch, DescendsANarrowValleyToItsEnd) {
  for (int seed = 0; seed < 10; ++seed) {
    const SegmentEnd end =
        local_end([](const Point& x) { return 100 + rotated_ellipsoid(x); }, 10, seed);
    EXPECT_LT(end.best_value, 100 + 1e-9);
    EXPECT_LT(end.used, 700);
    EXPECT_TRUE(end.settled);
  }
}

TEST(LocalSearch, FindsWhichVariablesLieOnTheirBounds) {
  // Its gradient is 0 at the optimum, but for the two variables that it presses against a bound.
  const Point optimum{5, 1, -5, -2, 3};
  const auto pressed = [&](const Point& x) {
    Point offset = x;
    for (int j = 0; j < 5; ++j) offset[j] -= optimum[j];
    return 1e-3 * rotated_ellipsoid(offset) - 2 * offset[0] + 30 * offset[2];
  };
  for (int seed = 0; seed < 20; ++seed) {
    const SegmentEnd end = local_end(pressed, 5, seed);
    EXPECT_LT(end.best_value, 1e-9) << seed;
    EXPECT_EQ(end.best_point[0], 5);
    EXPECT_EQ(end.best_point[2], -5);
  }
}

TEST(LocalSearch, FindsAnOptimumThatLiesJustInsideABound) {
  const auto near_bound = [](const Point& x) { return 1e7 * std::pow(5 - x[0] - 1e-7, 2); };
  const Region region = cube_region(1);
  LocalSearch search(kLocal, region, {.sigma = 2, .mean = {5}}, 1000, 1);
  while (!search.ask().empty()) search.tell(std::vector{near_bound({search.ask()[0]})});
  EXPECT_LT(search.end().best_value, 1e-10);
}

TEST(LocalSearch, StepsAsideWhereSlopesSayNothing) {
  Random noise(Stream(1));
  const std::vector<Function> functions{[&](const Point& x) { return sphere(x) + noise.normal(); },
                                        [](const Point& x) { return std::floor(sphere(x)); },
                                        [](const Point&) { return NAN; }};
  for (const Function& function : functions) {
    for (int seed = 0; seed < 10; ++seed) {
      const SegmentEnd end = local_end(function, 10, seed);
      EXPECT_LE(end.used, 25);
      EXPECT_FALSE(end.settled);
    }
  }
}

TEST(LocalSearch, StepsAsideAtASlantedWall) {
  for (const double beyond : {1e9, double{NAN}}) {
    const auto walled = [&](const Point& x) {
      double sum = 0;
      for (int j = 0; j < 5; ++j) sum += (j + 1) * std::pow(x[j] - 4, 2);
      return x[0] + x[1] + x[2] + x[3] + x[4] > 12 ? beyond : sum;
    };
    for (int seed = 0; seed < 10; ++seed) EXPECT_LT(local_end(walled, 5, seed).used, 90) << seed;
  }
}

TEST(LocalSearch, CopesWithValuesOfFewDigits) {
  const auto rounded = [](const Point& x) { return std::round(1e3 * sphere(x)) / 1e3; };
  for (int seed = 0; seed < 10; ++seed) EXPECT_LT(local_end(rounded, 6, seed).best_value, 0.1);
}

TEST(LocalSearch, SolvesARuggedSumVariableByVariable) {
  Settings settings = kLocal;
  settings.coordinate_search = true;
  for (int seed = 0; seed < 5; ++seed) {
    EXPECT_LT(local_end(rastrigin, 10, seed, settings).best_value, 1e-9);
    EXPECT_GT(local_end(rastrigin, 10, seed).best_value, 1);
  }
}

TEST(LocalSearch, NoticesThatAnyTwoVariablesInteract) {
  Settings settings = kLocal;
  settings.coordinate_search = true;
  for (int j = 0; j < 6; ++j) {
    for (int k = 0; k < j; ++k) {
      // A search along the coordinates would take hundreds of evaluations for each.
      const auto coupled = [&](const Point& x) { return 1 + sphere(x) + 0.1 * x[j] * x[k]; };
      EXPECT_LT(local_end(coupled, 6, 1, settings).used, 100) << j << ' ' << k;
    }
  }
}

TEST(LocalSearch, NoticesAnInteractionThatLargerEffectsHadHidden) {
  Settings settings = kLocal;
  settings.coordinate_search = true;
  settings.local_patience = 0.1;
  const auto hidden = [](const Point& x) {
    return 1e12 * (x[0] * x[0] + x[3] * x[3]) + rosenbrock({x[1], x[2]});
  };
  std::vector<double> costs(9);
  for (int seed = 0; seed < 9; ++seed) costs[seed] = local_end(hidden, 4, seed, settings).used;
  EXPECT_LT(median(costs), 400);
}

TEST(LocalSearch, HandsItsShapeToTheCmaEs) {
  Settings warm = kLocal;
  warm.local_patience = 1.2;
  const auto valley = [](const Point& x) { return std::pow(rotated_ellipsoid(x), 2); };
  const std::int64_t cold = evaluations_to_solve(continuous_spec({.lambda = 8}, 10), valley);
  const SegmentEnd end = local_end(valley, 10, 1, warm);
  ASSERT_FALSE(end.steps.empty());
  ASSERT_GT(end.best_value, 1e-8);
  EXPECT_LT(1.5 * evaluations_to_solve(continuous_spec(warm, 10), valley), cold);
}

TEST(LocalSearch, PolishesTheBestPointAtTheEndOfTheBudget) {
  const auto final_value = [](double local_last) {
    SearchSpec spec =
        continuous_spec({.local_search = LocalSearches::later, .local_last = local_last}, 6);
    spec.budget = 600;
    const auto search = make_search(spec);
    double best = INFINITY;
    while (!search->ask().empty())
      best = std::min(best, std::ranges::min(step(*search, rotated_ellipsoid)));
    return best;
  };
  EXPECT_LT(final_value(0.4), 1e-6 * final_value(0));
}

TEST(Restarts, LocalSearchesGetMoreEvaluationsWhileTheyDoBetter) {
  const auto local_share = [](double local_value) {
    const Region region = cube_region(2);
    RestartPlan plan(kLocal, region, kLargestBudget, Stream(1));
    double locals = 0;
    for (int i = 1; i <= 1000; ++i) {
      const bool is_local = plan.segment().is_local();
      locals += is_local ? 1 : 0;
      plan.advance({100 * i, 0, is_local ? local_value : 0, {0, 0}});
    }
    return locals / (1000 - locals);
  };
  EXPECT_NEAR(local_share(1), kLocal.local_share, 0.01);
  EXPECT_NEAR(local_share(-1), 8 * kLocal.local_share, 0.01);
}

}  // namespace
}  // namespace cmatune::test
