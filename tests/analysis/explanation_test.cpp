// Ablation and importance, on made-up AUCs whose causes are known.
#include <gtest/gtest.h>

#include "analysis/ablation.hpp"
#include "analysis/importance.hpp"
#include "simd/scalar.hpp"
#include "support/cma_target.hpp"
#include "tuning/coordinates.hpp"

namespace cmatune {
namespace {

ScoreSource source_of(const std::function<double(const Request&)>& score) {
  return [score](const std::vector<Request>& requests) {
    std::vector<double> scores;
    scores.reserve(requests.size());
    for (const Request& request : requests) scores.push_back(score(request));
    return scores;
  };
}

TEST(Ablation, TakesTheLargestGainFirstAndSeesInteractions) {
  const auto score = [](const Request& request) {
    const Settings s = settings_of(request.configuration);
    return 0.5 + (s.mirrored ? 0.1 : 0) + (s.mirrored && s.active ? 0.2 : 0) +
           (s.elitist ? 0.05 : 0);
  };
  const Ablation ablation =
      ablate(paper_space(), configuration_of({.active = true, .elitist = true, .mirrored = true}),
             Stream(1), 5, 100, source_of(score));
  ASSERT_EQ(ablation.steps.size(), 3);
  const char* const names[] = {"mirrored", "active", "elitist"};
  const double gains[] = {0.1, 0.2, 0.05};
  const double losses[] = {0.3, 0.2, 0.05};
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(ablation.steps[i].parameter->name, names[i]);
    EXPECT_NEAR(ablation.steps[i].gain.mean, gains[i], 1e-12);
    EXPECT_NEAR(ablation.steps[i].loss.mean, losses[i], 1e-12);
  }
  EXPECT_NEAR(ablation.steps.back().score.mean, 0.85, 1e-12);
  EXPECT_NEAR(ablation.gain.mean, 0.35, 1e-12);
  EXPECT_EQ(ablation.runs, 500);
}

TEST(Ablation, OfTheDefaultsHasNoSteps) {
  const Ablation ablation =
      ablate(paper_space(), {}, Stream(1), 2, 1, source_of([](auto&) { return 0.5; }));
  EXPECT_TRUE(ablation.steps.empty());
  EXPECT_EQ(ablation.default_score.mean, 0.5);
}

// Measured on the runs that chose it, the first step would gain in most trials.
TEST(Ablation, FindsNoGainInPureNoise) {
  const auto noise = [](const Request& request) {
    return Random(request.stream.child(encode(request.configuration))).normal();
  };
  const Settings tuned{.active = true, .elitist = true, .mirrored = true, .threshold = true};
  constexpr int kTrials = 400;
  double gains = 0;
  int covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Interval gain =
        ablate(paper_space(), configuration_of(tuned), Stream(trial), 3, 1, source_of(noise))
            .steps[0]
            .gain;
    gains += gain.mean;
    covered += gain.low < 0 && gain.high > 0 ? 1 : 0;
  }
  EXPECT_NEAR(gains / kTrials, 0, 0.13);
  EXPECT_NEAR(covered, 0.95 * kTrials, 14);
}

std::vector<Row> uniform_rows(int count, const std::function<double(const Settings&)>& score) {
  const Coordinates coordinates{paper_space()};
  Random random(Stream(3));
  std::vector<Row> rows(count);
  std::vector<double> point(coordinates.size());
  for (Row& row : rows) {
    for (double& position : point) position = random.uniform();
    row.candidate.configuration = coordinates.configuration_at(point);
    row.score.value = score(settings_of(row.candidate.configuration));
  }
  return rows;
}

// The variances are 0.04 of elitist, 0.0075 of cs, and 0.01 of each main effect and the interaction
// of active and mirrored.
TEST(Importance, GivesTheSharesOfAKnownFunction) {
  const auto rows = uniform_rows(2000, [](const Settings& s) {
    return (s.elitist ? 0.4 : 0) + 0.3 * s.cs.value_or(0) + (s.active && s.mirrored ? 0.4 : 0);
  });
  const Importance importance = importance_of(paper_space(), rows).value_or(Importance{});
  ASSERT_EQ(importance.shares.size(), kPaperParameterCount);
  EXPECT_GT(importance.fit, 0.99);
  EXPECT_EQ(importance.shares[0].parameter->name, "elitist");
  for (const auto& [parameter, alone, total] : importance.shares) {
    const std::string_view name = parameter->name;
    const bool interacts = name == "active" || name == "mirrored";
    const double own = name == "elitist" ? 0.04 : name == "cs" ? 0.0075 : interacts ? 0.01 : 0;
    EXPECT_NEAR(alone, own / 0.0775, 0.025) << name;
    EXPECT_NEAR(total, (interacts ? 2 * own : own) / 0.0775, 0.025) << name;
  }
}

TEST(Importance, AdmitsThatItKnowsNothing) {
  Random random(Stream(4));
  const auto noise = [&](const Settings&) { return random.uniform(); };
  EXPECT_FALSE(importance_of(paper_space(), uniform_rows(20, noise)));
  EXPECT_FALSE(importance_of(paper_space(), uniform_rows(200, [](auto&) { return 0.3; })));
  EXPECT_LT(
      importance_of(paper_space(), uniform_rows(1000, noise)).value_or(Importance{.fit = 1}).fit,
      0.2);
}

}  // namespace
}  // namespace cmatune
