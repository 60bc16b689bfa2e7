#include "target/score.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "scoring/scorer.hpp"
#include "support/cma_target.hpp"
#include "support/random_settings.hpp"
#include "support/reference.hpp"

namespace cmatune::test {
namespace {

TEST(Auc, CountsOnlyTheSpreadWithinEachCase) {
  const Problem problem{.dimension = 2, .budget = 10, .bbob = {{1}, {1, 2}}, .targets = {1, 0}};
  const Score score = score_of(CmaCases(problem), {{2, 20, 6, 20}});
  EXPECT_DOUBLE_EQ(score.value, 48.0 / 80);
  EXPECT_DOUBLE_EQ(score.standard_error, 4.0 / 80);
}

double share_of(MeasureKind measure, const std::vector<double>& targets,
                const std::vector<std::uint32_t>& times, double gap, std::int64_t budget = 99) {
  return 1.0 * earned_by(measure, {targets, times, gap, budget}) /
         most_earned_by(measure, static_cast<int>(targets.size()), budget);
}

TEST(Measures, EachRunsFromNoHitToAllHitsAtOnce) {
  for (const MeasureKind measure : {MeasureKind::auc, MeasureKind::log_auc, MeasureKind::final}) {
    for (const std::int64_t budget : {1, 99, 2'000'000'000}) {
      EXPECT_EQ(share_of(measure, {1, 0}, {}, INFINITY, budget), 0);
      EXPECT_EQ(share_of(measure, {1, 0}, {1, 1}, -3, budget), 1);
    }
  }
}

TEST(Measures, LogAucCountsDecadesAlike) {
  EXPECT_NEAR(share_of(MeasureKind::log_auc, {2, 1}, {1, 10}, 0), 0.75, 1e-9);
  // The product of so many times is beyond a double.
  EXPECT_NEAR(share_of(MeasureKind::log_auc, std::vector(1000, 0.0),
                       std::vector<std::uint32_t>(1000, 1'000'000), 0, 999'999'999),
              1.0 / 3, 1e-9);
}

TEST(Measures, FinalInterpolatesBetweenTargetsOfAnySignAndSize) {
  const auto between = [](double hit, double gap, double next) {
    return share_of(MeasureKind::final, {hit, next}, {50}, gap);
  };
  EXPECT_NEAR(between(100, 10, 1), 0.75, 1e-9);
  EXPECT_NEAR(between(4, 3, 0), 0.625, 1e-9);
  EXPECT_NEAR(between(-1, -2, -3), 0.75, 1e-9);
  EXPECT_NEAR(between(1e308, 0, -1e308), 0.75, 1e-9);
  EXPECT_NEAR(between(1e300, 5e299, 1e-300), 0.75, 1e-9);
  EXPECT_EQ(between(5e-324, 5e-324, 0), 0.5);
}

TEST(Auc, AgreesWithASeparateImplementation) {
  for (const Row& row : read_reference("auc_by_definition.csv")) {
    const Problem problem{.dimension = integer(row, "dimension"),
                          .budget = integer(row, "budget"),
                          .bbob = {{integer(row, "function")}}};
    const int runs = problem.dimension == 2 ? 4000 : 400;
    const Settings settings = settings_of(row);
    const Score score =
        score_of(CmaCases(problem), make_scorer(problem)->run(settings, Stream(1), {0, runs}));
    const double error = std::hypot(score.standard_error, number(row, "stderr"));
    EXPECT_NEAR(score.value, number(row, "auc"), 4 * error)
        << "f" << row.at("function") << " " << describe(settings);
  }
}

}  // namespace
}  // namespace cmatune::test
