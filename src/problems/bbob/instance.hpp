#pragma once

#include <vector>

#include "problems/bbob/suite.hpp"

namespace cmatune::bbob {

/// One of Gallagher's peaks. At the rotated point z, the logarithm of its value over the highest
/// peak's height is log_height − Σ (slopes[i]·(z[i] − centre[i]))².
struct Peak {
  double log_height = 0;
  std::vector<double> centre;
  std::vector<double> slopes;
};

/// The numbers that turn a formula (unimodal.hpp, multimodal.hpp) into one instance of one
/// function. Those that the formula does not use are empty.
struct Instance {
  double f_opt = 0;
  std::vector<double> x_opt;
  std::vector<double> weights;  ///< One per coordinate.
  /// The linear maps in the order of their use, row by row. Adjacent ones are multiplied out.
  std::vector<double> first_map;
  std::vector<double> second_map;
  std::vector<Peak> peaks;
};

/// f_opt, which is the same in every dimension.
double optimal_value(Case which);

/// Of f1 to f24. `moved` is as in `BbobSet`.
Instance make_instance(Case which, int dimension, bool moved = false);

/// Uniform in the whole box.
std::vector<double> moved_optimum(Case which, int dimension);

/// The factor by which the three Rosenbrock functions stretch their argument.
double rosenbrock_scale(int dimension);

/// Twice the size of each coordinate of the Schwefel function's optimum.
constexpr double kSchwefelOptimum = 4.2096874637;
/// μ₀, the same for the Lunacek function.
constexpr double kLunacekOptimum = 2.5;

}  // namespace cmatune::bbob
