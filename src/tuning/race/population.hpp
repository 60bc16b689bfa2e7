#pragma once

#include <span>
#include <vector>

#include "tuning/race/regression.hpp"
#include "tuning/race/schedule.hpp"

namespace cmatune {

/// The search of `race`: points that walk on the regression's surface at a falling temperature, and
/// are scored wherever they stand.
class Population {
 public:
  Population(const TunerSpec& spec, const Schedule& schedule);

  [[nodiscard]] bool finished() const { return generation_ == schedule_.generations; }
  /// The generation to score.
  [[nodiscard]] std::vector<Configuration> configurations() const;
  /// Returns the best so far, and moves on to the next generation.
  Answer learn(std::span<const double> scores);

  /// The highest point of the surface.
  Configuration summit();
  /// Everything that was scored, best first.
  [[nodiscard]] std::vector<Configuration> ranking() const;
  /// The variance of the score from one round.
  [[nodiscard]] double noise() const { return regression_.noise() * schedule_.rounds_per_point; }

 private:
  void start_near(std::span<const Configuration> first);
  [[nodiscard]] double temperature() const;
  [[nodiscard]] Configuration configuration_at(Point point) const;

  Schedule schedule_;
  Coordinates coordinates_;
  Regression regression_;
  Random random_;
  int generation_ = 0;
  std::vector<Point> points_;
  std::vector<Answer> scored_;
};

}  // namespace cmatune
