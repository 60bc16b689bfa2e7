// Each update against the equations of docs/algorithm.md, written out anew with Eigen.
#include <gtest/gtest.h>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "cma/driver.hpp"
#include "support/random_settings.hpp"

namespace cmatune::test {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

struct Rated {
  VectorXd x;
  double value;
  bool repaired;
};

class Textbook {
 public:
  Textbook(const Settings& settings, int dimension)
      : s_(settings),
        d_(dimension),
        lambda_(*s_.lambda),
        mu_(std::max(1, static_cast<int>(lambda_ * s_.mu_ratio + 1e-9))),
        w_(lambda_),
        ps_(VectorXd::Zero(dimension)),
        pc_(ps_),
        transform_(MatrixXd::Identity(dimension, dimension)) {
    const int n = lambda_ - mu_;
    for (int i = 1; i <= lambda_; ++i) {
      const double halving = i <= mu_ ? std::pow(2, -i) + std::pow(2, -mu_) / mu_
                                      : -std::pow(2, i - lambda_ - 1) - std::pow(2, -n) / n;
      w_[i - 1] = s_.weights == Weights::halving ? halving
                  : s_.weights == Weights::equal ? (i <= mu_ ? 1 : -1)
                                                 : std::log((mu_ + 0.5) / i);
    }
    w_.head(mu_) /= w_.head(mu_).sum();
    mu_eff_ = 1 / w_.head(mu_).squaredNorm();
    const double boost = s_.matrix == Matrix::separable ? (d_ + 2) / 3 : 1;
    c1_ = s_.c1.value_or(boost * 2 / (std::pow(d_ + 1.3, 2) + mu_eff_));
    cmu_ =
        s_.cmu.value_or(boost * 2 * (mu_eff_ - 2 + 1 / mu_eff_) / (std::pow(d_ + 2, 2) + mu_eff_));
    cmu_ = std::min(cmu_, 1 - c1_);
    cc_ = s_.cc.value_or((4 + mu_eff_ / d_) / (d_ + 4 + 2 * mu_eff_ / d_));
    cs_ = s_.cs.value_or((mu_eff_ + 2) / (d_ + mu_eff_ + 5));
    const double negative_size = std::pow(w_.tail(n).sum(), 2) / w_.tail(n).squaredNorm();
    const double share = std::min(
        {1 + c1_ / cmu_, 1 + 2 * negative_size / (mu_eff_ + 2), (1 - c1_ - cmu_) / (d_ * cmu_)});
    w_.tail(n) *= s_.active && cmu_ > 0 ? -share / w_.tail(n).sum() : 0;
  }

  /// Takes the state from `before`, so that rounding errors do not pile up.
  SearchDistribution update(const SearchDistribution& before, std::vector<Rated> pool) {
    const auto d = static_cast<Eigen::Index>(d_);
    const VectorXd m = Eigen::Map<const VectorXd>(before.mean.data(), d);
    MatrixXd c = Eigen::Map<const MatrixXd>(before.covariance.data(), d, d);
    const MatrixXd whitener = whitener_of(c);
    std::vector<Rated> losers = take_losers(pool);
    if (s_.elitist) pool.insert(pool.end(), elites_.begin(), elites_.end());
    const auto by_value = [](auto& a, auto& b) { return a.value < b.value; };
    std::ranges::stable_sort(pool, by_value);
    std::ranges::stable_sort(losers, by_value);
    pool.insert(pool.end(), losers.begin(), losers.end());
    elites_.assign(pool.begin(), pool.begin() + mu_);

    VectorXd delta = VectorXd::Zero(d);
    MatrixXd rank_mu = MatrixXd::Zero(d, d);
    VectorXd w = w_;
    for (int i = 0; i < lambda_; ++i) {
      if (pool[i].repaired) w[i] = std::max(w[i], 0.0);
      const VectorXd y = (pool[i].x - m) / before.sigma;
      if (i < mu_) delta += w[i] * y;
      if (y.isZero(0)) continue;
      rank_mu += w[i] * (w[i] < 0 ? d_ / (whitener * y).squaredNorm() : 1) * y * y.transpose();
    }
    ++t_;
    const double chi = std::sqrt(d_) * (1 - 1 / (4 * d_) + 1 / (21 * d_ * d_));
    ps_ = (1 - cs_) * ps_ + std::sqrt(cs_ * (2 - cs_) * mu_eff_) * whitener * delta;
    const double length = ps_.norm() / std::sqrt(1 - std::pow(1 - cs_, 2 * t_));
    const double h = s_.matrix == Matrix::cholesky || length < (1.4 + 2 / (d_ + 1)) * chi ? 1 : 0;
    pc_ = (1 - cc_) * pc_ + h * std::sqrt(cc_ * (2 - cc_) * mu_eff_) * delta;
    if (s_.matrix == Matrix::ma) {
      const MatrixXd one = MatrixXd::Identity(d, d);
      transform_ *= one + c1_ / 2 * (ps_ * ps_.transpose() - one) +
                    cmu_ / 2 * (whitener * rank_mu * whitener.transpose() - w.sum() * one);
      c = transform_ * transform_.transpose();
    } else if (s_.matrix != Matrix::none) {
      c = (1 + c1_ * (1 - h) * cc_ * (2 - cc_) - c1_ - cmu_ * w.sum()) * c +
          c1_ * pc_ * pc_.transpose() + cmu_ * rank_mu;
    }
    if (s_.matrix == Matrix::separable) c = MatrixXd(c.diagonal().asDiagonal());
    const double damping = s_.damping.value_or(
        1 + cs_ + 2 * std::max(0.0, std::sqrt(std::abs(mu_eff_ - 1) / (d_ + 1)) - 1));
    const VectorXd mean = m + before.sigma * delta;
    return {{mean.begin(), mean.end()},
            before.sigma * std::exp(cs_ / damping * (ps_.norm() / chi - 1)),
            {c.data(), c.data() + c.size()}};
  }

