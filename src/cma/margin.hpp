// Discrete coordinates (Hamano, Saito, Nomura and Shirakawa 2022). The levels of one lie evenly on
// [−5, 5], with thresholds midway between them.
#pragma once

#include "cma/limits.hpp"

namespace cmatune {

/// The level, from 0, that x stands for. A threshold belongs to the level below it.
int level_at(double x, int levels);

double position_of_level(int level, int levels);

constexpr double spacing_of(int levels) { return 2 * kBound / (levels - 1); }

struct MarginCoordinate {
  double mean;
  double scale;  ///< A_j
};

/// Moves the mean and stretches the scale so that a sample leaves the mean's level with a
/// probability of at least alpha. `deviation` is σ·√C_jj.
MarginCoordinate margin_step(MarginCoordinate before, double deviation, int levels, double alpha);

}  // namespace cmatune
