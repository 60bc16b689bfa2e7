#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

#include "cmatune/optimizer.hpp"
#include "cmatune/tune.hpp"

namespace cmatune {
namespace {

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

double shifted_bowl(std::span<const double> x, int instance) {
  return std::pow(x[0] - instance, 2) + 100 * std::pow(x[1] + x[0], 2);
}

const std::vector<Variable> kSquare(2, Variable::real(-5, 5));

TEST(Optimizer, SolvesInALopsidedBoxAtAnyScale) {
  const Eigen::Vector3d upper(1e6, 1e-6, 1);
  for (const double scale : {1e-20, 1.0, 1e20}) {
    Optimizer optimizer(Eigen::Vector3d::Zero(), upper, {.budget = 2000});
    optimizer.minimize([&](const Optimizer::Vector& x) {
      return scale * (1 + (x.array() / upper.array() - 0.3).square().sum());
    });
    EXPECT_TRUE(optimizer.best_point().cwiseQuotient(upper).isApproxToConstant(0.3, 1e-6));
    EXPECT_EQ(optimizer.evaluations(), 2000);
    EXPECT_GT(optimizer.restarts(), 0);
  }
}

TEST(Optimizer, FindsARealBesideAnIntegerAtItsTopLevel) {
  Optimizer optimizer({Variable::real(0.5, 2.5), Variable::integer(10, 200),
                       Variable::listed({8, 4, 2}), Variable::integer(3, 3)},
                      {.budget = 3000});
  const auto function = [](const Optimizer::Vector& x) {
    return std::pow(x[0] - 1.7, 2) + (200 - x[1]) / 100 + std::abs(x[2] - 4);
  };
  EXPECT_LE(optimizer.minimize(function, 1e-10), 1e-10);
  EXPECT_EQ(optimizer.best_point().tail(3), Eigen::Vector3d(200, 4, 3));
  EXPECT_LT(optimizer.evaluations(), 3000);
}

TEST(Optimizer, NeverReportsAValueThatIsNotFinite) {
  Optimizer optimizer(kSquare, {.settings = {.lambda = 3}});
  optimizer.tell(Eigen::Vector3d(NAN, -INFINITY, INFINITY));
  EXPECT_EQ(optimizer.best_point().size(), 0);
  const Eigen::MatrixXd points = optimizer.ask();
  optimizer.tell(Eigen::Vector3d(NAN, 2, -INFINITY));
  EXPECT_EQ(optimizer.best_point(), points.col(1));
}

TEST(Optimizer, AsksForTheStartFirstAndKeepsIt) {
  Optimizer optimizer({Variable::real(-INFINITY, INFINITY), Variable::real(0, 1e20)},
                      {.budget = 100, .start = {-3, 2}, .step = {1, 1}});
  EXPECT_EQ(optimizer.ask(), Eigen::Vector2d(-3, 2));
  const auto cone = [](const Optimizer::Vector& x) { return (x - Eigen::Vector2d(-3, 2)).norm(); };
  EXPECT_EQ(optimizer.minimize(cone), 0);
}

TEST(Optimizer, NoticesNoise) {
  Optimizer optimizer(kSquare, {.budget = 2000});
  std::mt19937 bits(1);
  optimizer.minimize(
      [&](const Optimizer::Vector& x) { return x.squaredNorm() + bits() * 0x1p-31 - 1; });
  EXPECT_NEAR(optimizer.best_value(), optimizer.best_point().squaredNorm(),
              4 * optimizer.standard_error().value_or(0));
}

TEST(Optimizer, RefusesBadInput) {
  EXPECT_EQ(refusal_of([] { Optimizer(kSquare, {.settings = {}}).tell(Eigen::Vector2d(1, 2)); }),
            "tell got 2 values; allowed: 6, one for each point asked for");
  EXPECT_EQ(refusal_of([] { Optimizer(kSquare, {.settings = {.c1 = 2}}); }),
            "c1 is 2; allowed: a number from 0 to 1");
  EXPECT_EQ(
      refusal_of([] { Optimizer(Eigen::Vector2d(0, 1), Eigen::Vector2d(1, 0)); }),
      "variable 2 has lower = 1 and upper = 0; allowed: numbers, the lower not above the upper");
  EXPECT_EQ(refusal_of([] { Optimizer(std::vector<Variable>{}); }),
            "there are 0 variables; allowed: 1 to 500");
  EXPECT_EQ(refusal_of([] { load_settings("missing.toml"); }).find("cannot read missing.toml"), 0);
}

TEST(Tune, HelpsAndGivesTheSameResultOnAnyNumberOfThreads) {
  TuningOptions options{.budget = 150,
                        .instances = 2,
                        .runs = 8,
                        .evaluations = 150,
                        .validations = 10,
                        .space = "lambda = [4, 6]"};
  const TuningResult alone = tune(shifted_bowl, kSquare, options);
  EXPECT_GT(alone.gain_low, 0);
  EXPECT_LE(alone.settings.lambda, 6);
  options.threads = 3;
  const TuningResult together = tune(shifted_bowl, kSquare, options);
  EXPECT_EQ(together.settings, alone.settings);
  EXPECT_EQ(together.validated_auc, alone.validated_auc);
}

TEST(Tune, PassesErrorsOn) {
  EXPECT_NE(refusal_of([] { tune(shifted_bowl, kSquare, {}); }).find("budget is 0; allowed"),
            std::string::npos);
  const auto broken = [](std::span<const double> x, int) {
    return x[0] < 4 ? x[1] : throw std::domain_error("x");
  };
  EXPECT_THROW(tune(broken, kSquare, {.budget = 100, .optimum = -5}), std::domain_error);
}

}  // namespace
}  // namespace cmatune
