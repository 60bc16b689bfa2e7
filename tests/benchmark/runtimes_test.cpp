#include <gtest/gtest.h>

#include <cmath>

#include "benchmark/runtimes/best_2009.hpp"
#include "benchmark/runtimes/ert_table.hpp"
#include "benchmark/runtimes/restarts.hpp"
#include "benchmark/runtimes/shares.hpp"

namespace cmatune {
namespace {

auto two_targets() { return std::make_shared<const std::vector<double>>(std::vector{1.0, 0.1}); }

ObservedRun hit_at(std::int64_t time) { return {1, time, 0.05, two_targets(), {1, time}}; }

ObservedRun missed(std::int64_t length, double error = 0.5) {
  return {1, length, error, two_targets(), {1}};
}

Section section_with(std::vector<ObservedRuns> runs) {
  return {.dimension = 2,
          .budget = 100,
          .target_count = 2,
          .target_values = *two_targets(),
          .functions = {{{kBbobSuite, 1}, std::move(runs)}}};
}

TEST(Ert, CountsWhatFailedRunsSpent) {
  const ObservedRuns runs{hit_at(10), hit_at(30), missed(100), missed(60)};
  EXPECT_EQ(expected_runtime(runs, 0), 1);
  EXPECT_EQ(expected_runtime(runs, 1), 100);
  EXPECT_TRUE(std::isinf(expected_runtime({missed(100)}, 1)));
  EXPECT_TRUE(std::isnan(runtime_dispersion({missed(100)}, 1)));
}

TEST(SimulatedRestarts, HaveTheErtAsTheirMean) {
  for (const int copies : {1, 700}) {
    ObservedRuns runs;
    for (int i = 0; i < copies; ++i)
      runs.insert(runs.end(), {hit_at(10), hit_at(30), missed(100), missed(60)});
    double weights = 0;
    double mean = 0;
    for (const auto& [evaluations, weight] : simulated_restarts(runs, 1)) {
      weights += weight;
      mean += weight * evaluations;
    }
    EXPECT_NEAR(weights, 1, 1e-9);
    EXPECT_NEAR(mean, 100, 8);
  }
}

TEST(SimulatedRestarts, HalveWhatIsMissingWithEachRestart) {
  const Section section = section_with({{hit_at(20), missed(100)}});
  const std::vector<double> budgets{9.5, 10, 59.5, 60, 110, 1e6};
  const auto shares = [&](Restarts restarts) {
    return target_shares(section, all_functions(section), 0, budgets, restarts);
  };
  EXPECT_EQ(shares(Restarts::none), (std::vector{0.5, 0.75, 0.75, 0.75, 0.75, 0.75}));
  const std::vector<double> expected{0.5, 0.75, 0.75, 0.875, 0.9375, 1};
  for (std::size_t i = 0; const double share : shares(Restarts::simulated))
    EXPECT_NEAR(share, expected[i++], 0.015);
}

TEST(Dispersion, IsHalfTheRangeBetweenTwoPercentiles) {
  ObservedRuns runs;
  for (int i = 1; i <= 15; ++i) runs.push_back(hit_at(10 * i));
  EXPECT_EQ(runtime_dispersion(runs, 1), (140 - 20) / 2);
}

// Two samples of ten that do not overlap have z = 50 / √175.
constexpr double kApart = 0.000157052;

TEST(RankSumTest, NeedsALeadInRanks) {
  ObservedRuns fast;
  ObservedRuns slow;
  for (int i = 0; i < 10; ++i) {
    fast.push_back(hit_at(10 + i));
    slow.push_back(i < 5 ? hit_at(50 + i) : missed(100));
  }
  EXPECT_NEAR(p_value_of_lead(fast, slow, 1), kApart, 1e-9);
  EXPECT_EQ(p_value_of_lead(slow, fast, 1), 1);
  EXPECT_EQ(p_value_of_lead(fast, fast, 1), 1);
  // The lead in ranks stays, but the ERT is now the worse.
  fast.back() = missed(1'000'000);
  EXPECT_EQ(p_value_of_lead(fast, slow, 1), 1);
}

TEST(RankSumTest, RanksFailuresByTheirErrorsAtTheSameBudget) {
  EXPECT_NEAR(p_value_of_lead(ObservedRuns(10, missed(100, 0.2)), ObservedRuns(10, missed(100)), 1),
              kApart, 1e-9);
  // Neither a longer run's error counts, nor a hit after the others had given up.
  EXPECT_EQ(p_value_of_lead(ObservedRuns(10, missed(500, 0.2)), ObservedRuns(10, missed(100)), 1),
            1);
  EXPECT_EQ(p_value_of_lead(ObservedRuns(10, hit_at(101)), ObservedRuns(10, missed(100)), 1), 1);
}

TEST(ErtRows, CorrectForTheFunctionsAndLeaveOutTheReference) {
  Section section = section_with(
      {ObservedRuns(10, hit_at(50)), {}, ObservedRuns(10, hit_at(20)), ObservedRuns(1, hit_at(2))});
  section.functions.resize(3, section.functions[0]);
  const Runtimes runtimes{{{"slow"}, {"absent"}, {"fast"}, {"best", Optimiser::Origin::reference}}};
  const std::vector<ErtRow> rows = ert_rows(runtimes, section, section.functions[0]);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[1].optimiser, 2);
  EXPECT_TRUE(rows[1].cells.back().is_best);
  EXPECT_FALSE(rows[0].cells.back().is_best || rows[2].cells.back().is_best);
  EXPECT_NEAR(rows[1].cells.back().p_value, 3 * kApart, 1e-8);
  EXPECT_EQ(significance_mark(rows[1].cells.back().p_value), "*3");
}

TEST(Best2009, HasCocosFigures) {
  const std::vector<double> targets = default_targets();
  const auto reference = [&](int function, int dimension, int first_target = 30) {
    const ObservedRun ours{1, 1, 1e9, std::make_shared<const std::vector<double>>(targets)};
    Runtimes runtimes{{{"ours"}},
                      {{.dimension = dimension,
                        .first_target = first_target,
                        .target_count = 81,
                        .target_values = targets,
                        .functions = {{{kBbobSuite, function}, {{ours}}}}}}};
    add_best_2009(runtimes);
    return runtimes.sections[0].functions[0].runs.back();
  };
  // Targets 35 and 80 are 10 and 1e-8.
  EXPECT_EQ(expected_runtime(reference(1, 5), 35), 11);
  EXPECT_EQ(expected_runtime(reference(1, 5), 80), 12);
  EXPECT_EQ(expected_runtime(reference(24, 20), 35), 1'337'187);
  EXPECT_EQ(expected_runtime(reference(24, 20), 80), 52'059'210);
  EXPECT_TRUE(std::isinf(expected_runtime(reference(20, 40), 80)));
  EXPECT_TRUE(reference(1, 4).empty());
  EXPECT_TRUE(reference(1, 5, 0).empty());
}

TEST(TargetLabels, TellNeighboursApart) {
  const Section section{.target_count = 3, .target_values = {80.5, 79.4802, 79.4801}};
  EXPECT_EQ(target_label(section, 0), "80.5");
  EXPECT_EQ(target_label(section, 2), "79.4801");
  EXPECT_EQ(target_label({.target_count = 3}, 2), "#3");
}

}  // namespace
}  // namespace cmatune
