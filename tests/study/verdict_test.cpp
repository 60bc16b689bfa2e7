#include "study/verdict.hpp"

#include <gmock/gmock.h>

#include <map>

#include "cma_target/cma_target.hpp"
#include "support/cma_target.hpp"

namespace cmatune {
namespace {

using testing::HasSubstr;

const Settings kTuned{.lambda = 9};

FreshScores scores(double tuned, double defaults, double automatic) {
  const auto around = [](double auc) { return std::vector{auc - 0.01, auc, auc + 0.01}; };
  return {around(tuned), around(defaults), around(automatic)};
}

Advice advice(const FreshScores& own, const FreshScores& held_out = {}) {
  return advice_from({{own, held_out}, configuration_of(kTuned)},
                     *read_cma_target({}, nullptr, {}, 2).target);
}

TEST(Advice, TunedSettingsStandUnlessTheyLoseByMoreThanNoise) {
  EXPECT_EQ(settings_of(advice(scores(0.6, 0.4, 0.5)).configuration), kTuned);
  EXPECT_EQ(advice(scores(0.6, 0.4, 0.5)).note, "");
  EXPECT_EQ(settings_of(advice(scores(0.499, 0.4, 0.5)).configuration), kTuned);
  EXPECT_THAT(advice(scores(0.499, 0.4, 0.5)).note, HasSubstr("below the auto settings"));
}

TEST(Advice, SettingsThatLostGiveWayToTheBetterRival) {
  EXPECT_EQ(settings_of(advice(scores(0.45, 0.4, 0.5)).configuration), auto_settings());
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
                          configuration_of(kTuned)};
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

TEST(Verdict, TuningHelpedOnlyIfTheGainHoldsOnHeldOutCases) {
  const FreshScores gain = scores(0.6, 0.4, 0.5);
  EXPECT_EQ(verdict({{gain}}), "Tuning helped.");
  EXPECT_EQ(verdict({{gain, gain}}), "Tuning helped.");
  EXPECT_THAT(verdict({{gain, scores(0.4, 0.4, 0.5)}}), HasSubstr("from noise"));
  EXPECT_THAT(verdict({{gain, scores(0.3, 0.4, 0.5)}}), HasSubstr("did not help"));
  EXPECT_THAT(verdict({{{{1, 1}, {0, 0}}}}), HasSubstr("Too few"));
}

}  // namespace
}  // namespace cmatune
