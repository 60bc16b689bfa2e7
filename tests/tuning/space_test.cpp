#include <gtest/gtest.h>

#include "cmatune/error.hpp"
#include "simd/scalar.hpp"
#include "support/cma_target.hpp"
#include "tuning/coordinates.hpp"
#include "tuning/spaces.hpp"

namespace cmatune::test {
namespace {

std::vector<double> random_point(const Coordinates& coordinates, Random& random) {
  std::vector<double> point(coordinates.size());
  for (double& position : point) position = random.uniform();
  return point;
}

Settings active_in(const Space& space, const Settings& settings) {
  return settings_of(without_inactive(space, configuration_of(settings)));
}

TEST(Space, ThePapersTunesItsFifteenAndTheExtendedOneAll) {
  const auto paper = tuned_parameters(paper_space());
  ASSERT_EQ(paper.size(), kPaperParameterCount);
  EXPECT_EQ(paper.back(), &cma_schema().parameters[kPaperParameterCount - 1]);
  EXPECT_FALSE(Coordinates(paper_space()).conditional());
  // All but `batch`, which belongs to the problem.
  EXPECT_EQ(tuned_parameters(extended_space()).size(), cma_schema().parameters.size() - 1);
}

TEST(Space, TheExtendedOneContainsThePapers) {
  const Coordinates paper(paper_space());
  const Coordinates extended(extended_space());
  Random random(Stream(1));
  for (int i = 0; i < 300; ++i) {
    Settings settings = settings_of(paper.configuration_at(random_point(paper, random)));
    settings.damping = 1 + 3 * random.uniform();  // Where its default lies.
    ASSERT_TRUE(extended.point_of(configuration_of(settings)));
  }
}

TEST(Space, InactiveParametersTakeTheirDefaults) {
  const Space space = extended_space();
  EXPECT_EQ(active_in(space, {.pairwise = true}), Settings{});
  EXPECT_EQ(active_in(space, {.restart = Restart::same, .growth = 3}),
            Settings{.restart = Restart::same});
  EXPECT_EQ(active_in(space, {.c1 = 0.1, .cc = 0.2, .matrix = Matrix::ma}),
            (Settings{.c1 = 0.1, .matrix = Matrix::ma}));
  EXPECT_EQ(active_in(space, {.cs = 0.3, .lambda = 1, .mirrored = true, .pairwise = true}),
            (Settings{.cs = 0.3, .lambda = 1}));
}

TEST(Space, AConditionSeesTheDefaultOfAnInactiveParent) {
  Space space = space_of({range("c1", 0, 1), listed("active", {0, 1}), listed("elitist", {0, 1})});
  entry(space, "c1").when = {listed("active", {0})};
  entry(space, "active").when = {listed("elitist", {1})};
  EXPECT_EQ(active_in(space, {.c1 = 0.5, .active = true}), Settings{.c1 = 0.5});
  EXPECT_EQ(active_in(space, {.c1 = 0.5, .active = true, .elitist = true}),
            (Settings{.active = true, .elitist = true}));
}

TEST(Space, LeavesOutWhatCanNeverMatter) {
  Space space = paper_space();
  entry(space, "matrix").domain = listed("matrix", {static_cast<int>(Matrix::none)});
  EXPECT_EQ(tuned_parameters(space).size(), kPaperParameterCount - 4);
  EXPECT_THROW(Coordinates(space_of({listed("pairwise", {0, 1})})), InputError);
}

TEST(Axis, ReachesEveryWholeNumberAndBothEnds) {
  for (const bool log : {false, true}) {
    const Axis whole(range("lambda", 1, 4096, log));
    for (int value = 1; value <= 4096; ++value) {
      ASSERT_EQ(whole.value_at(whole.position_of(value)), value);
    }
    EXPECT_EQ(whole.value_at(0), 1);
    EXPECT_EQ(whole.value_at(1), 4096);
    const Axis real(range("sigma0", 1e-4, 1, log));
    EXPECT_EQ(real.value_at(0), 1e-4);
    EXPECT_EQ(real.value_at(1), 1);
    EXPECT_NEAR(real.value_at(0.5).value_or(0), log ? 0.01 : 0.50005, 1e-12);
  }
}

TEST(Coordinates, SettingsAreValidAndLeadBackToTheirPoint) {
  const Space space = extended_space();
  const Coordinates coordinates(space);
  Random random(Stream(2));
  for (int trial = 0; trial < 300; ++trial) {
    const std::vector<double> point = random_point(coordinates, random);
    const Configuration settings = coordinates.configuration_at(point);
    ASSERT_TRUE(cma_schema().allows(settings));
    const auto back = coordinates.point_of(settings).value_or(std::vector<double>{});
    ASSERT_EQ(back.size(), point.size());
    for (int i = 0; i < coordinates.size(); ++i) {
      const Axis& axis = coordinates.axes()[i];
      if (!is_active(space, *axis.domain().parameter, settings)) {
        ASSERT_EQ(back[i], Coordinates::kInactive);
      } else {
        ASSERT_NEAR(back[i], point[i], axis.levels() > 0 ? 0.5 / axis.levels() : 1e-12);
      }
    }
  }
  EXPECT_FALSE(coordinates.point_of({}));
}

}  // namespace
}  // namespace cmatune::test
