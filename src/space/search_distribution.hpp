#pragma once

#include <vector>

namespace cmatune {

/// Points are drawn as mean + sigma·scale·N(0, covariance), in a cube of this width.
struct SearchDistribution {
  static constexpr double kWidth = 10;
  std::vector<double> mean;
  double sigma = 0;
  std::vector<double> covariance;  ///< d × d
  std::vector<double> scale;       ///< The diagonal matrix A.
};

}  // namespace cmatune
