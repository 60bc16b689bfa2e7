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
