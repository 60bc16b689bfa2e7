// The parts of the race tuner, each against a definition of its own.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <utility>

#include "support/cma_target.hpp"
#include "tuning/race/final.hpp"
#include "tuning/race/normal_equations.hpp"
#include "tuning/race/schedule.hpp"
#include "tuning/race/surface.hpp"
#include "tuning/spaces.hpp"

namespace cmatune::test {
namespace {

/// Random observations, some of which change their weight, and their equations written out.
struct LinearProblem {
  LinearProblem(int size, Isa isa)
      : equations(size, isa), matrix(size, std::vector<double>(size)), right(size), priors(size) {
    Random random{Stream(size)};
    for (int i = 0; i < size; ++i) {
      priors[i] = 0.1 + random.uniform();
      matrix[i][i] = 1 / priors[i];
    }
    std::vector<double> terms(size);
    for (int observation = 0; observation < 70; ++observation) {
      for (double& term : terms) term = random.normal();
      const double value = random.normal();
      const double weight = random.uniform();
      equations.add(terms, value, 0.5);
      equations.add(terms, value, weight - 0.5);
      for (int i = 0; i < size; ++i) {
        right[i] += weight * value * terms[i];
        for (int j = 0; j < size; ++j) matrix[i][j] += weight * terms[i] * terms[j];
      }
    }
  }

  NormalEquations equations;
  std::vector<std::vector<double>> matrix;
  std::vector<double> right;
  std::vector<double> priors;
};

/// By Gauss–Jordan elimination in place.
std::vector<std::vector<double>> inverted(std::vector<std::vector<double>> a) {
  for (std::size_t k = 0; k < a.size(); ++k) {
    const double pivot = std::exchange(a[k][k], 1);
    for (double& value : a[k]) value /= pivot;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const double factor = i == k ? 0 : std::exchange(a[i][k], 0);
      for (std::size_t j = 0; j < a.size(); ++j) a[i][j] -= factor * a[k][j];
    }
  }
  return a;
}

TEST(NormalEquations, GiveThePosteriorWithTheSameBitsOnEveryInstructionSet) {
  for (const int size : {1, 5, 32, 33, 100}) {
    LinearProblem problem(size, Isa::portable);
    const Posterior posterior = problem.equations.solve(problem.priors);
    const auto covariance = inverted(problem.matrix);
    for (int i = 0; i < size; ++i) {
      double mean = 0;
      for (int j = 0; j < size; ++j) mean += covariance[i][j] * problem.right[j];
      ASSERT_NEAR(posterior.means[i], mean, 1e-10);
      ASSERT_NEAR(posterior.variances[i], covariance[i][i], 1e-10);
    }
    for (const Isa isa : supported_isas()) {
      const Posterior other = LinearProblem(size, isa).equations.solve(problem.priors);
      EXPECT_EQ(other.means, posterior.means);
      EXPECT_EQ(other.variances, posterior.variances);
    }
  }
}

std::vector<double> random_coefficients(const Basis& basis, Random& random) {
  std::vector<double> coefficients(basis.term_count());
  for (double& coefficient : coefficients) coefficient = 0.3 * random.normal();
  return coefficients;
}

TEST(Surface, AWalkEndsAtTheHeightThatTheTermsGive) {
  const Coordinates coordinates(extended_space());
  Basis basis(coordinates);
  Random random(Stream(1));
  const std::vector<double> coefficients = random_coefficients(basis, random);
  const Surface surface(basis, coefficients);
  Point point(coordinates.size(), 0.5);
  std::vector<double> terms;
  for (int i = 0; i < 300; ++i) {
    const double height = surface.walk(point, 10, 2, random);
    basis.fill_terms(basis.functions_at(point, basis.inactive_at(point)), terms);
    double sum = 0;
    for (std::size_t k = 0; k < terms.size(); ++k) sum += terms[k] * coefficients[k];
    ASSERT_NEAR(height, sum, 1e-10);
  }
}

TEST(Surface, WalksVisitPointsInProportionToTheExponentialOfTheirHeight) {
  // `pairwise` is active only with `mirrored`.
  const Coordinates coordinates(space_of({listed("mirrored", {0, 1}), listed("pairwise", {0, 1})}));
  Basis basis(coordinates);
  Random random(Stream(2));
  const Surface surface(basis, random_coefficients(basis, random));
  std::array<double, 4> visits{};
  Point point{0, 0};
  for (int i = 0; i < 40'000; ++i) {
    surface.walk(point, 1, 3, random);
    ++visits[2 * (point[0] > 0.5) + (point[1] > 0.5)];
  }
  const auto height = [&](const Point& at) {
    return surface.height(basis.functions_at(at, basis.inactive_at(at)));
  };
  EXPECT_NEAR(std::log(visits[1] / visits[0]), 0, 0.1);
  EXPECT_NEAR(std::log(visits[2] / visits[0]), height({1, 0}) - height({0, 0}), 0.1);
  EXPECT_NEAR(std::log(visits[3] / visits[0]), height({1, 1}) - height({0, 0}), 0.1);
}

TEST(Schedule, TheModelDoesNotGrowWithTheBudget) {
  for (const int cases : {1, 4, 10'000}) {
    for (std::int64_t evaluations = 1; evaluations <= 10'000'000;
         evaluations += evaluations / 3 + 1) {
      const Schedule schedule({{}, cases, 100 * cases, evaluations});
      EXPECT_LE(schedule.points, 4500);
      EXPECT_GE(schedule.check_rounds, 1);
      EXPECT_EQ(schedule.points * schedule.rounds_per_point + schedule.final_rounds +
                    schedule.check_rounds,
                100 * evaluations);
    }
  }
}

TEST(Final, AChallengerMustLeadByMoreThanLuck) {
  const Configuration favourite = configuration_of({.lambda = 5});
  const Configuration challenger = configuration_of({.lambda = 6});
  // With 200 rounds each, the difference has a standard error of 0.01.
  for (const double lead : {0.015, 0.025}) {
    Final final({&favourite, 1}, {&challenger, 1}, 400, 0.01);
    EXPECT_EQ(final.learn(std::array{0.5, 0.5 + lead}).configuration,
              lead > 0.02 ? challenger : favourite);
    EXPECT_TRUE(final.decided());
  }
}

}  // namespace
}  // namespace cmatune::test
