#include "base/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <sstream>

#include "support/reference.hpp"

namespace cmatune {
namespace {

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream words(text);
  std::vector<double> numbers;
  for (double number = 0; words >> number;) numbers.push_back(number);
  return numbers;
}

TEST(MannWhitney, EqualsSciPy) {
  const std::vector<test::Row> rows = test::read_reference("mann_whitney.csv");
  ASSERT_EQ(rows.size(), 49);
  for (const test::Row& row : rows) {
    const double expected = test::number(row, "p");
    EXPECT_NEAR(mann_whitney_greater(numbers_in(row.at("x")), numbers_in(row.at("y"))), expected,
                1e-12 * expected)
        << row.at("x") << " against " << row.at("y");
  }
}

// An exact p-value is the share of all orderings whose p-value is no larger.
TEST(MannWhitney, IsExactForEveryOrderingOfSmallSamples) {
  constexpr int kValues = 10;
  std::vector<double> all;
  for (unsigned members = 0; members < 1U << kValues; ++members) {
    if (std::popcount(members) != 4) continue;
    std::vector<double> x;
    std::vector<double> y;
    for (int i = 0; i < kValues; ++i) ((members >> i & 1) != 0 ? x : y).push_back(i);
    all.push_back(mann_whitney_greater(x, y));
  }
  for (const double p : all) {
    const double count = std::ranges::count_if(all, [&](double other) { return other <= p; });
    EXPECT_NEAR(p, count / all.size(), 1e-14);
  }
}

TEST(MannWhitney, StaysExactForAFewAgainstVeryMany) {
  std::vector<double> many(10'000);
  std::iota(many.begin(), many.end(), 0);
  // By symmetry, the tails from the mean of U and from one above it make up the whole.
  std::vector<double> few;
  for (const double value : {1, 2, 3, 4}) few.insert(few.end(), {4999.5 + value, 4999.5 - value});
  const double at_mean = mann_whitney_greater(few, many);
  few[6] += 1;
  EXPECT_NEAR(at_mean + mann_whitney_greater(few, many), 1, 1e-11);
}

TEST(BoxPlot, FollowsTukey) {
  const BoxPlot box = box_plot({4, 100, 2, 3, 1, 5});
  EXPECT_EQ(box.lower_quartile, 2.25);
  EXPECT_EQ(box.median, 3.5);
  EXPECT_EQ(box.upper_quartile, 4.75);
  EXPECT_EQ(box.low, 1);
  EXPECT_EQ(box.high, 5);
  EXPECT_EQ(box.outliers, std::vector<double>{100});
  EXPECT_EQ(box_plot({7}).high, 7);
}

TEST(Interval, IsStudentsOnTheDifferences) {
  const Interval interval =
      paired_interval(std::vector<double>{11, 22, 33}, std::vector<double>{10, 20, 30});
  EXPECT_EQ(interval.mean, 2);
  EXPECT_NEAR(interval.high, 2 + 4.302653 / std::sqrt(3), 1e-6);
  EXPECT_NEAR(interval.low, 2 - 4.302653 / std::sqrt(3), 1e-6);
}

}  // namespace
}  // namespace cmatune
