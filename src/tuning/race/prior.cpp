#include "tuning/race/prior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cmatune {
namespace {

constexpr double kConstantVariance = 100;
/// Relative to that of a straight line.
constexpr double kProductVariance = 0.1;
/// A group's usual variance counts as much as this many well-determined coefficients.
constexpr double kUsualWeight = 1.5;
/// Relative to the mean, so that no parameter is written off.
constexpr double kLeastEffect = 0.02;

/// For each parameter, a factor on the usual variance of its terms: those that matter are the
/// likeliest to bend and to interact. The mean is 1.
std::vector<double> relevances(std::vector<double> effects) {
  const auto mean = [&] {
    return std::accumulate(effects.begin(), effects.end(), 0.0) / effects.size();
  };
  const double mean_effect = mean();
  for (double& effect : effects) {
    effect = mean_effect > 0 ? std::sqrt(effect / mean_effect + kLeastEffect) : 1;
  }
  const double mean_root = mean();
  for (double& effect : effects) effect /= mean_root;
  return effects;
}

}  // namespace

Prior::Prior(const Basis& basis) : axes_(std::ssize(basis.blocks())) {
  const auto blocks = basis.blocks();
  const double line = 1.0 / axes_;
  for (int i = 0; i < axes_; ++i) {
    groups_.push_back({blocks[i].paired, i, i, line});
    for (int degree = 2; degree < 2 + blocks[i].count - blocks[i].paired; ++degree) {
      groups_.push_back({1, i, i, line / (degree * degree)});
    }
  }
  for (int i = 0; i < axes_ && !basis.products().empty(); ++i) {
    for (int j = 0; j < i; ++j) {
      groups_.push_back({blocks[i].paired * blocks[j].paired, i, j, line * kProductVariance});
    }
  }
}

std::vector<double> Prior::variances(double score_variance) const {
  std::vector<double> all{kConstantVariance * score_variance};
  for (const Group& group : groups_) {
    all.insert(all.end(), group.terms, group.variance * score_variance);
  }
  return all;
}

double Prior::learn(const Posterior& posterior, double score_variance) {
  std::vector<double> squares(groups_.size());
  std::vector<double> determined(groups_.size());
  std::vector<double> effects(axes_);
  for (std::size_t i = 0, term = 1; i < groups_.size(); ++i) {
    const Group& group = groups_[i];
    for (const std::size_t end = term + group.terms; term < end; ++term) {
      squares[i] += posterior.means[term] * posterior.means[term] / score_variance;
      determined[i] +=
          std::max(0.0, 1 - posterior.variances[term] / (group.variance * score_variance));
    }
    effects[group.axis] += squares[i];
    effects[group.other_axis] += squares[i];
  }
  const std::vector<double> relevance = relevances(std::move(effects));
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    Group& group = groups_[i];
    const double usual = group.usual_variance * relevance[group.axis] *
                         (group.other_axis == group.axis ? 1 : relevance[group.other_axis]);
    group.variance = (squares[i] + kUsualWeight * usual) / (determined[i] + kUsualWeight);
  }
  return std::accumulate(determined.begin(), determined.end(), 1.0);
}

}  // namespace cmatune
