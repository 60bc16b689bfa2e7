#include "scoring/scorer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/cma_target.hpp"
#include "support/random_settings.hpp"
#include "support/reference.hpp"
#include "target/score.hpp"

namespace cmatune::test {
namespace {

Problem random_problem(Random& random) {
  constexpr int kDimensions[] = {2, 2, 2, 3, 5, 11, 23};
  const int function = 1 + random.below(24);
  return {.dimension = kDimensions[random.below(std::size(kDimensions))],
          .budget = 1 + random.below(600),
          .bbob = {{function, 1 + function % 24}, {1, 2}},
          .measure = static_cast<MeasureKind>(function % 3)};
}

void expect_same(const RunResults& a, const RunResults& b) {
  EXPECT_EQ(a.earned, b.earned);
  EXPECT_EQ(a.evaluations, b.evaluations);
  EXPECT_EQ(a.hitting_times, b.hitting_times);
  EXPECT_EQ(a.final_values, b.final_values);
}

TEST(Scorer, ARunDependsOnNeitherItsNeighboursNorTheInstructionSet) {
  Random random(Stream(1));
  for (int trial = 0; trial < 150 && !HasFailure(); ++trial) {
    const Problem problem = random_problem(random);
    const Settings settings = random_settings(random);
    SCOPED_TRACE(describe(settings) + "d=" + std::to_string(problem.dimension));
    // The portable kernel has one lane, so its runs have no neighbours.
    const RunResults alone =
        make_scorer(problem, Isa::portable)->run(settings, Stream(trial), {3, 11});
    for (const Isa isa : supported_isas()) {
      if (isa == Isa::portable) continue;
      const auto scorer = make_scorer(problem, isa);
      scorer->run(random_settings(random), Stream(0), {0, 9});
      expect_same(scorer->run(settings, Stream(trial), {3, 11}), alone);
      EXPECT_EQ(scorer->run(settings, Stream(trial), {7, 1}).earned[0], alone.earned[4]);
    }
    const double auc = score_of(CmaCases(problem), alone).value;
    EXPECT_TRUE(auc >= 0 && auc <= 1);
    EXPECT_LE(std::ranges::max(alone.evaluations), problem.budget);
  }
}

TEST(Scorer, HittingTimesAndMeasuresFollowFromTheReplayedImprovements) {
  Random random(Stream(2));
  for (int trial = 0; trial < 100 && !HasFailure(); ++trial) {
    const Problem problem = random_problem(random);
    const Settings settings = trial % 2 == 0 ? random_settings(random) : Settings{};
    const auto scorer = make_scorer(problem);
    const RunResults together = scorer->run(settings, Stream(trial), {0, 10});
    const RunTrace trace = scorer->replay(settings, Stream(trial), 6);
    double area = 0;
    double log_area = 0;
    for (int target = 0; target < target_count(problem); ++target) {
      const auto hit = std::ranges::find_if(trace.improvements, [&](const auto& improvement) {
        return improvement.value <= problem.targets[target];
      });
      const std::int64_t time = hit == trace.improvements.end() ? 0 : hit->evaluation;
      ASSERT_EQ(together.hitting_times[6 * target_count(problem) + target], time);
      // Evaluation e stands for the stretch from e to e + 1.
      for (double e = time; time > 0 && e <= problem.budget; ++e) {
        area += 1.0 / problem.budget;
        log_area += std::log((e + 1) / e) / std::log(problem.budget + 1.0);
      }
    }
    const double error = trace.improvements.back().value;
    EXPECT_EQ(together.final_values[6], error);
    const double at_end = error > 1e8 ? 0 : 1 + 5 * (8 - std::log10(std::max(error, 1e-8)));
    const double by_measure[] = {area, log_area, at_end};
    EXPECT_NEAR(1.0 * together.earned[6] / CmaCases(problem).most_earned,
                by_measure[static_cast<int>(problem.measure)] / 81, 1e-10);
    EXPECT_EQ(together.evaluations[6], trace.evaluations);
  }
}

// Such a damping makes the last bit of a step decide the run.
TEST(Scorer, ANeighboursDecompositionChangesNoBit) {
  const Problem problem{.dimension = 23, .budget = 600, .bbob = {{1, 19}, {1, 2}}};
  const Settings settings{.lambda = 7, .damping = 0.02, .precision = Precision::point};
  expect_same(make_scorer(problem)->run(settings, Stream(1), {0, 100}),
              make_scorer(problem, Isa::portable)->run(settings, Stream(1), {0, 100}));
}

// Stored results can be resumed and replayed only while this holds. The number is no truth in
// itself: change it when the numerics are meant to change, and say so in CHANGELOG.md.
TEST(Scorer, ThePapersWorkloadKeepsItsBitsOnEveryInstructionSet) {
  const Problem problem{.dimension = 2, .budget = 1000, .bbob = {{1, 4, 20, 21}, {1}}};
  for (const Isa isa : supported_isas()) {
    const auto scorer = make_scorer(problem, isa);
    std::uint64_t signature = 0;
    for (const Row& row : read_reference("speed_configs.csv")) {
      for (const auto earned : scorer->run(settings_of(row), Stream(1), {0, 8}).earned) {
        signature = 31 * signature + earned;
      }
    }
    EXPECT_EQ(signature, 10439363398758512499U) << isa_name(isa);
  }
}

TEST(Scorer, ASolvedRunsFinalValueIsTheOneThatSolvedIt) {
  const Problem problem{.dimension = 2, .budget = 5000, .bbob = {{1}}, .targets = {10, 1}};
  const Settings settings{.lambda = 100};
  const auto scorer = make_scorer(problem);
  const RunResults results = scorer->run(settings, Stream(1), {0, 20});
  EXPECT_EQ(results.solved, 20);
  for (int run = 0; run < 20; ++run) {
    EXPECT_EQ(results.final_values[run],
              scorer->replay(settings, Stream(1), run).improvements.back().value);
  }
}

TEST(Scorer, AValueEqualToATargetHitsIt) {
  Problem problem{.dimension = 2, .budget = 50, .bbob = {{1}}};
  const auto best = make_scorer(problem)->replay({}, Stream(1), 0).improvements.back();
  problem.targets = {best.value};
  const RunResults results = make_scorer(problem)->run({}, Stream(1), {0, 1});
  EXPECT_EQ(results.hitting_times[0], best.evaluation);
  EXPECT_EQ(results.evaluations[0], best.evaluation);
}

TEST(Scorer, AwkwardSettingsStillMakeProgress) {
  const Problem problem{.dimension = 2, .budget = 400, .bbob = {{1}}};
  const auto scorer = make_scorer(problem);
  for (const Settings& settings : {Settings{.c1 = 1, .cmu = 1, .lambda = 4, .active = true},
                                   {.lambda = 5, .mirrored = true, .weights = Weights::equal},
                                   {.lambda = 4, .mu_ratio = 0.3},
                                   {.lambda = 4, .mu_ratio = 0.5},
                                   {.lambda = 4, .mu_ratio = 0.7},
                                   {.mu_ratio = 1, .active = true}}) {
    // Uniform sampling scores 0.53.
    EXPECT_GT(score_of(CmaCases(problem), scorer->run(settings, Stream(1), {0, 100})).value, 0.54)
        << describe(settings);
  }
}

TEST(Scorer, ABudgetCanEndInsideAGeneration) {
  const Problem problem{.dimension = 2, .budget = 41, .bbob = {{4}}};
  const Settings settings{.lambda = 6, .restart = Restart::bipop};
  EXPECT_EQ(make_scorer(problem)->run(settings, Stream(1), {0, 20}).evaluations,
            std::vector<std::int64_t>(20, 41));
}

TEST(Scorer, StaysUsableAfterAHeartbeatThrows) {
  const Problem problem{.dimension = 2, .budget = 2000, .bbob = {{4}}};
  const auto scorer = make_scorer(problem);
  const RunResults expected = scorer->run({}, Stream(1), {0, 20});
  EXPECT_THROW(scorer->run({}, Stream(2), {0, 20}, [] { throw std::runtime_error("stop"); }),
               std::runtime_error);
  expect_same(scorer->run({}, Stream(1), {0, 20}), expected);
}

}  // namespace
}  // namespace cmatune::test
