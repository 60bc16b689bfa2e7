// The race tuner on made-up scores.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>

#include "cmatune/error.hpp"
#include "simd/scalar.hpp"
#include "support/cma_target.hpp"
#include "tuning/coordinates.hpp"
#include "tuning/spaces.hpp"
#include "tuning/tuner.hpp"

namespace cmatune::test {
namespace {

struct NoisyLandscape {
  std::function<double(const Settings&)> mean;
  double deviation = 0;  ///< Of one run.
};

struct Race {
  std::vector<std::vector<Candidate>> generations;
  std::vector<std::vector<Score>> scores;
  std::int64_t runs = 0;
  Answer answer;
};

Race run_race(const TunerSpec& spec, const NoisyLandscape& landscape,
              std::string_view name = "race") {
  const auto tuner = find_tuner(name)->make(spec);
  Random random(spec.stream.child("noise"));
  Race race;
  for (auto generation = tuner->ask(); !generation.empty(); generation = tuner->ask()) {
    auto& scores = race.scores.emplace_back();
    for (const auto& [settings, runs, stream] : generation) {
      const double error = landscape.deviation / std::sqrt(runs.count);
      scores.push_back({landscape.mean(settings_of(settings)) + error * random.normal(), error});
      race.runs += runs.count;
    }
    tuner->tell(generation, scores);
    EXPECT_TRUE(tuner->answer());
    race.generations.push_back(std::move(generation));
  }
  race.answer = tuner->answer().value_or(Answer{});
  return race;
}

TunerSpec race_spec(Space space, int evaluations, int seed = 1) {
  return {std::move(space), 4, 100, evaluations, Stream(seed)};
}

/// At most 0.9, with a ridge on which c1 + cmu is constant.
double ridge(const Settings& s) {
  const double rates = s.c1.value_or(1) + s.cmu.value_or(1) - 0.7;
  const double path = s.cs.value_or(0) - 0.4;
  return 0.9 - 0.2 * rates * rates - 0.05 * s.c1.value_or(1) - 0.2 * path * path -
         0.003 * std::abs(s.lambda.value_or(6) - 12) - (s.elitist ? 0 : 0.05) -
         (s.weights == Weights::equal ? 0 : 0.02);
}

/// Some of the extended space's parameters, with ranges, defaults and conditions of other kinds.
Space random_space(Random& random) {
  const Space extended = extended_space();
  Space space = space_of({range("c1", 0, 1)});
  const double share = 0.6 * random.uniform();
  for (std::size_t i = 0; i < space.entries.size(); ++i) {
    if (random.uniform() < share) space.entries[i] = extended.entries[i];
  }
  const auto sometimes = [&] { return random.below(3) == 0; };
  if (sometimes()) entry(space, "lambda").domain = range("lambda", 1, 4096, sometimes());
  if (sometimes()) entry(space, "cs").domain = listed("cs", {std::nullopt, 0.2, 0.5});
  if (sometimes()) entry(space, "sigma0") = {range("sigma0", 0.1, 1), {range("c1", 0.5, 1)}};
  while (sometimes()) space.first.push_back(configuration_of({.c1 = random.uniform()}));
  return space;
}

TunerSpec random_spec(int seed) {
  Random random{Stream(seed)};
  const int cases = std::array{1, 1, 3, 4, 15, 96}[random.below(6)];
  const int runs = std::array{1, 1, 2, 25}[random.below(4)];
  const int evaluations = std::array{1, 2, 3, 7, 40, 150}[random.below(6)];
  return {random_space(random), cases, cases * runs, evaluations, Stream(seed)};
}

void expect_in_space(const Space& space, const Configuration& settings) {
  if (std::ranges::count(space.first, settings) > 0) return;
  for (const auto& [domain, when] : space.entries) {
    const Parameter& parameter = *domain.parameter;
    const Value value = parameter.get(settings);
    ASSERT_TRUE(is_active(space, parameter, settings) ? domain.contains(value)
                                                      : value == parameter.default_value)
        << parameter.name;
  }
}

TEST(Race, SpendsExactlyItsBudgetOnBalancedRunsInsideAnySpace) {
  for (int seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    const TunerSpec spec = random_spec(seed);
    const Race race = run_race(spec, {ridge, seed % 2 * 0.2});
    EXPECT_EQ(race.runs, spec.evaluations * spec.runs_per_candidate);
    EXPECT_TRUE(std::isfinite(race.answer.observed));
    expect_in_space(spec.space, race.answer.configuration);
    for (const auto& generation : race.generations) {
      for (const auto& [settings, runs, stream] : generation) {
        ASSERT_GT(runs.count, 0);
        ASSERT_LE(runs.first + runs.count, spec.runs_per_candidate);
        ASSERT_EQ(runs.count % spec.cases, 0);
        expect_in_space(spec.space, settings);
      }
    }
  }
}

TEST(Race, IsRestoredByItsScores) {
  for (int seed = 100; seed < 120; ++seed) {
    const TunerSpec spec = random_spec(seed);
    const Race race = run_race(spec, {ridge, 0.2});
    const auto tuner = find_tuner("race")->make(spec);
    for (std::size_t i = 0; i < race.generations.size(); ++i) {
      if (i % 3 == 2) {
        ASSERT_TRUE(tuner->ask() == race.generations[i]) << seed;
      }
      tuner->tell(race.generations[i], race.scores[i]);
    }
    EXPECT_TRUE(tuner->ask().empty());
    EXPECT_EQ(settings_of(tuner->answer().value_or(Answer{}).configuration),
              settings_of(race.answer.configuration));
  }
}

TEST(Race, ReportsTheScoreOfRunsThatChoseNothing) {
  const Race race = run_race(race_spec(paper_space(), 300), {ridge, 0.2});
  std::set<std::uint64_t> streams;
  for (const auto& generation : std::span(race.generations).first(race.generations.size() - 1)) {
    for (const Candidate& candidate : generation) streams.insert(candidate.stream);
  }
  double total = 0;
  int runs = 0;
  for (std::size_t i = 0; i < race.generations.back().size(); ++i) {
    const Candidate& candidate = race.generations.back()[i];
    EXPECT_EQ(settings_of(candidate.configuration), settings_of(race.answer.configuration));
    EXPECT_TRUE(streams.insert(candidate.stream).second);
    total += candidate.runs.count * race.scores.back()[i].value;
    runs += candidate.runs.count;
  }
  EXPECT_GE(runs, 600);
  EXPECT_NEAR(race.answer.observed, total / runs, 1e-12);
}

TEST(Race, BeatsCmawmWithAQuarterOfTheRunsOnNoisyScores) {
  double lead = 0;
  for (int seed = 0; seed < 5; ++seed) {
    const double found = ridge(settings_of(
        run_race(race_spec(paper_space(), 750, seed), {ridge, 0.2}).answer.configuration));
    EXPECT_GT(found, 0.89);
    lead += found -
            ridge(settings_of(run_race(race_spec(paper_space(), 3000, seed), {ridge, 0.2}, "cmawm")
                                  .answer.configuration));
  }
  EXPECT_GT(lead, 0);
}

TEST(Race, LearnsFromSingleRuns) {
  const TunerSpec spec{paper_space(), 1, 1, 20'000, Stream(1)};
  EXPECT_GT(ridge(settings_of(run_race(spec, {ridge, 0.1}).answer.configuration)), 0.89);
}

TEST(Race, HasWideGenerations) {
  EXPECT_GT(find_tuner("race")->make(race_spec(paper_space(), 750))->ask().size(), 150);
}

TEST(Race, FindsAValueThatPaysOnlyTogetherWithAnother) {
  const auto mean = [](const Settings& s) {
    if (s.threshold) return 0.5;
    return s.bound_correction == BoundCorrection::mirror ? 0.55 : 0.4;
  };
  const Settings found =
      settings_of(run_race(race_spec(paper_space(), 200), {mean, 0.2}).answer.configuration);
  EXPECT_EQ(mean(found), 0.55);
}

TEST(Race, TunesOneParameterAndReachesTheEndOfItsRange) {
  const TunerSpec spec = race_spec(space_of({range("cs", 0.1, 1)}), 100);
  EXPECT_NEAR(settings_of(run_race(spec, {ridge}).answer.configuration).cs.value_or(0), 0.4, 0.005);
  const auto falling = [](const Settings& s) { return 1 - std::sqrt(s.cs.value_or(1)); };
  EXPECT_EQ(settings_of(run_race(spec, {falling}).answer.configuration).cs, 0.1);
}

TEST(Race, TunesOnlyDiscreteParameters) {
  const Space space =
      space_of({range("lambda", 10, 14), listed("elitist", {0, 1}), listed("weights", {0, 1, 2})});
  EXPECT_EQ(settings_of(run_race(race_spec(space, 400), {ridge, 0.05}).answer.configuration),
            (Settings{.lambda = 12, .elitist = true, .weights = Weights::equal}));
}

TEST(Race, FindsOneOfThousandsOfLevels) {
  const auto peak = [](const Settings& s) {
    return 1 - std::abs(s.lambda.value_or(0) - 1234) / 4096.0;
  };
  for (const bool log : {false, true}) {
    const Race race = run_race(race_spec(space_of({range("lambda", 2, 4096, log)}), 500), {peak});
    EXPECT_NEAR(settings_of(race.answer.configuration).lambda.value_or(0), 1234, 1) << log;
  }
}

TEST(Race, TunesAParameterBehindACondition) {
  Space space = space_of({range("c1", 0, 1)});
  entry(space, "sigma0") = {range("sigma0", 0.3, 1), {range("c1", 0.8, 1)}};
  const auto mean = [](const Settings& s) {
    return s.c1 < 0.8 ? 0.5 : 0.6 - 3 * (s.sigma0 - 0.9) * (s.sigma0 - 0.9);
  };
  EXPECT_GT(mean(settings_of(run_race(race_spec(space, 200), {mean, 0.1}).answer.configuration)),
            0.595);
}

TEST(Race, AnswersWithAFirstSettingOnlyIfItIsBetter) {
  const Settings outside{.lambda = 99};
  for (const double score : {0.8, 0.95}) {
    const auto mean = [&](const Settings& s) { return s == outside ? score : ridge(s); };
    const Race race =
        run_race(race_spec(with_first(paper_space(), {{}, outside}), 100), {mean, 0.1});
    EXPECT_TRUE(
        race.generations[0] ==
        (std::vector<Candidate>{{{}, {0, 100}, 0}, {configuration_of(outside), {0, 100}, 1}}));
    EXPECT_EQ(settings_of(race.answer.configuration) == outside, score > 0.9);
  }
}

TEST(Race, ImprovesOnAFirstSettingThatChanceWouldNotFind) {
  Random random(Stream(3));
  Settings old = settings_of(Coordinates(paper_space()).random_configuration(random));
  old.cs = 0.9;
  const auto mean = [&](const Settings& s) {
    Settings others = s;
    others.c1 = old.c1, others.cc = old.cc, others.cmu = old.cmu, others.cs = old.cs;
    return others == old ? 0.9 - 0.3 * s.cs.value_or(1) : 0.2;
  };
  EXPECT_GT(mean(settings_of(run_race(race_spec(with_first(paper_space(), {old}), 100), {mean, 0.1})
                                 .answer.configuration)),
            0.85);
}

TEST(Race, KeepsSearchingWhileAllScoresAreEqual) {
  const auto needle = [](const Settings& s) {
    return s.lambda == 8 && s.weights == Weights::equal && s.sigma0 == 0.4 && s.active ? 1.0 : 0.0;
  };
  for (int seed = 0; seed < 5; ++seed) {
    EXPECT_EQ(run_race(race_spec(paper_space(), 60, seed), {needle}).answer.observed, 1) << seed;
  }
}

TEST(Race, RefusesASpaceWithNothingToTuneAndALargerBudget) {
  EXPECT_THROW(find_tuner("race")->make(race_spec(space_of({}), 10)), InputError);
  EXPECT_FALSE(find_tuner("race")->extendable);
}

}  // namespace
}  // namespace cmatune::test
