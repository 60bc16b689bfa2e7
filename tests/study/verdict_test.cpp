#include "study/verdict.hpp"

#include <gmock/gmock.h>

#include <map>

#include "cma_target/cma_cases.hpp"
#include "cma_target/cma_target.hpp"
#include "support/cma_target.hpp"

namespace cmatune {
namespace {

using testing::HasSubstr;

const Settings kTuned{.lambda = 9};
const Settings kAuto{.active = true};

FreshScores scores(double tuned, double defaults, double automatic) {
  const auto around = [](double auc) { return std::vector{auc - 0.01, auc, auc + 0.01}; };
  return {around(tuned), around(defaults), around(automatic)};
}

Advice advice(const FreshScores& own, const FreshScores& held_out = {},
              bool began_at_auto = false) {
  return advice_from(
      {{own, held_out}, configuration_of(kTuned), false, configuration_of(kAuto), began_at_auto},
      *read_cma_target({}, nullptr, {}, 2).target);
}

TEST(Advice, TunedSettingsStandUnlessTheyLoseByMoreThanNoise) {
  EXPECT_EQ(settings_of(advice(scores(0.6, 0.4, 0.5)).configuration), kTuned);
  EXPECT_EQ(advice(scores(0.6, 0.4, 0.5)).note, "");
  EXPECT_EQ(settings_of(advice(scores(0.499, 0.4, 0.5)).configuration), kTuned);
  EXPECT_THAT(advice(scores(0.499, 0.4, 0.5)).note, HasSubstr("below the auto settings"));
}

TEST(Advice, SettingsThatLostGiveWayToTheBetterRival) {
  EXPECT_EQ(settings_of(advice(scores(0.45, 0.4, 0.5)).configuration), kAuto);
  EXPECT_EQ(advice(scores(0.45, 0.4, 0.5)).lost_to, Contender::automatic);
  EXPECT_EQ(advice(scores(0.45, 0.5, 0.4)).lost_to, Contender::defaults);
  EXPECT_EQ(settings_of(advice(scores(0.3, 0.5, 0.4)).configuration), Settings{});
  const Advice overfitted = advice(scores(0.6, 0.5, 0.4), scores(0.3, 0.4, 0.5));
  EXPECT_EQ(overfitted.choice, Contender::automatic);
  EXPECT_EQ(overfitted.note,
            "The tuned settings lost to the auto settings on held-out cases (AUC 0.3000 against "
            "0.5000).");
}

/// One kind of cases, from its scores in each dimension.
FreshScores pooled(const std::map<int, FreshScores>& parts) {
  FreshScores all;
  std::vector<int> dimensions;
  for (const auto& [dimension, part] : parts) {
    all.by_dimension.push_back({dimension, part.tuned, part.defaults, part.automatic});
    dimensions.push_back(dimension);
  }
  FreshScores means = within(all, dimensions);
  means.by_dimension = all.by_dimension;
  return means;
}

TEST(Advice, ALossInAnotherDimensionIsToldAndCountsOnlyThere) {
  const Evidence evidence{{pooled({{5, scores(0.6, 0.4, 0.5)}}),
                           pooled({{2, scores(0.9, 0.4, 0.5)}, {20, scores(0.3, 0.4, 0.2)}})},
                          configuration_of(kTuned),
                          false,
                          configuration_of(kAuto)};
  const auto target = read_cma_target({}, nullptr, {}, 2).target;
  EXPECT_NEAR(evidence.held_out.tuned[1], 0.6, 1e-12);
  EXPECT_THAT(verdict(evidence), HasSubstr("did not help in every dimension"));
  EXPECT_EQ(advice_from(evidence, *target).choice, Contender::tuned);
  EXPECT_EQ(advice_from(evidence, *target).note,
            "The tuned settings lost to the default settings on held-out cases in dimension 20 "
            "(AUC 0.3000 against 0.4000).");
  EXPECT_EQ(advice_from(evidence, *target, 9).choice, Contender::tuned);
  EXPECT_EQ(advice_from(evidence, *target, 9).note, "");
  EXPECT_EQ(advice_from(evidence, *target, 11).choice, Contender::defaults);
}

TEST(Advice, WhatWasNotMeasuredIsSaid) {
  EXPECT_THAT(advice({}).note, HasSubstr("not validated yet"));
  FreshScores without_auto = scores(0.6, 0.4, 0);
  without_auto.automatic.clear();
  EXPECT_THAT(advice(without_auto).note, HasSubstr("not been compared with the auto"));
  std::swap(without_auto.tuned, without_auto.defaults);
  EXPECT_EQ(advice(without_auto).choice, Contender::automatic);
}

TEST(Advice, TuningThatBeganAtAutoMustBeatIt) {
  const Advice level = advice(scores(0.499, 0.4, 0.5), {}, true);
  EXPECT_EQ(settings_of(level.configuration), kAuto);
  EXPECT_THAT(level.note, HasSubstr("did not beat the auto settings"));
  EXPECT_EQ(advice(scores(0.501, 0.4, 0.5), {}, true).choice, Contender::tuned);
}

TEST(Verdict, IsAgainstTheBetterOfAutoAndTheDefaults) {
  EXPECT_EQ(verdict({{scores(0.45, 0.4, 0.5)}}),
            "Tuning did not help: the auto settings are better.");
  EXPECT_EQ(verdict({{scores(0.45, 0.5, 0.4)}}),
            "Tuning did not help: the default settings are better.");
  EXPECT_THAT(verdict({{scores(0.501, 0.4, 0.5)}}), HasSubstr("from noise"));
  const Configuration same = configuration_of(kAuto);
  EXPECT_THAT(verdict({{scores(0.6, 0.4, 0.5)}, same, false, same}), HasSubstr("nothing beat"));
}

/// From one run, on a problem with as many targets.
std::vector<double> shares_of(const CaseSet& cases, const std::vector<std::uint32_t>& times) {
  Ecdf ecdf(cases, kStoredEcdfSteps);
  ecdf.add(times);
  return ecdf.shares();
}

TEST(EvaluationRatio, ComparesTheTimeToTheTargetsThatBothHit) {
  const CmaCases cases({.dimension = 2, .budget = 10'000, .bbob = {{1}}});
  const auto curve = [&](int pace, int hits) {
    std::vector<std::uint32_t> times(1000);
    for (int i = 0; i < hits; ++i) times[i] = pace * (i + 1);
    return shares_of(cases, times);
  };
  const auto ratio = [&](const auto& ours, const auto& theirs) {
    return evaluation_ratio(cases, ours, theirs).value();
  };
  // Both are done long before the budget ends.
  EXPECT_NEAR(ratio(curve(2, 1000), curve(5, 1000)).ratio, 0.4, 0.01);
  EXPECT_NEAR(ratio(curve(5, 1000), curve(2, 1000)).ratio, 2.5, 0.06);
  // Going further costs nothing.
  EXPECT_NEAR(ratio(curve(8, 1000), curve(20, 500)).ratio, 0.4, 0.01);
  EXPECT_DOUBLE_EQ(ratio(curve(8, 1000), curve(20, 500)).share, 0.5);
  EXPECT_FALSE(evaluation_ratio(cases, curve(2, 1000), curve(1, 0)));
  EXPECT_FALSE(evaluation_ratio(cases, curve(2, 1000), {}));
}

TEST(Verdict, TuningHelpedOnlyIfTheGainHoldsOnHeldOutCases) {
  const FreshScores gain = scores(0.6, 0.4, 0.5);
  EXPECT_EQ(verdict({{gain}}), "Tuning helped.");
  EXPECT_EQ(verdict({{gain, gain}}), "Tuning helped.");
  EXPECT_THAT(verdict({{gain, scores(0.5, 0.4, 0.5)}}), HasSubstr("from noise"));
  EXPECT_THAT(verdict({{gain, scores(0.3, 0.4, 0.5)}}), HasSubstr("did not help"));
  EXPECT_THAT(verdict({{{{1, 1}, {0, 0}}}}), HasSubstr("Too few"));
}

}  // namespace
}  // namespace cmatune
