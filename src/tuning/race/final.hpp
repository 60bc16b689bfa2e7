#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tuning/tuner.hpp"

namespace cmatune {

/// Successive halving: each halving has an equal share of the rounds, and the worse half drops out.
class Final {
 public:
  /// The favourites come with evidence of their own, so a challenger must beat them by more than
  /// luck. If the rounds are too few for all, those listed first take part. `noise` is the variance
  /// of the score from one round.
  Final(std::span<const Configuration> favourites, std::span<const Configuration> challengers,
        std::int64_t rounds, double noise);

  [[nodiscard]] bool decided() const { return entrants_.size() == 1; }
  /// Those still in the race, best first.
  [[nodiscard]] std::vector<Configuration> configurations() const;
  /// For each of them in the next halving.
  [[nodiscard]] std::int64_t rounds_each() const;
  [[nodiscard]] std::int64_t rounds_left() const { return rounds_left_; }

  /// Returns the leader.
  Answer learn(std::span<const double> scores);

 private:
  struct Entrant {
    Configuration configuration;
    bool favourite;
    double total = 0;  ///< Σ rounds·score
  };

  std::vector<Entrant> entrants_;
  std::int64_t rounds_left_;
  std::int64_t rounds_run_ = 0;  ///< By each entrant.
  double noise_;
};

}  // namespace cmatune
