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
                                           .retries = 0,
                                           .failures_rank_last = true},
                                .instances = {7},
                                .variables = std::vector(2, Variable::real(-5, 5)),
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
