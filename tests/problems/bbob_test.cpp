#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <sstream>

#include "problems/bbob/instance.hpp"
#include "problems/bbob/mixture.hpp"
#include "problems/point_evaluator.hpp"
#include "simd/scalar.hpp"
#include "support/reference.hpp"

namespace cmatune {
namespace {

using Numbers = std::vector<double>;
constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

Problem single_case(bbob::Case which, int dimension, bool moved = false) {
  return {.dimension = dimension, .bbob = {{which.function}, {which.instance}, moved}};
}

Numbers values_at(bbob::Case which, int dimension, const Numbers& points, Isa isa = active_isa()) {
  return PointEvaluator(single_case(which, dimension), 0, isa)(points);
}

/// `count` points at most `reach` from `centre` in each coordinate.
Numbers cloud(Random& random, const Numbers& centre, double reach, int count) {
  Numbers points;
  for (int p = 0; p < count; ++p) {
    for (const double middle : centre)
      points.push_back(middle + reach * (2 * random.uniform() - 1));
  }
  return points;
}

Numbers point_in(const test::Row& row) {
  Numbers x(test::integer(row, "dimension"));
  std::istringstream text(row.at("x"));
  for (double& coordinate : x) text >> coordinate;
  return x;
}

void expect_rows_met(const std::string& file_name, std::size_t row_count) {
  const std::vector<test::Row> rows = test::read_reference(file_name);
  ASSERT_EQ(rows.size(), row_count);
  for (const test::Row& row : rows) {
    const bbob::Case which{test::integer(row, "function"), test::integer(row, "instance")};
    const int dimension = test::integer(row, "dimension");
    SCOPED_TRACE(testing::Message() << "f" << which.function << ", instance " << which.instance
                                    << ", dimension " << dimension);
    const Numbers x = point_in(row);
    const double f_opt = test::number(row, "f_opt");
    const double value = test::number(row, "value");
    EXPECT_NEAR(goal_of(single_case(which, dimension), 0).offset, f_opt, 1e-11);
    EXPECT_NEAR(values_at(which, dimension, x)[0], value, 1e-10 + 1e-8 * std::abs(value - f_opt));
  }
}

TEST(Bbob, EqualsCoco) { expect_rows_met("bbob_values.csv", 1152); }
TEST(Bbob, EqualsCocoInOtherDimensionsAndLateInstances) {
  expect_rows_met("bbob_wide_values.csv", 72);
}

class EachFunction : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Bbob, EachFunction, testing::Range(1, bbob::kFunctionCount + 1),
                         testing::PrintToStringParamName());

TEST_P(EachFunction, HasItsMinimumAtTheOptimum) {
  Random random(Stream(GetParam()).child("minimum"));
  for (const int dimension : {2, 3, 17, 100}) {
    const bbob::Case which{GetParam(), dimension == 3 ? bbob::kLargestInstance : dimension};
    const bbob::Instance instance = bbob::make_instance(which, dimension);
    PointEvaluator evaluate(single_case(which, dimension), 0, active_isa());
    EXPECT_NEAR(evaluate(instance.x_opt)[0], instance.f_opt, 1e-11) << dimension;
    for (const double reach : {1e-9, 1e-3, 5.0}) {
      const Numbers values = evaluate(cloud(random, instance.x_opt, reach, 20));
      for (const double value : values) EXPECT_GE(value, instance.f_opt - 1e-11) << dimension;
    }
  }
}

TEST_P(EachFunction, HasItsOnlyMinimumInTheBoxAtAMovedOptimum) {
  Random random(Stream(GetParam()).child("moved"));
  Numbers grid;
  for (int i = 0; i < 101 * 101; ++i)
    grid.insert(grid.end(), {0.1 * static_cast<int>(i / 101) - 5, 0.1 * (i % 101) - 5});
  Numbers coordinates;
  for (int number = 1; number <= 40; ++number) {
    const int d = number <= 30 ? 2 : number == 40 ? 100 : number - 28;
    const bbob::Case which{GetParam(), number};
    const bbob::Instance instance = bbob::make_instance(which, d, true);
    coordinates.insert(coordinates.end(), instance.x_opt.begin(), instance.x_opt.end());
    PointEvaluator evaluate(single_case(which, d, true), 0, active_isa());
    EXPECT_NEAR(evaluate(instance.x_opt)[0], instance.f_opt, 1e-11) << number;
    for (const double value : evaluate(cloud(random, instance.x_opt, 1e-3, 20)))
      EXPECT_GE(value, instance.f_opt - 1e-11) << number;
    const Numbers points = d == 2 ? grid : cloud(random, Numbers(d), 5, 100);
    const Numbers values = evaluate(points);
    const auto lowest = std::ranges::min_element(values) - values.begin();
    const auto is_near = [](double a, double b) { return std::abs(a - b) < 0.1; };
    if (!std::equal(instance.x_opt.begin(), instance.x_opt.end(), &points[lowest * d], is_near)) {
      EXPECT_GT(values[lowest], instance.f_opt + 1e-10) << number;
    }
  }
  const auto beyond = [&](double size) {
    return std::ranges::count_if(coordinates, [&](double x) { return std::abs(x) > size; }) /
           static_cast<double>(coordinates.size());
  };
  EXPECT_EQ(beyond(5), 0);
  EXPECT_NEAR(beyond(4), GetParam() == 5 ? 1 : 0.2, 0.1);
}

TEST(Bbob, AMovedOptimumShiftsTheLandscapeWithoutAPenaltyInTheBox) {
  Random random(Stream(3));
  for (const int function : {4, 7, 9, 16, 17, 19, 20, 23, 24}) {
    const Numbers from = bbob::make_instance({function, 2}, 3).x_opt;
    const Numbers to = bbob::make_instance({function, 2}, 3, true).x_opt;
    PointEvaluator moved(single_case({function, 2}, 3, true), 0, active_isa());
    for (int point = 0; point < 20; ++point) {
      const Numbers x = cloud(random, Numbers(3), 5, 1);
      Numbers y(3);
      for (int i = 0; i < 3; ++i) {
        // f20 and f24 turn their landscapes towards the centre.
        const double turn = (function == 20 || function == 24) && from[i] * to[i] < 0 ? -1 : 1;
        y[i] = from[i] + turn * (x[i] - to[i]);
      }
      double penalty = 0;
      for (const double one : y) penalty += std::pow(std::max(0.0, std::abs(one) - 5), 2);
      const std::map<int, double> weights{{4, 100}, {7, 1},  {16, 10.0 / 3},
                                          {17, 10}, {23, 1}, {24, 1e4}};
      const double expected = values_at({function, 2}, 3, y)[0] -
                              (weights.contains(function) ? weights.at(function) * penalty : 0);
      EXPECT_NEAR(moved(x)[0], expected, 1e-6 * std::abs(expected)) << function;
    }
  }
}

TEST_P(EachFunction, GivesTheSameBitsOnEveryInstructionSet) {
  Random random(Stream(GetParam()).child("bits"));
  for (const int dimension : {2, 3, 5, 12}) {
    const bbob::Case which{GetParam(), 1 + random.below(1000)};
    const Numbers x_opt = bbob::make_instance(which, dimension).x_opt;
    Numbers points;
    for (const double reach : {0.0, 1e-7, 0.1, 4.0, 50.0}) {
      const Numbers more = cloud(random, x_opt, reach, 131);
      points.insert(points.end(), more.begin(), more.end());
    }
    const Numbers expected = values_at(which, dimension, points, Isa::portable);
    for (const Isa isa : supported_isas()) {
      EXPECT_EQ(values_at(which, dimension, points, isa), expected) << isa_name(isa);
    }
  }
}

TEST_P(EachFunction, IsNotFiniteWhereACoordinateIsNot) {
  for (const int dimension : {2, 3, 6}) {
    const bbob::Case which{GetParam(), 1};
    const Numbers x_opt = bbob::make_instance(which, dimension).x_opt;
    Numbers points;
    for (const double bad : {kNotANumber, -kNotANumber, kEndless, -kEndless}) {
      for (int spoilt = 1; spoilt < 1 << dimension; ++spoilt) {
        for (int i = 0; i < dimension; ++i)
          points.push_back((spoilt >> i & 1) != 0 ? bad : x_opt[i]);
      }
    }
    for (const Isa isa : supported_isas()) {
      for (const double value : values_at(which, dimension, points, isa)) {
        ASSERT_FALSE(std::isfinite(value)) << isa_name(isa) << ", dimension " << dimension;
      }
    }
  }
}

TEST_P(EachFunction, HitsNoTargetFarOutsideTheBox) {
  Random random(Stream(GetParam()).child("far"));
  for (const int dimension : {2, 5}) {
    for (const double reach : {1e20, 1e100, 1e160, 1e308}) {
      const Numbers points = cloud(random, Numbers(dimension), reach, 20);
      const Numbers x_opt = bbob::make_instance({GetParam(), 1}, dimension).x_opt;
      const Numbers values = values_at({GetParam(), 1}, dimension, points);
      for (std::size_t p = 0; p < values.size(); ++p) {
        // The linear slope is flat beyond its optimum.
        const bool beyond = std::equal(x_opt.begin(), x_opt.end(), &points[p * dimension],
                                       [](double a, double b) { return (a < 0) == (b < 0); });
        EXPECT_EQ(values[p] < 1e9, GetParam() == 5 && beyond) << reach;
      }
    }
  }
}

/// Lanes with changing cases, ragged counts and spoilt padding, against each case on its own.
void expect_lanes_independent(const Problem& problem, Isa isa, Random& random) {
  constexpr int kPoints = 70;
  constexpr int kMostDimensions = 7;
  const int d = problem.dimension;
  const int lanes = lane_count(isa);
  alignas(64) double x[kPoints * kMostDimensions * kMostLanes];
  alignas(64) double values[kPoints * kMostLanes];
  alignas(64) double needed[kMostLanes];
  const auto objective = make_objective(problem, isa);
  for (int round = 0; round < 12; ++round) {
    std::vector<Numbers> expected;
    std::fill(std::begin(x), std::end(x), round % 2 == 0 ? kNotANumber : 1e300);
    for (int lane = 0; lane < lanes; ++lane) {
      const int case_index = random.below(case_count(problem));
      needed[lane] = random.below(kPoints + 20) - 10;
      const int count = std::clamp(static_cast<int>(needed[lane]), 0, kPoints);
      if (count > 0) objective->assign(lane, case_index);
      const Numbers points = cloud(random, cloud(random, Numbers(d), 5, 1), round * 0.2, count);
      for (int k = 0; k < count * d; ++k) x[k * lanes + lane] = points[k];
      expected.push_back(PointEvaluator(problem, case_index, Isa::portable)(points));
    }
    objective->evaluate({x, values, kPoints, needed});
    for (int lane = 0; lane < lanes; ++lane) {
      for (std::size_t p = 0; p < expected[lane].size(); ++p) {
        ASSERT_EQ(values[p * lanes + lane], expected[lane][p]) << isa_name(isa);
      }
    }
  }
}

TEST(Bbob, AValueDependsOnItsPointAndCaseAlone) {
  Random random(Stream(1));
  std::vector<int> every_function(bbob::kFunctionCount);
  std::iota(every_function.begin(), every_function.end(), 1);
  for (const Isa isa : supported_isas()) {
    for (const int dimension : {2, 7}) {
      for (const std::vector<int>& functions : {every_function, {21, 3, 22}}) {
        expect_lanes_independent({.dimension = dimension, .bbob = {functions}}, isa, random);
      }
    }
  }
}

TEST(MaBbob, EqualsIohExperimenter) {
  const std::vector<test::Row> rows = test::read_reference("ma_bbob_values.csv");
  ASSERT_EQ(rows.size(), 160);
  for (const test::Row& row : rows) {
    const bbob::Case which{bbob::kMixture, test::integer(row, "instance")};
    const int dimension = test::integer(row, "dimension");
    const double f_opt = test::number(row, "f_opt");
    const double value = test::number(row, "value");
    EXPECT_NEAR(bbob::optimal_value(which), f_opt, 1e-12 * f_opt);
    EXPECT_NEAR(values_at(which, dimension, point_in(row))[0], value, 1e-7 * value)
        << "instance " << which.instance << ", dimension " << dimension;
  }
}

TEST(MaBbob, HasItsMinimumAtTheOptimumAndNoValueWhereACoordinateHasNone) {
  Random random(Stream(4));
  for (int number = 1; number <= 200; ++number) {
    const int d = number % 50 == 0 ? 100 : 2 + number % 7;
    const bbob::Case which{bbob::kMixture, number};
    const bool moved = number % 2 == 0;
    PointEvaluator evaluate(single_case(which, d, moved), 0, active_isa());
    Numbers x = bbob::mixture_optimum(which, d, moved);
    const double f_opt = bbob::optimal_value(which);
    EXPECT_EQ(evaluate(x)[0], f_opt) << number;
    for (const double value : evaluate(cloud(random, x, 5, 20))) EXPECT_GT(value, 1e-8) << number;
    for (const double value : evaluate(cloud(random, x, 1e300, 5)))
      EXPECT_GT(value, 1e-8) << number;
    for (const double bad : {kNotANumber, kEndless, -kEndless}) {
      x[number % d] = bad;
      EXPECT_FALSE(std::isfinite(evaluate(x)[0])) << number;
    }
  }
}

TEST(MaBbob, AValueDependsOnNeitherItsNeighboursNorTheInstructionSet) {
  Random random(Stream(5));
  for (const Isa isa : supported_isas()) {
    for (const int dimension : {2, 7}) {
      // With few instances many lanes share a function.
      for (const int count : {1, 3, 8, 100}) {
        Problem problem{.dimension = dimension,
                        .bbob = {{bbob::kMixture}, std::vector<int>(count)}};
        std::iota(problem.bbob.instances.begin(), problem.bbob.instances.end(), 1);
        expect_lanes_independent(problem, isa, random);
      }
    }
  }
}

/// Gallagher's function by its definition, comparing every peak.
double gallagher_by_definition(const bbob::Instance& instance, const double* x, int d) {
  double highest = 0;
  double penalty = 0;
  Numbers z(d);
  for (int i = 0; i < d; ++i) {
    z[i] = std::inner_product(x, x + d, &instance.first_map[i * d], 0.0);
    penalty += std::pow(std::max(0.0, std::abs(x[i]) - 5), 2);
  }
  for (const bbob::Peak& peak : instance.peaks) {
    double score = peak.log_height;
    for (int i = 0; i < d; ++i) score -= std::pow(peak.slopes[i] * (z[i] - peak.centre[i]), 2);
    highest = std::max(highest, 10 * std::exp(score));
  }
  const double h = std::log(10 - highest);
  return std::exp(2 * (h + 0.049 * (std::sin(10 * h) + std::sin(7.9 * h)))) + penalty;
}

TEST(Bbob, GallagherSkipsNoPeakThatWins) {
  Random random(Stream(2));
  for (const bbob::Case which : {bbob::Case{21, 1}, {21, 77}, {22, 2}}) {
    for (const int d : {2, 3, 8}) {
      const bbob::Instance instance = bbob::make_instance(which, d);
      PointEvaluator evaluate(single_case(which, d), 0, active_isa());
      for (int round = 0; round < (d == 2 ? 300 : 60); ++round) {
        const Numbers points = cloud(random, cloud(random, Numbers(d), 7, 1), random.uniform(), 24);
        const Numbers values = evaluate(points);
        for (std::size_t p = 0; p < values.size(); ++p) {
          ASSERT_NEAR(values[p] - instance.f_opt,
                      gallagher_by_definition(instance, &points[p * d], d), 1e-10);
        }
      }
    }
  }
}

TEST(Bbob, InstancesBeyondTheCacheAreMadeAgainAlike) {
  // The cache holds fewer than 600 of these.
  Problem problem{.dimension = 30, .bbob = {{21}, std::vector<int>(700)}};
  std::iota(problem.bbob.instances.begin(), problem.bbob.instances.end(), 1);
  const auto objective = make_objective(problem, Isa::portable);
  for (int case_index = 0; case_index < 700; ++case_index) objective->assign(0, case_index);
  const Numbers x(30, 1.5);
  const double needed = 1;
  for (const int case_index : {698, 0, 699, 698}) {
    double value = 0;
    objective->assign(0, case_index);
    objective->evaluate({x.data(), &value, 1, &needed});
    EXPECT_EQ(value, values_at({21, case_index + 1}, 30, x)[0]);
  }
}

TEST(Bbob, InstancesBeyondTheCacheGiveTheSameBitsWithoutTheirGrid) {
  constexpr int kCount = 1500;
  Problem problem{.dimension = 2, .bbob = {{21}, std::vector<int>(kCount)}};
  std::iota(problem.bbob.instances.begin(), problem.bbob.instances.end(), 1);
  const auto objective = make_objective(problem, active_isa());
  for (int case_index = 0; case_index < kCount; ++case_index) objective->assign(0, case_index);
  const int lanes = lane_count(active_isa());
  Random random(Stream(6));
  for (int point = 0; point < 20; ++point) {
    const Numbers x = cloud(random, Numbers(2), 5, 1);
    alignas(64) double in[2 * kMostLanes] = {x[0]};
    alignas(64) double value[kMostLanes];
    alignas(64) const double needed[kMostLanes] = {1};
    in[lanes] = x[1];
    objective->evaluate({in, value, 1, needed});
    EXPECT_EQ(value[0], values_at({21, kCount}, 2, x)[0]);
  }
}

}  // namespace
}  // namespace cmatune
