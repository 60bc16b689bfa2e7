// What callers learn of the points that a command fails on.
#include <gtest/gtest.h>

#include <cmath>

#include "problems/point_evaluator.hpp"
#include "scoring/scorer.hpp"
#include "support/folder.hpp"

namespace cmatune::test {
namespace {

/// It fails where x < 0, and notes each such point in the file `failed`.
Problem half_failing(const Folder& folder) {
  const char* const script = R"sh(while read -r x y; do
    case $x in -*) echo >>failed; printf 'meshing\nmesh broke\n' >&2; exit 3;; esac; echo "$x"
    done)sh";
  return {.dimension = 2,
          .budget = 12,
          .targets = {-1},
          .user = UserObjective{.source = {.words = {"sh", "-c", script},
                                           .folder = folder.path(),
                                           .patience = {.retries = 0, .failures_rank_last = true}},
                                .instances = {7},
                                .box = {std::vector(2, Variable::real(-5, 5))},
                                .offsets = {0}}};
}

TEST(FailedPoints, AnEvaluatorTellsWhichFailedAndWhy) {
  const Folder folder;
  PointEvaluator evaluate(half_failing(folder), 0, active_isa());
  std::vector<double> points(2 * 11, 5);
  points[2 * 1] = points[2 * 8] = -5;
  const std::vector<double> values = evaluate(points);
  const std::vector<FailedPoint> failed = evaluate.take_failures();
  ASSERT_EQ(failed.size(), 2);
  EXPECT_EQ(failed[0].index, 1);
  EXPECT_EQ(failed[1].index, 8);
  EXPECT_TRUE(std::isnan(values[8]));
  EXPECT_EQ(failed[1].reason,
            "ended with status 3 without an answer at the point -5 5 of instance 7: mesh broke");
  EXPECT_TRUE(evaluate.take_failures().empty());

  evaluate(points);
  evaluate(std::vector{5.0, 5.0});
  EXPECT_TRUE(evaluate.take_failures().empty());
}

/// Its function answers where x is at least `edge`, for as long as the file `broken` is not there.
Problem failing_below(const Folder& folder, int edge) {
  Problem problem = half_failing(folder);
  problem.user.value().source.words.back() =
      "while read -r x y; do [ ! -e broken ] && [ ${x%.*} -ge " + std::to_string(edge) +
      " ] || exit 3; echo 1; done";
  return problem;
}

TEST(FailedPoints, AModelThatFailsOnMostOfTheBoxGoesOnUntilItFailsEverywhere) {
  const Folder folder;
  PointEvaluator evaluate(failing_below(folder, 4), 0, active_isa());
  const std::vector<double> hopeless(2 * 55, -5);
  evaluate(hopeless);
  EXPECT_EQ(evaluate.take_failures().size(), 55);
  folder.write("broken", "");
  EXPECT_THROW(evaluate(hopeless), std::runtime_error);
}

TEST(FailedPoints, AModelThatWorksOnlyAtItsStartGoesOn) {
  const Folder folder;
  Problem problem = failing_below(folder, 5);
  problem.user.value().box.start = {5, 5};
  PointEvaluator evaluate(problem, 0, active_isa());
  evaluate(std::vector<double>(2 * 55, -5));
  EXPECT_EQ(evaluate.take_failures().size(), 55);
}

TEST(FailedPoints, AScorerCountsThem) {
  const Folder folder;
  Problem problem = half_failing(folder);
  // With a process for each point, none is tried twice to find the one to blame.
  problem.user.value().source.kind = ObjectiveSource::Kind::command_per_point;
  problem.user.value().source.words.back().insert(0, "cd {folder}; ");
  const auto scorer = make_scorer(problem);
  scorer->run({}, Stream(1), {0, 3});
  const FailureCount failures = scorer->take_failures();
  EXPECT_GT(failures.count, 0);
  EXPECT_EQ(failures.count, std::ssize(folder.read("failed")));
  EXPECT_TRUE(failures.reason.ends_with("of instance 7: mesh broke")) << failures.reason;
  EXPECT_EQ(scorer->take_failures().count, 0);
}

}  // namespace
}  // namespace cmatune::test
