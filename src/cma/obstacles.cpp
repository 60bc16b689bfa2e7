#include "cma/obstacles.hpp"

#include <algorithm>

#include "simd/scalar.hpp"

namespace cmatune {
namespace {

std::vector<std::vector<Obstacle>> obstacle_table() {
  std::vector<std::vector<Obstacle>> table(parameters().size());
  const auto disables = [&](const Obstacle& obstacle,
                            std::initializer_list<std::string_view> names) {
    for (const auto name : names) table[index_of(*find_parameter(name))].push_back(obstacle);
  };
  const Domain one_plus_one = words_of("lambda", {"1"});
  disables({words_of("mirrored", {"false"})}, {"pairwise"});
  disables({words_of("restart", {"none", "same"})}, {"growth"});
  disables({words_of("restart", {"ipop", "none", "same"})}, {"bipop_cap"});
  disables({words_of("integers", {"margin"})}, {"least_step"});
  disables({words_of("matrix", {"none"})}, {"c1", "cc", "cmu", "active", "decoding"});
  disables({words_of("matrix", {"ma"}), one_plus_one}, {"cc", "decoding"});
  disables({one_plus_one}, {"cmu", "mu_ratio", "active", "elitist", "mirrored", "orthogonal",
                            "weights", "step_size", "pairwise", "sequential", "whitening", "growth",
                            "bipop_cap", "decoding", "retreat"});
  return table;
}

int default_lambda(const Settings& settings, const Region& region) {
  const int usual = 4 + static_cast<int>(3 * scalar::log(region.dimension()));
  if (settings.integers == Integers::margin) return usual;
  // A wrong integer is hard to leave once the other variables have settled around it.
  return usual + static_cast<int>(2.5 * scalar::log(1 + region.discrete_count()));
}

}  // namespace

std::span<const Obstacle> obstacles(const Parameter& parameter) {
  static const std::vector<std::vector<Obstacle>> table = obstacle_table();
  return table[index_of(parameter)];
}

std::vector<Domain> obstacle_conditions(const Parameter& parameter) {
  std::vector<Domain> conditions;
  for (const auto& [when, unless] : obstacles(parameter)) {
    conditions.push_back(when);
    if (unless) conditions.push_back(*unless);
  }
  return conditions;
}

bool has_effect(const Parameter& parameter, const Settings& settings) {
  return std::ranges::none_of(obstacles(parameter), [&](const Obstacle& obstacle) {
    return obstacle.when.holds(settings) && !(obstacle.unless && obstacle.unless->holds(settings));
  });
}

Settings effective_settings(const Settings& settings, const Region& region) {
  Settings effective = settings;
  for (const Parameter& parameter : parameters()) {
    if (!has_effect(parameter, settings)) parameter.set(effective, std::nullopt);
  }
  if (!effective.lambda) effective.lambda = default_lambda(settings, region);
  if (effective.lambda == 1) {
    // The (1+1)-CMA-ES has one parent that stays, and a covariance update of its own.
    effective.elitist = true;
    if (effective.matrix == Matrix::ma) effective.matrix = Matrix::full;
    if (effective.restart != Restart::none) effective.restart = Restart::same;
  }
  return effective;
}

}  // namespace cmatune
