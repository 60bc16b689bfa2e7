#include "problems/bbob/mixture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "problems/bbob/instance.hpp"
#include "problems/bbob/legacy_random.hpp"
#include "simd/scalar.hpp"

namespace cmatune::bbob {

std::vector<MixtureTerm> mixture_terms(int instance) {
  // The decades that each function's errors span above 1e-8, as IOHexperimenter has them.
  constexpr std::array<double, kFunctionCount> kDecades{
      11,   17.5, 12.3, 12.6, 11.5, 15.3, 12.1, 15.3, 15.2, 17.4, 13.4, 20.4,
      12.9, 10.4, 12.3, 10.3, 9.8,  10.6, 10,   14.7, 10.7, 10.8, 9,    12.1};
  constexpr double kMixtureDecades = 10;
  constexpr double kLeastWeight = 0.85;
  std::vector<double> weights = uniforms(2000 + instance, kFunctionCount);
  std::vector<double> falling = weights;
  std::ranges::sort(falling, std::greater{});
  // Draws under the least weight drop out, but the two highest are raised to it.
  const double lowest_kept = std::min(kLeastWeight, falling[1]);
  for (double& weight : weights) weight = weight < lowest_kept ? 0 : std::max(weight, kLeastWeight);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<MixtureTerm> terms;
  for (int i = 0; i < kFunctionCount; ++i) {
    if (weights[i] > 0)
      terms.push_back({i + 1, weights[i] / total * kMixtureDecades / kDecades[i]});
  }
  return terms;
}

std::vector<double> mixture_optimum(Case which, int dimension, bool moved) {
  if (moved) return moved_optimum(which, dimension);
  std::vector<double> x = uniforms(1000 + which.instance, dimension);
  for (double& coordinate : x) coordinate = 8 * coordinate - 4;
  return x;
}

// In the order of the kernel's operations, so that the error at the optimum is exactly zero.
double least_value(const std::vector<MixtureTerm>& terms) {
  double sum = kLogPrecision;
  for (const MixtureTerm& term : terms)
    sum = std::fma(term.exponent, scalar::log(kLeastError) - kLogPrecision, sum);
  return scalar::exp(sum);
}

}  // namespace cmatune::bbob
