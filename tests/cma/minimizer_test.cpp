// What users get from `auto`, and from any settings, on problems with a known answer.
#include "cma/minimizer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/statistics.hpp"
#include "cma/auto_settings.hpp"
#include "cma/driver.hpp"
#include "cma/quadratics.hpp"
#include "support/cma_target.hpp"
#include "support/random_settings.hpp"
#include "tuning/coordinates.hpp"

namespace cmatune::test {
namespace {

struct Found {
  BestPoint best;
  std::int64_t evaluations;
  int restarts;
};

Found minimum(MinimizerSpec spec, const Function& function, double target = -INFINITY) {
  spec.noise_checks_from = 0;
  Minimizer search(spec);
  const auto d = static_cast<std::size_t>(search.dimension());
  while (!search.ask().empty() && !(search.best().value_or(BestPoint{{}, NAN}).value <= target)) {
    std::vector<double> values;
    for (auto x = search.ask().begin(); x != search.ask().end(); x += d) {
      values.push_back(function({x, x + d}));
    }
    search.tell(values);
  }
  return {search.best().value_or(BestPoint{{}, NAN}), search.evaluations(), search.restarts()};
}

MinimizerSpec auto_spec(const Box& box, std::int64_t budget, std::uint64_t seed = 1) {
  return {box, auto_settings(box, budget), Stream(seed), budget};
}

Box cube(int d, double lower, double upper, bool whole = false) {
  return {std::vector(d, Variable{lower, upper, whole})};
}

Box starting_at(Box box, double start) {
  box.start.assign(box.dimension(), start);
  return box;
}

double sphere_at_one(const Point& x) {
  double sum = 0;
  for (const double coordinate : x) sum += (coordinate - 1) * (coordinate - 1);
  return sum;
}

/// Over 11 seeds, all of which must succeed.
double median_evaluations(const Box& box, const Function& function, double optimum) {
  std::vector<double> counts;
  for (int seed = 0; seed < 11; ++seed) {
    const Found found = minimum(auto_spec(box, 30'000, seed), function, optimum + 1e-8);
    EXPECT_LE(found.best.value, optimum + 1e-8) << "seed " << seed;
    counts.push_back(found.evaluations);
  }
  return median(counts);
}

Box half_on_bounds() {
  Box box = cube(10, -3, 3);
  for (int j = 0; j < 10; j += 2) box.variables[j].lower = 1;
  return box;
}

// The limits on evaluations are the medians of pycma 4.
TEST(Auto, ConvergesOnBounds) {
  EXPECT_LE(median_evaluations(half_on_bounds(), sphere, 5), 1230);
  const auto ellipsoid_outside = [](const Point& x) {
    double sum = 0;
    for (int j = 0; j < 20; ++j)
      sum += std::pow(1000, j / 19.0) * std::pow(x[j] - (j % 2 ? 11 : 3.3), 2);
    return sum;
  };
  EXPECT_LE(median_evaluations(cube(20, 0, 10), ellipsoid_outside, 1933.98745003), 6300);
}

TEST(Auto, SolvesIntegerProblemsWithoutRestartingOnTies) {
  const auto leading_ones = [](const Point& x) { return x.end() - std::ranges::find(x, 0); };
  EXPECT_LE(median_evaluations(cube(40, 0, 1, true), leading_ones, 0), 2580);
  EXPECT_LE(median_evaluations(cube(20, -10, 10, true), ellipsoid, 0), 4740);
}

TEST(Auto, FindsTheOptimumOfConvexQuadraticsInAnyBox) {
  const char* const wanted = std::getenv("CMATUNE_TRIALS");
  for (int trial = 0; trial < (wanted == nullptr ? 120 : std::stoi(wanted)); ++trial) {
    Random random(Stream(2).child(trial));
    const int d = 1 + random.below(30);
    const Quadratic quadratic(random, d, trial % 2 == 1, trial % 4 >= 2);
    bool inside = true;
    const auto checked = [&](const Point& x) {
      inside = inside && quadratic.box().contains(x);
      return quadratic(x);
    };
    const Found found = minimum(auto_spec(quadratic.box(), 50'000 * d, trial), checked, 1e-10);
    ASSERT_TRUE(inside) << "trial " << trial << '\n' << quadratic.describe();
    ASSERT_LE(found.best.value, 1e-10) << "trial " << trial << '\n' << quadratic.describe();
  }
}

TEST(Auto, FindsASmallValueInAnOrdinaryBox) {
  const auto tiny = [](const Point& x) {
    return std::abs(x[0] / 1e-30 - 1) + std::abs(x[1] - 0.3);
  };
  EXPECT_LT(minimum(auto_spec(cube(2, 0, 1), 20'000), tiny).best.value, 1e-12);
}

TEST(Auto, SoonLeavesTheRangeThatStandsInForAnInfiniteOne) {
  const Box box = starting_at(cube(5, -INFINITY, INFINITY), -0.1);
  EXPECT_LT(minimum(auto_spec(box, 100), sphere_at_one).best.value, 1e-8);
}

TEST(Auto, FindsAnOptimumOnASlantedPenalty) {
  const auto walled = [](const Point& x) {
    return x[0] + 2 * x[1] + 2 * x[2] > 2 ? 1e9 : sphere_at_one(x);
  };
  std::vector<double> gaps(11);
  for (int seed = 0; seed < 11; ++seed) {
    gaps[seed] = minimum(auto_spec(cube(5, -4, 5), 500, seed), walled).best.value - 1;
  }
  EXPECT_LT(median(gaps), 0.02);
}

TEST(Auto, UsesAGoodStart) {
  const Box box = starting_at(cube(10, -5, 5), 1.001);
  EXPECT_LT(minimum(auto_spec(box, 500), sphere_at_one).best.value,
            1e-2 * sphere_at_one(box.start));
}

TEST(Auto, KeepsASmallFiniteRegionThatItFoundByChance) {
  const auto island = [](const Point& x) { return sphere_at_one(x) < 4 ? sphere_at_one(x) : NAN; };
  for (int seed = 0; seed < 10; ++seed) {
    Minimizer search(auto_spec(cube(6, -5, 5), 50'000, seed));
    std::int64_t first_finite = 0;
    while (search.best().value_or(BestPoint{{}, 1}).value > 1e-8 && !search.ask().empty()) {
      std::vector<double> values;
      for (auto x = search.ask().begin(); x != search.ask().end(); x += 6) {
        values.push_back(island({x, x + 6}));
      }
      search.tell(values);
      if (!search.best()) first_finite = search.evaluations();
    }
    EXPECT_LT(search.evaluations() - first_finite, 1000) << seed;
  }
}

TEST(AnySettings, RepairedPointsDoNotStallTheActiveUpdate) {
  for (int seed = 0; seed < 5; ++seed) {
    const MinimizerSpec spec{half_on_bounds(), {.active = true}, Stream(seed), 20'000};
    EXPECT_LT(minimum(spec, sphere, 5 + 1e-8).best.value, 5 + 1e-8);
  }
}

TEST(AnySettings, PrecisionDoesNotDependOnTheWidthOfTheBox) {
  Box lopsided = cube(5, -1e20, 1e20);
  lopsided.variables[0] = Variable::real(0, 2);
  for (const Settings& settings : {auto_settings(), Settings{}}) {
    for (const Box& box : {cube(5, -1e12, 1e12), cube(5, -1e20, 1e20), cube(5, -1e20, 3),
                           starting_at(cube(5, 0, 1e20), 2), cube(5, -1e100, 1e100), lopsided}) {
      const Found found = minimum({box, settings, Stream(1), 30'000}, sphere_at_one, 1e-20);
      EXPECT_LE(found.best.value, 1e-20) << describe(settings) << box.variables[1].lower;
    }
  }
}

TEST(AnySettings, ANarrowFiniteRegionAroundTheStartIsNotLost) {
  const auto island = [](const Point& x) {
    return sphere_at_one(x) < 0.25 ? sphere_at_one(x) : NAN;
  };
  for (const Settings& settings : {auto_settings(), Settings{}, Settings{.lambda = 1}}) {
    for (int seed = 0; seed < 5; ++seed) {
      const MinimizerSpec spec{starting_at(cube(10, -5, 5), 1.1), settings, Stream(seed), 3000};
      EXPECT_LT(minimum(spec, island).best.value, 1e-10) << describe(settings);
    }
  }
}

TEST(AnySettings, TheStartComesFirstAndTheAnswerIsNeverWorse) {
  const Coordinates extended(extended_space());
  Random random(Stream(3));
  for (int trial = 0; trial < 600; ++trial) {
    const Quadratic quadratic(random, 1 + random.below(12), true, trial % 2 == 0);
    Box box = quadratic.box();
    if (trial % 3 == 0) box.start = quadratic.optimum();
    const MinimizerSpec spec{box, settings_of(extended.random_configuration(random)), Stream(trial),
                             1 + random.below(300)};
    SCOPED_TRACE(describe(spec.settings));
    ASSERT_TRUE(std::ranges::equal(Minimizer(spec).ask(), box.start));
    const Found found = minimum(spec, [&](const Point& x) { return quadratic(x); });
    ASSERT_LE(found.best.value, quadratic(box.start));
    ASSERT_EQ(found.best.value, quadratic(found.best.x));
    ASSERT_TRUE(box.contains(found.best.x));
    ASSERT_EQ(found.evaluations, spec.budget);
  }
}

TEST(AnySettings, TheStepIsTheFirstSpreadInEachVariablesUnits) {
  const Box box{{Variable::real(0, 1e6), Variable::real(-INFINITY, INFINITY),
                 Variable::integer(0, 1000), Variable::real(0, 1)},
                {5e5, -3, 400, 0.5},
                {10, 1e-3, 20, 0.01}};
  for (Settings settings : {auto_settings(), Settings{.sigma0 = 0.8}}) {
    settings.lambda = 2000;
    settings.local_search = LocalSearches::none;
    Minimizer search({box, settings, Stream(1)});
    search.tell(std::vector{1.0});
    for (int j = 0; j < 4; ++j) {
      double squares = 0;
      for (int i = 0; i < 2000; ++i) squares += std::pow(search.ask()[4 * i + j] - box.start[j], 2);
      EXPECT_NEAR(std::sqrt(squares / 2000) / box.step[j], 1, 0.1) << j;
    }
  }
}

TEST(AnySettings, InfiniteBoundsLetTheSearchGoFarFromTheStart) {
  const Box box{{Variable::real(-INFINITY, INFINITY), Variable::real(0, INFINITY),
                 Variable::real(-INFINITY, 2), Variable::integer(1, INFINITY)},
                {0, 1, -1, 5}};
  const auto far = [&](const Point& x) {
    EXPECT_TRUE(box.contains(x));
    return std::pow(x[0] / 1e4 + 1, 2) + std::pow(x[1] - 1e-3, 2) + std::pow(x[2] - 1, 2) +
           std::pow(x[3] - 7000, 2) / 1e4;
  };
  EXPECT_LT(minimum(auto_spec(box, 5000), far).best.value, 1e-12);
  for (int correction = 0; correction < 5; ++correction) {
    const Settings settings{.bound_correction = BoundCorrection(correction)};
    EXPECT_LT(minimum({box, settings, Stream(1), 20'000}, far).best.value, 1e-3) << correction;
  }
  const Found unbounded = minimum(auto_spec(box, 50'000), slope);
  EXPECT_TRUE(unbounded.best.value < -1e50 && box.contains(unbounded.best.x));
}

TEST(Noise, TheReportedValueIsHonest) {
  for (const std::int64_t budget : {60, 2000}) {
    std::vector<double> errors;
    std::vector<double> truths;
    int covered = 0;
    for (int seed = 0; seed < 200; ++seed) {
      Random noise(Stream(seed).child("noise"));
      const Found found = minimum(auto_spec(cube(5, -5, 5), budget, seed), [&](const Point& x) {
        return sphere_at_one(x) + noise.normal();
      });
      ASSERT_EQ(found.evaluations, budget);
      truths.push_back(sphere_at_one(found.best.x));
      errors.push_back(found.best.value - truths.back());
      covered += std::abs(errors.back()) < 2.5 * found.best.standard_error.value_or(0) ? 1 : 0;
    }
    const Interval bias = mean_interval(errors);
    EXPECT_LT(std::abs(bias.mean), 1.5 * (bias.high - bias.mean)) << budget;
    EXPECT_GT(covered, budget > 100 ? 190 : 170);
    EXPECT_LT(median(truths), budget > 100 ? 0.25 : 6);
  }
}

TEST(Noise, IsNoticedWhereItBeginsOnlyNearTheOptimum) {
  Random noise(Stream(1));
  const auto function = [&](const Point& x) {
    return sphere_at_one(x) + (sphere_at_one(x) < 0.1 ? 1e-3 * noise.normal() : 0);
  };
  const Found found = minimum(auto_spec(cube(5, -5, 5), 1500), function);
  EXPECT_NEAR(found.best.value, sphere_at_one(found.best.x),
              4 * found.best.standard_error.value_or(0));
}

TEST(Noise, AnExactObjectiveRepeatsFewPoints) {
  std::vector<Point> points;
  const Found found = minimum(auto_spec(cube(8, -5, 5), 1000), [&](const Point& x) {
    points.push_back(x);
    return rosenbrock(x);
  });
  EXPECT_FALSE(found.best.standard_error);
  std::ranges::sort(points);
  EXPECT_EQ(points.end() - std::unique(points.begin(), points.end()), 4);
}

}  // namespace
}  // namespace cmatune::test
