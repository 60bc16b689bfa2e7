#pragma once

#include <vector>

#include "cma/kernel/state.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The columns of σ·A·L.
template <class Dim>
HWY_NOINLINE std::vector<std::vector<double>> hand_over_steps(const State<Dim>& s, int lane) {
  std::vector steps(s.d, std::vector<double>(s.d));
  for (int j = 0; j < s.d; ++j) {
    for (int k = 0; k <= j; ++k) steps[k][j] = at(s.reach(j) * s.shape.l()[j][k], lane);
  }
  return steps;
}

/// Gives a lane that has just been reset the covariance Σssᵀ of these steps: the deviations go into
/// A and, where C can hold them, the correlations into C.
template <class Dim>
HWY_NOINLINE void take_over_steps(State<Dim>& s, int lane,
                                  const std::vector<std::vector<double>>& steps) {
  constexpr double kStrongestCorrelation = 1 - 1e-11;
  std::vector<double> deviations(s.d);
  for (int j = 0; j < s.d; ++j) {
    for (const auto& step : steps) deviations[j] += step[j] * step[j];
    deviations[j] = std::sqrt(deviations[j]);
    if (std::isnormal(deviations[j])) at(s.scale[j], lane) = deviations[j] / at(s.sigma, lane);
  }
  if (s.shape.is_diagonal() || s.settings.matrix == Matrix::ma) return;
  for (int j = 0; j < s.d; ++j) {
    for (int k = 0; k < j; ++k) {
      double sum = 0;
      for (const auto& step : steps) sum += step[j] / deviations[j] * (step[k] / deviations[k]);
      if (std::isfinite(sum)) at(s.shape.c()[j][k], lane) = kStrongestCorrelation * sum;
    }
  }
  s.shape.decompose_now(only_lane(lane));
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