  /// Where the points were drawn, before any repair. Call it before `update`.
  VectorXd drawn(const SearchDistribution& before, const VectorXd& z) {
    const MatrixXd c = Eigen::Map<const MatrixXd>(before.covariance.data(), z.size(), z.size());
    if (decomposes_now()) factor_ = c.llt().matrixL();
    return Eigen::Map<const VectorXd>(before.mean.data(), z.size()) + before.sigma * factor_ * z;
  }

 private:
  [[nodiscard]] bool decomposes_now() const {
    if (d_ < 10 || s_.matrix != Matrix::full) return true;
    return t_ % std::max(1, static_cast<int>(0.5 / (d_ * (c1_ + cmu_)))) == 0;
  }

  std::vector<Rated> take_losers(std::vector<Rated>& offspring) const {
    std::vector<Rated> losers;
    for (std::size_t i = 0; s_.pairwise && i + 1 < offspring.size(); ++i) {
      const auto loser =
          offspring.begin() + i + (offspring[i + 1].value < offspring[i].value ? 0 : 1);
      losers.push_back(*loser);
      offspring.erase(loser);
    }
    return losers;
  }

  MatrixXd whitener_of(const MatrixXd& c) {
    if (s_.matrix == Matrix::ma) return transform_.inverse();
    if (s_.matrix != Matrix::full) return MatrixXd(c.llt().matrixL()).inverse();
    if (decomposes_now()) root_ = Eigen::SelfAdjointEigenSolver<MatrixXd>(c).operatorInverseSqrt();
    return root_;
  }

