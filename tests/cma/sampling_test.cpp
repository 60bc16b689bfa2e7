#include <gtest/gtest.h>

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <numeric>
#include <set>

#include "cma/driver.hpp"
#include "cma/quasi_random.hpp"

namespace cmatune::test {
namespace {

/// The first generation's points, from the centre with σ = 1 unless the settings say otherwise.
std::vector<Point> first_points(Settings settings, int dimension) {
  if (settings.sigma0 == Settings{}.sigma0) {
    settings.sigma0 = 0.1;
    settings.bound_correction = BoundCorrection::none;
  }
  return asked_points(*search_from_origin(settings, dimension));
}

double product(const Point& a, const Point& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

TEST(Sampling, MirroredPointsComeInOppositePairs) {
  const auto points = first_points({.lambda = 5, .mirrored = true}, 3);
  ASSERT_EQ(points.size(), 5);
  for (int j = 0; j < 3; ++j) {
    EXPECT_EQ(points[0][j], -points[1][j]);
    EXPECT_EQ(points[2][j], -points[3][j]);
    EXPECT_NE(std::abs(points[4][j]), std::abs(points[3][j]));
  }
}

TEST(Sampling, OrthogonalBlocksKeepTheirLengths) {
  const auto plain = first_points({.lambda = 11}, 4);
  const auto points = first_points({.lambda = 11, .orthogonal = true}, 4);
  for (int i = 0; i < 11; ++i) {
    EXPECT_NEAR(sphere(points[i]), sphere(plain[i]), 1e-12);
    for (int k = i - i % 4; k < i; ++k) EXPECT_NEAR(product(points[i], points[k]), 0, 1e-12);
  }
}

TEST(Sampling, ThresholdMirrorsShortSteps) {
  // The start has taken one evaluation of the budget.
  const double threshold = 2 * std::pow(1 - 1.0 / kLargestBudget, 0.995);
  const auto plain = first_points({.lambda = 40}, 4);
  const auto points = first_points({.lambda = 40, .threshold = true}, 4);
  for (int i = 0; i < 40; ++i) {
    const double length = std::sqrt(sphere(plain[i]));
    EXPECT_NEAR(std::sqrt(sphere(points[i])), length < threshold ? 2 * threshold - length : length,
                1e-12);
  }
}

TEST(Sampling, WhiteningMakesThePopulationsCoordinatesOrthonormal) {
  const auto plain = first_points({.lambda = 12}, 3);
  const auto points = first_points({.lambda = 12, .whitening = true}, 3);
  for (int j = 0; j < 3; ++j) {
    for (int k = 0; k < 3; ++k) {
      double sum = 0;
      for (int i = 0; i < 12; ++i) sum += points[i][j] * points[i][k] / sphere(plain[i]);
      EXPECT_NEAR(sum, j == k ? 1 : 0, 1e-12);
    }
  }
}

/// How many of `cells` equally likely intervals the coordinate's points fall into.
std::size_t cells_filled(const std::vector<Point>& points, int coordinate, int cells) {
  std::set<int> filled;
  for (int i = 0; i < cells; ++i) {
    filled.insert(static_cast<int>(cells * 0.5 * std::erfc(-points[i][coordinate] / std::sqrt(2))));
  }
  return filled.size();
}

TEST(Sampling, QuasiRandomPointsFillEveryStratum) {
  const auto sobol = first_points({.lambda = 128, .sampler = Sampler::sobol}, 20);
  for (int j = 0; j < 20; ++j) EXPECT_EQ(cells_filled(sobol, j, 128), 128);
  const auto halton = first_points({.lambda = 128, .sampler = Sampler::halton}, 5);
  int coordinate = 0;
  for (const int cells : {128, 81, 125, 49, 121}) {
    EXPECT_EQ(cells_filled(halton, coordinate++, cells), cells);
  }
  EXPECT_LT(cells_filled(first_points({.lambda = 128}, 2), 0, 128), 100);
}

TEST(Sampling, SobolPointsAreTheSequenceDigitallyShifted) {
  QuasiRandom sequence;
  sequence.start(Sampler::sobol, 7, Stream(1));
  boost::random::sobol unshifted(7);
  const auto digits = [](double u) { return static_cast<std::uint64_t>(u * 0x1p52); };
  double shift[7];
  double point[7];
  sequence.next(shift, 1);
  for (int i = 0; i < 300; ++i) {
    sequence.next(point, 1);
    for (int j = 0; j < 7; ++j) ASSERT_EQ(digits(point[j]) ^ digits(shift[j]), unshifted() >> 12);
  }
}

/// Pairs of a coordinate that fell outside the box and its repair.
std::vector<std::pair<double, double>> repairs(BoundCorrection correction) {
  Settings settings{.lambda = 2000, .sigma0 = 2, .bound_correction = BoundCorrection::none};
  const auto raw = first_points(settings, 2);
  settings.bound_correction = correction;
  const auto repaired = first_points(settings, 2);
  std::vector<std::pair<double, double>> pairs;
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (std::abs(raw[i][0]) > 5) {
      pairs.emplace_back(raw[i][0], repaired[i][0]);
    } else {
      EXPECT_EQ(raw[i][0], repaired[i][0]);
    }
  }
  EXPECT_GT(pairs.size(), 1000);
  return pairs;
}

TEST(Bounds, FixedRepairsFollowTheirDefinitions) {
  for (const auto& [x, repaired] : repairs(BoundCorrection::saturate)) {
    EXPECT_EQ(repaired, x > 0 ? 5 : -5);
  }
  for (const auto& [x, repaired] : repairs(BoundCorrection::toroidal)) {
    EXPECT_NEAR(repaired, std::remainder(x, 10), 1e-12);
  }
  for (auto [x, repaired] : repairs(BoundCorrection::mirror)) {
    while (std::abs(x) > 5) x = std::copysign(10, x) - x;
    EXPECT_NEAR(repaired, x, 1e-12);
  }
}

TEST(Bounds, RandomRepairsGoInwardAsFarAsTheyShould) {
  const auto mean_depth = [](BoundCorrection correction) {
    const auto pairs = repairs(correction);
    double sum = 0;
    for (const auto& [x, repaired] : pairs) sum += std::abs(std::copysign(5, x) - repaired);
    return sum / 10 / static_cast<double>(pairs.size());
  };
  EXPECT_NEAR(mean_depth(BoundCorrection::uniform), 0.5, 0.03);
  EXPECT_NEAR(mean_depth(BoundCorrection::cotn), 0.7979 / 3, 0.02);
}

}  // namespace
}  // namespace cmatune::test
