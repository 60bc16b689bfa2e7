#include "tuning/race/final.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cmatune {
namespace {

constexpr int kMostEntrants = 8;
/// In standard errors of the difference between two entrants.
constexpr double kHeadStart = 2;

std::int64_t halvings_for(std::size_t entrants) { return std::bit_width(entrants - 1); }

}  // namespace

Final::Final(std::span<const Configuration> favourites, std::span<const Configuration> challengers,
             std::int64_t rounds, double noise)
    : rounds_left_(rounds), noise_(noise) {
  const auto enter = [&](const Configuration& configuration, bool favourite) {
    const std::int64_t count = std::ssize(entrants_) + 1;
    if (count > kMostEntrants || count * halvings_for(count) > rounds) return;
    if (std::ranges::count(entrants_, configuration, &Entrant::configuration) > 0) return;
    entrants_.push_back({configuration, favourite});
  };
  for (const Configuration& configuration : favourites) enter(configuration, true);
  for (const Configuration& configuration : challengers) enter(configuration, false);
}

std::vector<Configuration> Final::configurations() const {
  std::vector<Configuration> all;
  all.reserve(entrants_.size());
  for (const Entrant& entrant : entrants_) all.push_back(entrant.configuration);
  return all;
}

std::int64_t Final::rounds_each() const {
  return rounds_left_ / halvings_for(entrants_.size()) / std::ssize(entrants_);
}

Answer Final::learn(std::span<const double> scores) {
  const std::int64_t rounds = rounds_each();
  for (std::size_t i = 0; i < scores.size(); ++i) entrants_[i].total += rounds * scores[i];
  rounds_run_ += rounds;
  rounds_left_ -= rounds * std::ssize(entrants_);
  const double head_start = kHeadStart * std::sqrt(2 * noise_ * rounds_run_);
  std::ranges::stable_sort(entrants_, std::greater{}, [&](const Entrant& entrant) {
    return entrant.total + (entrant.favourite ? head_start : 0);
  });
  entrants_.resize((entrants_.size() + 1) / 2);
  return {entrants_.front().configuration, entrants_.front().total / rounds_run_};
}

}  // namespace cmatune
