// The modules beyond the paper's: what defines each, and what its source says it solves.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "cma/driver.hpp"
#include "support/random_settings.hpp"

namespace cmatune::test {
namespace {

constexpr StepSize kRules[] = {StepSize::csa,       StepSize::tpa,  StepSize::msr,
                               StepSize::psr,       StepSize::xnes, StepSize::mean_xnes,
                               StepSize::prior_xnes};

bool solves(const Settings& settings, const Function& function, std::int64_t budget, int d = 8) {
  SearchSpec spec = continuous_spec(settings, d);
  spec.budget = budget;
  return evaluations_to_solve(spec, function) <= budget;
}

/// Without bounds or a matrix, from the origin with σ = 1.
std::unique_ptr<Search> isotropic(Settings settings, int dimension) {
  settings.sigma0 = 0.1;
  settings.bound_correction = BoundCorrection::none;
  settings.matrix = Matrix::none;
  return search_from_origin(settings, dimension);
}

double log_sigma(const Search& search) { return std::log(search.distribution().sigma); }

TEST(StepSize, EveryRuleSolvesTheSphereAndTheEllipsoid) {
  for (const StepSize rule : kRules) {
    const Settings settings{.step_size = rule};
    EXPECT_TRUE(solves({.step_size = rule, .matrix = Matrix::none}, sphere, 15000))
        << describe(settings);
    EXPECT_TRUE(solves(settings, rotated_ellipsoid, 25000)) << describe(settings);
  }
}

TEST(StepSize, PathAndSuccessRulesLengthenStepsOnASlope) {
  for (const StepSize rule :
       {StepSize::csa, StepSize::tpa, StepSize::msr, StepSize::psr, StepSize::mean_xnes}) {
    const auto search = isotropic({.step_size = rule}, 8);
    for (int generation = 0; generation < 25; ++generation) step(*search, slope);
    EXPECT_GT(log_sigma(*search), 1) << describe({.step_size = rule});
  }
}

TEST(StepSize, DampingDividesTheChange) {
  const auto first_change = [](double damping) {
    const auto search = isotropic({.damping = damping}, 4);
    step(*search, slope);
    return log_sigma(*search);
  };
  EXPECT_NEAR(first_change(1) / first_change(5), 5, 1e-9);
}

TEST(StepSize, TwoPointProbesTheLastStepAndComparesRanks) {
  const auto search = isotropic({.lambda = 5, .step_size = StepSize::tpa}, 4);
  step(*search, slope);
  const Point mean = search->distribution().mean;
  const auto points = asked_points(*search);
  const double ratio = (points[0][0] - mean[0]) / mean[0];
  EXPECT_GT(ratio, 0);
  for (int j = 0; j < 4; ++j) {
    EXPECT_NEAR(points[0][j], mean[j] * (1 + ratio), 1e-12);
    EXPECT_NEAR(points[1][j], mean[j] * (1 - ratio), 1e-12);
  }
  search->tell(std::vector<double>{1, 4, 2, 3, 5});
  EXPECT_NEAR(log_sigma(*search), 0.3 * (3.0 / 4) / 2, 1e-12);
}

TEST(StepSize, SuccessRulesCompareWithTheLastGeneration) {
  const auto change = [](StepSize rule) {
    const auto search = isotropic({.lambda = 10, .step_size = rule}, 4);
    search->tell(std::vector<double>{10, 9, 8, 7, 6, 5, 4, 3, 2, 1});
    search->tell(std::vector<double>{0, 0.1, 0.2, 0.3, 0.4, 0.5, 2.5, 3.5, 11, 12});
    return log_sigma(*search);
  };
  // Seven beat the third best.
  EXPECT_NEAR(change(StepSize::msr), 0.3 * 0.2 * (7 - 5.5) / 1.5, 1e-12);
  // The new values win 75 of the 100 pairs.
  EXPECT_NEAR(change(StepSize::psr), 0.3 * (0.5 - 0.25), 1e-12);
}

TEST(StepSize, XnesRulesFollowTheLengthsOfTheSelectedSteps) {
  for (const StepSize rule : {StepSize::xnes, StepSize::mean_xnes}) {
    const auto search =
        isotropic({.cs = 0.5, .lambda = 4, .weights = Weights::equal, .step_size = rule}, 9);
    const auto points = asked_points(*search);
    search->tell(std::vector<double>{1, 2, 3, 4});
    const double expected = rule == StepSize::xnes
                                ? ((sphere(points[0]) + sphere(points[1])) / 2 / 9 - 1) / 2
                                : 2 * sphere(search->distribution().mean) / 9 - 1;
    EXPECT_NEAR(log_sigma(*search), 0.5 * expected, 1e-12);
  }
}

TEST(StepSize, PriorXnesInheritsTheParentsStepSize) {
  const Settings settings{.cs = 1, .lambda = 6, .mu_ratio = 0.1, .step_size = StepSize::prior_xnes};
  const auto search = isotropic(settings, 4);
  const double stretch =
      asked_points(*search)[3][0] / asked_points(*isotropic({.lambda = 6}, 4))[3][0];
  search->tell(std::vector<double>{5, 4, 3, 1, 2, 6});
  EXPECT_NE(stretch, 1);
  EXPECT_NEAR(search->distribution().sigma, stretch, 1e-12);
}

TEST(Matrix, FullModulesSolveRotatedAndBentValleys) {
  for (const Matrix matrix : {Matrix::full, Matrix::cholesky, Matrix::ma}) {
    EXPECT_TRUE(solves({.matrix = matrix}, rotated_ellipsoid, 6000))
        << describe({.matrix = matrix});
    EXPECT_TRUE(solves({.matrix = matrix}, rosenbrock, 15000)) << describe({.matrix = matrix});
  }
}

TEST(Matrix, SeparableLearnsAxesQuicklyButNoRotation) {
  EXPECT_TRUE(solves({.matrix = Matrix::separable}, ellipsoid, 2800));
  EXPECT_FALSE(solves({.matrix = Matrix::full}, ellipsoid, 2800));
  EXPECT_FALSE(solves({.matrix = Matrix::separable}, rotated_ellipsoid, 6000));
  EXPECT_FALSE(solves({.matrix = Matrix::none}, ellipsoid, 6000));
}

TEST(Sampler, EverySamplerSolvesTheRotatedEllipsoid) {
  for (const Settings& settings : {Settings{.sampler = Sampler::sobol},
                                   {.sampler = Sampler::halton},
                                   {.mirrored = true, .pairwise = true},
                                   {.mirrored = true, .sequential = true},
                                   {.whitening = true}}) {
    EXPECT_TRUE(solves(settings, rotated_ellipsoid, 8000)) << describe(settings);
  }
}

TEST(Selection, PairwiseTakesOneOfEachPair) {
  const auto search =
      isotropic({.lambda = 4, .mirrored = true, .weights = Weights::equal, .pairwise = true}, 2);
  const auto points = asked_points(*search);
  search->tell(std::vector<double>{2, 1, 3, 4});
  EXPECT_NEAR(search->distribution().mean[0], (points[1][0] + points[2][0]) / 2, 1e-12);
}

TEST(Selection, SequentialEndsAGenerationAtItsFirstImprovementPastMu) {
  const auto search = isotropic({.lambda = 6, .sequential = true}, 2);
  // Tells the values batch by batch, and counts those that were taken before the mean moved.
  const auto taken = [&](const std::vector<double>& values) {
    const Point mean = search->distribution().mean;
    std::size_t count = 0;
    while (search->distribution().mean == mean) {
      const std::size_t batch = asked_points(*search).size();
      search->tell(std::span(values).subspan(count, batch));
      count += batch;
    }
    return count;
  };
  EXPECT_EQ(taken({15, 14, 13, 12, 11, 10}), 6);
  EXPECT_EQ(taken({9, 20, 21, 22, 23, 24}), 3);
  EXPECT_EQ(taken({20, 21, 22, 23, 8, 7}), 5);
  EXPECT_EQ(taken({20, 21, 22, 23, 24, 25}), 6);
}

TEST(OnePlusOne, FollowsTheSuccessRuleAndLearnsOnlyFromSuccess) {
  SearchSpec spec = continuous_spec({.lambda = 1, .sigma0 = 0.1}, 2);
  spec.region.start = {0, 0};
  const auto search = make_search(spec);
  EXPECT_EQ(asked_points(*search), std::vector<Point>{spec.region.start});
  search->tell(std::vector<double>{5});
  search->tell(std::vector<double>{6});
  const SearchDistribution failed = search->distribution();
  EXPECT_EQ(failed.mean, spec.region.start);
  EXPECT_EQ(failed.covariance, (Point{1, 0, 0, 1}));
  const double rate = 2.0 / 11 * 11 / 12;
  EXPECT_NEAR(std::log(failed.sigma), (rate - 2.0 / 11) / (1 - 2.0 / 11) / 2, 1e-12);

  const Point x = asked_points(*search)[0];
  search->tell(std::vector<double>{4});
  EXPECT_NEAR(search->distribution().mean[1], x[1], 1e-12);
  EXPECT_GT(search->distribution().sigma, failed.sigma);
  // c₁ = 0.2 and c_c(2 − c_c) = 0.75
  EXPECT_NEAR(search->distribution().covariance[1],
              0.2 * 0.75 * x[0] * x[1] / (failed.sigma * failed.sigma), 1e-12);
}

TEST(OnePlusOne, SolvesUnimodalFunctionsFasterThanAPopulation) {
  EXPECT_TRUE(solves({.lambda = 1}, sphere, 850));
  EXPECT_FALSE(solves({}, sphere, 850));
  EXPECT_TRUE(solves({.lambda = 1}, rotated_ellipsoid, 4000));
}

}  // namespace
}  // namespace cmatune::test
