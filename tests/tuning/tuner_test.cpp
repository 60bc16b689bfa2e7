// What every tuner promises, on made-up scores.
#include "tuning/tuner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "cmatune/error.hpp"
#include "problems/point_evaluator.hpp"
#include "scoring/scorer.hpp"
#include "simd/scalar.hpp"
#include "support/cma_target.hpp"
#include "tuning/spaces.hpp"

namespace cmatune::test {
namespace {

using Landscape = std::function<double(const Settings&)>;

struct History {
  std::vector<std::vector<Candidate>> generations;
  std::vector<std::vector<Score>> scores;
  std::vector<Candidate> candidates;
  Answer answer;
};

TunerSpec spec_of(Space space, int evaluations, int seed = 1) {
  return {std::move(space), 4, 100, evaluations, Stream(seed)};
}

History run_tuner(std::string_view name, const TunerSpec& spec, const Landscape& landscape) {
  const auto tuner = find_tuner(name)->make(spec);
  History history;
  for (auto generation = tuner->ask(); !generation.empty(); generation = tuner->ask()) {
    auto& scores = history.scores.emplace_back();
    for (const Candidate& candidate : generation) {
      scores.push_back({landscape(settings_of(candidate.configuration))});
      history.candidates.push_back(candidate);
    }
    tuner->tell(generation, scores);
    history.generations.push_back(std::move(generation));
  }
  history.answer = tuner->answer().value_or(Answer{});
  return history;
}

double hill(const Settings& s) {
  return 1 - 0.2 * std::abs(s.c1.value_or(1) - 0.3) - 0.2 * std::abs(s.cs.value_or(0) - 0.8) -
         0.002 * std::abs(s.lambda.value_or(6) - 12) - (s.elitist ? 0 : 0.05) -
         (s.weights == Weights::equal ? 0 : 0.05);
}

const auto kNameOfCase = [](const auto& test_case) {
  std::string name(test_case.param);
  std::ranges::replace(name, '-', '_');
  return name;
};

class EveryTuner : public testing::TestWithParam<std::string_view> {};
INSTANTIATE_TEST_SUITE_P(, EveryTuner,
                         testing::Values("cmawm", "cmawm-default", "random", "tpe", "smac",
                                         "local"),
                         kNameOfCase);

TEST_P(EveryTuner, SpendsItsBudgetOnFreshStreamsAndAnswersWithTheBest) {
  const History history = run_tuner(GetParam(), spec_of(paper_space(), 101), hill);
  ASSERT_EQ(history.candidates.size(), 101);
  double best = 0;
  for (std::size_t i = 0; i < history.candidates.size(); ++i) {
    EXPECT_EQ(history.candidates[i].stream, i);
    EXPECT_EQ(history.candidates[i].runs, (RunRange{0, 100}));
    best = std::max(best, hill(settings_of(history.candidates[i].configuration)));
  }
  EXPECT_DOUBLE_EQ(history.answer.observed, best);
  EXPECT_EQ(hill(settings_of(history.answer.configuration)), best);
}

TEST_P(EveryTuner, ALargerBudgetBeginsAlikeAndAnotherSeedDoesNot) {
  const auto shorter = run_tuner(GetParam(), spec_of(paper_space(), 91), hill).candidates;
  auto longer = run_tuner(GetParam(), spec_of(paper_space(), 180), hill).candidates;
  longer.resize(91);
  EXPECT_TRUE(longer == shorter);
  EXPECT_FALSE(run_tuner(GetParam(), spec_of(paper_space(), 91, 2), hill).candidates == shorter);
}

TEST_P(EveryTuner, IsRestoredByItsScores) {
  const TunerSpec spec = spec_of(with_first(extended_space(), {Settings{}}), 300);
  const History history = run_tuner(GetParam(), spec, hill);
  const TunerKind& kind = *find_tuner(GetParam());
  const auto tuner = kind.make(spec);
  for (std::size_t i = 0; i < history.generations.size(); ++i) {
    if (!kind.model_based || i % 7 == 6) {
      ASSERT_TRUE(tuner->ask() == history.generations[i]) << i;
    }
    tuner->tell(history.generations[i], history.scores[i]);
  }
}

TEST_P(EveryTuner, StaysInTheSpaceAndLeavesInactiveParametersAlone) {
  const Space space = extended_space();
  for (const Candidate& candidate : run_tuner(GetParam(), spec_of(space, 300), hill).candidates) {
    for (const auto& [domain, when] : space.entries) {
      const Parameter& parameter = *domain.parameter;
      const Value value = parameter.get(candidate.configuration);
      ASSERT_TRUE(is_active(space, parameter, candidate.configuration)
                      ? domain.contains(value)
                      : value == parameter.default_value)
          << parameter.name;
    }
  }
}

TEST_P(EveryTuner, ScoresTheFirstSettingsFirst) {
  const Settings top{
      .c1 = 0.3, .cs = 0.8, .lambda = 12, .elitist = true, .weights = Weights::equal};
  const History history =
      run_tuner(GetParam(), spec_of(with_first(paper_space(), {{}, top}), 40), hill);
  ASSERT_EQ(history.candidates.size(), 40);
  EXPECT_EQ(settings_of(history.candidates[0].configuration), Settings{});
  EXPECT_EQ(settings_of(history.candidates[1].configuration), top);
  EXPECT_EQ(settings_of(history.answer.configuration), top);
}

TEST_P(EveryTuner, TunesOneParameter) {
  const auto real = run_tuner(GetParam(), spec_of(space_of({range("c1", 0, 1)}), 300), hill);
  EXPECT_NEAR(settings_of(real.answer.configuration).c1.value_or(0), 0.3, 0.01);
  const auto flag =
      run_tuner(GetParam(), spec_of(space_of({listed("elitist", {0, 1})}), 300), hill);
  EXPECT_EQ(flag.candidates.size(), 300);
  EXPECT_TRUE(settings_of(flag.answer.configuration).elitist);
}

TEST_P(EveryTuner, TunesOnlyDiscreteParameters) {
  const Space space =
      space_of({range("lambda", 10, 14), listed("elitist", {0, 1}), listed("weights", {0, 1, 2})});
  EXPECT_EQ(settings_of(run_tuner(GetParam(), spec_of(space, 400), hill).answer.configuration),
            (Settings{.lambda = 12, .elitist = true, .weights = Weights::equal}));
}

TEST_P(EveryTuner, KeepsGoingWhenAllScoresAreEqual) {
  const auto history =
      run_tuner(GetParam(), spec_of(paper_space(), 300), [](const auto&) { return 0.0; });
  ASSERT_EQ(history.candidates.size(), 300);
  for (const Candidate& candidate : history.candidates)
    check_settings(settings_of(candidate.configuration));
}

TEST_P(EveryTuner, RefusesASpaceWithNothingToTune) {
  EXPECT_THROW(find_tuner(GetParam())->make(spec_of(space_of({}), 10)), InputError);
}

class LearningTuner : public EveryTuner {};
INSTANTIATE_TEST_SUITE_P(, LearningTuner,
                         testing::Values("cmawm", "cmawm-default", "tpe", "smac", "local"),
                         kNameOfCase);

TEST_P(LearningTuner, BeatsRandomSearch) {
  const auto shortfall = [](std::string_view name) {
    return 1 - run_tuner(name, spec_of(paper_space(), 600), hill).answer.observed;
  };
  EXPECT_LT(shortfall(GetParam()), shortfall("random") / 2);
}

TEST_P(LearningTuner, FindsARealBesideAnIntegerWhoseOptimumIsItsTopLevel) {
  const Space space = space_of({range("sigma0", 0.5, 2.5), range("lambda", 10, 200)});
  const Answer answer =
      run_tuner(GetParam(), spec_of(space, 500), [](const Settings& s) {
        return 0.5 + s.lambda.value_or(0) / 400.0 - 0.2 * std::abs(s.sigma0 - 1.2);
      }).answer;
  EXPECT_EQ(settings_of(answer.configuration).lambda, 200);
  EXPECT_NEAR(settings_of(answer.configuration).sigma0, 1.2, 0.02);
}

TEST_P(LearningTuner, FindsOneOfThousandsOfLevels) {
  for (const bool log : {false, true}) {
    const Space space = space_of({range("lambda", 2, 4096, log)});
    const Answer answer = run_tuner(GetParam(), spec_of(space, 500), [](const Settings& s) {
                            return 1 - std::abs(s.lambda.value_or(0) - 1234) / 4096.0;
                          }).answer;
    EXPECT_NEAR(settings_of(answer.configuration).lambda.value_or(0), 1234, 1) << log;
  }
}

/// Every change of `start` costs, but for three that gain.
double narrow_peak(const Settings& s, const Settings& start) {
  Settings others = s;
  others.active = others.mirrored = others.retreat = false;
  const Configuration now = configuration_of(others);
  double value = 0.6 + 0.1 * (s.active + s.mirrored + s.retreat);
  for (const Parameter& parameter : cma_schema().parameters)
    value -= parameter.get(now) != parameter.get(configuration_of(start)) ? 0.01 : 0;
  return value;
}

TEST(LocalTuner, ClimbsFromItsFirstSettingsAndKeepsTheirComputedValues) {
  const Settings start{.sigma0 = 0.3};
  const Answer answer = run_tuner("local", spec_of(with_first(extended_space(), {start}), 400),
                                  [&](const Settings& s) { return narrow_peak(s, start); })
                            .answer;
  EXPECT_EQ(settings_of(answer.configuration),
            (Settings{.sigma0 = 0.3, .active = true, .mirrored = true, .retreat = true}));
}

TEST(LocalTuner, LuckSeldomDisplacesItsFirstSettings) {
  const Settings start{.sigma0 = 0.3};
  int kept = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    Random random(Stream(seed).child("noise"));
    const auto noisy = [&](const Settings& s) {
      return (s == start ? 0.52 : 0.5) + 0.01 * random.normal();
    };
    const TunerSpec spec = spec_of(with_first(extended_space(), {start}), 100, seed);
    kept += settings_of(run_tuner("local", spec, noisy).answer.configuration) == start ? 1 : 0;
  }
  // The best single score of a hundred would be another's nearly always.
  EXPECT_GE(kept, 14);
}

TEST(Cmawm, HasThePapersPopulations) {
  EXPECT_EQ(find_tuner("cmawm")->make(spec_of(paper_space(), 100))->ask().size(), 18);
  EXPECT_EQ(find_tuner("cmawm-default")->make(spec_of(paper_space(), 100))->ask().size(), 12);
}

TEST(Cmawm, WithoutDiscreteParametersItIsThePlainCmaEsOfTheInnerRuns) {
  const Problem problem{.dimension = 2, .budget = 18 * 12, .bbob = {{8}, {1}}};
  const Settings plain{.lambda = 18, .sigma0 = 0.6, .mirrored = true, .orthogonal = true};
  const RunTrace trace = make_scorer(problem)->replay(plain, Stream(1), 0);
  ASSERT_EQ(trace.generations.size(), 12);

  TunerSpec spec = spec_of(space_of({range("c1", 0, 1), range("cc", 0, 1)}), 1000);
  spec.stream = Stream(1).child(0);
  const auto tuner = find_tuner("cmawm")->make(spec);
  PointEvaluator evaluate(problem, 0, active_isa());
  for (const RunTrace::Generation& expected : trace.generations) {
    const std::vector<Candidate> generation = tuner->ask();
    const SearchDistribution distribution = tuner->distribution().value();
    ASSERT_EQ(distribution.mean, expected.mean);
    ASSERT_EQ(distribution.sigma, expected.sigma);
    ASSERT_EQ(distribution.covariance, expected.covariance);
    std::vector<Score> scores;
    for (const Candidate& candidate : generation) {
      const double x[] = {10 * settings_of(candidate.configuration).c1.value() - 5,
                          10 * settings_of(candidate.configuration).cc.value() - 5};
      scores.push_back({-evaluate(x)[0]});
    }
    tuner->tell(generation, scores);
  }
}

TEST(Cmawm, TheMarginKeepsOtherLevelsInReachAfterConvergence) {
  const Space space = space_of({range("c1", 0, 1), listed("elitist", {0, 1})});
  const History history = run_tuner("cmawm", spec_of(space, 1800), hill);
  int settled = 0;
  int strayed = 0;
  for (const Candidate& candidate : history.candidates) {
    if (std::abs(settings_of(candidate.configuration).c1.value_or(0) - 0.3) > 1e-6) continue;
    ++settled;
    strayed += settings_of(candidate.configuration).elitist ? 0 : 1;
  }
  // The margin is 1/(λn) = 1/36.
  EXPECT_GT(settled, 500);
  EXPECT_GT(strayed, settled / 100);
  EXPECT_LT(strayed, settled / 10);
}

TEST(Smac, ScoresNothingTwiceWhileNewSettingsAreEasyToFind) {
  const Space space = space_of({range("lambda", 2, 200), listed("elitist", {0, 1})});
  std::set<std::pair<int, bool>> seen;
  for (const Candidate& candidate : run_tuner("smac", spec_of(space, 100), hill).candidates) {
    seen.emplace(settings_of(candidate.configuration).lambda.value_or(0),
                 settings_of(candidate.configuration).elitist);
  }
  // Only its 20 Sobol points can repeat others.
  EXPECT_GE(seen.size(), 97);
}

TEST(RandomSearch, DrawsEveryLevelEquallyOften) {
  const Space space = space_of({range("lambda", 4, 7)});
  std::multiset<int> drawn;
  for (const Candidate& candidate : run_tuner("random", spec_of(space, 4000), hill).candidates) {
    drawn.insert(settings_of(candidate.configuration).lambda.value_or(0));
  }
  for (int lambda = 4; lambda <= 7; ++lambda) EXPECT_NEAR(drawn.count(lambda), 1000, 110);
}

}  // namespace
}  // namespace cmatune::test