  Settings s_;
  double d_;
  int lambda_, mu_, t_ = 0;
  double mu_eff_, c1_, cmu_, cc_, cs_;
  VectorXd w_, ps_, pc_;
  MatrixXd transform_, root_, factor_;
  std::vector<Rated> elites_;
};

void expect_close(const Point& actual, const Point& expected) {
  const double tolerance = 1e-7 * std::sqrt(sphere(expected));
  for (std::size_t i = 0; i < actual.size(); ++i) ASSERT_NEAR(actual[i], expected[i], tolerance);
}

/// The normal vectors of the next generation, from a search that draws the same and repairs none.
std::vector<VectorXd> next_normal_vectors(Search& unbounded) {
  const SearchDistribution now = unbounded.distribution();
  const auto d = std::ssize(now.mean);
  std::vector<VectorXd> vectors;
  for (const Point& x : asked_points(unbounded)) {
    vectors.emplace_back(
        (Eigen::Map<const VectorXd>(x.data(), d) - Eigen::Map<const VectorXd>(now.mean.data(), d)) /
        now.sigma);
  }
  step(unbounded, sphere);
  return vectors;
}

constexpr int kGenerations = 8;

/// Tells how many generations were compared: values that tie can end the segment before the last.
[[nodiscard]] int compared_updates(Settings settings, int d, const Function& function) {
  SCOPED_TRACE(describe(settings) + "d=" + std::to_string(d));
  const BoundCorrection correction = settings.bound_correction;
  // These repairs draw random numbers, which would put the two searches out of step.
  if (correction == BoundCorrection::uniform || correction == BoundCorrection::cotn) {
    settings.sampler = Sampler::sobol;
  }
  Settings plain = settings;
  plain.bound_correction = BoundCorrection::none;
  plain.matrix = Matrix::none;
  const auto unbounded = make_search(continuous_spec(plain, d));
  const auto search = make_search(continuous_spec(settings, d));
  Textbook textbook(settings, d);
  for (int generation = 0; generation < kGenerations; ++generation) {
    const SearchDistribution before = search->distribution();
    const std::vector<VectorXd> z = next_normal_vectors(*unbounded);
    std::vector<Rated> pool;
    for (const Point& x : asked_points(*search)) {
      const bool outside = textbook.drawn(before, z[pool.size()]).cwiseAbs().maxCoeff() > 5;
      pool.push_back({Eigen::Map<const VectorXd>(x.data(), d), function(x),
                      outside && correction != BoundCorrection::none});
    }
    step(*search, function);
    if (search->restarts() > 0) return generation;
    const SearchDistribution expected = textbook.update(before, pool);
    expect_close(search->distribution().mean, expected.mean);
    expect_close(search->distribution().covariance, expected.covariance);
    expect_close({search->distribution().sigma}, {expected.sigma});
  }
  return kGenerations;
}

void expect_textbook_updates(const Settings& settings, int d, const Function& function) {
  EXPECT_EQ(compared_updates(settings, d, function), kGenerations);
}

TEST(Update, FollowsTheEquationsForEveryMatrixModule) {
  Random random(Stream(1));
  constexpr int kTrials = 160;
  int compared = 0;
  for (int trial = 0; trial < kTrials && !HasFailure(); ++trial) {
    Settings settings = random_settings(random);
    settings.lambda = 4 + random.below(30);
    settings.mu_ratio = std::min(settings.mu_ratio, 0.9);
    settings.sigma0 = 0.1 + 0.5 * random.uniform();
    settings.step_size = StepSize::csa;
    settings.pairwise &= settings.mirrored;
    if (settings.pairwise) settings.mu_ratio = std::min(settings.mu_ratio, 0.5);
    settings.sequential = false;
    settings.precision = Precision::box;
    settings.stagnation = settings.decoding = settings.rate_adaptation = 0;
    settings.surrogate = Surrogate::none;
    settings.local_search = LocalSearches::none;
    if (settings.bound_correction == BoundCorrection::project) {
      settings.bound_correction = BoundCorrection::saturate;
    }
    settings.restart = Restart::same;
    settings.stall_tolerance = 0;
    for (auto* rate : {&settings.c1, &settings.cmu, &settings.cs}) {
      if (*rate) *rate = 0.01 + 0.3 * **rate;
    }
    if (settings.damping) *settings.damping += 1;
    compared += compared_updates(settings, 2 + random.below(6), rotated_ellipsoid);
  }
  EXPECT_GT(compared, 0.9 * kTrials * kGenerations);
}

TEST(Update, FollowsTheEquationsWithALazyDecomposition) {
  expect_textbook_updates({.lambda = 14, .active = true}, 31, rotated_ellipsoid);
}

TEST(Update, LowersTheRankMuRateToWhatIsLeft) {
  expect_textbook_updates({.c1 = 0.6, .cmu = 0.9, .lambda = 30, .active = true}, 2, sphere);
}

TEST(Update, RanksValuesThatDifferInTheLastBitAndKeepsTiesInOrder) {
  const auto nearly_tied = [](const Point& x) {
    if (x[0] > 4) return -1e6 * x[0] - x[1];
    return 1 + 0x1p-52 * std::floor(x[1] + 5);
  };
  for (const bool elitist : {false, true}) {
    expect_textbook_updates({.cmu = 0.05,
                             .lambda = 150,
                             .mu_ratio = 0.9,
                             .sigma0 = 1,
                             .bound_correction = BoundCorrection::uniform,
                             .active = true,
                             .elitist = elitist},
                            3, nearly_tied);
  }
}

}  // namespace
}  // namespace cmatune::test
