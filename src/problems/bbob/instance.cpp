#include "problems/bbob/instance.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "cma/limits.hpp"
#include "problems/bbob/legacy_random.hpp"
#include "problems/bbob/mixture.hpp"
#include "simd/scalar.hpp"

namespace cmatune::bbob {
namespace {

using Numbers = std::vector<double>;

/// Added to an instance's seed for the rotation that the definitions call R. Q has the seed itself.
constexpr std::int64_t kSeedOfR = 1'000'000;

std::int64_t seed_of(Case which) {
  // f4 and f18 are variants of the functions before them, and share their random numbers.
  const bool variant = which.function == 4 || which.function == 18;
  return which.function - (variant ? 1 : 0) + std::int64_t{10'000} * which.instance;
}

/// `count` numbers in geometric progression from 1 to `last`.
Numbers progression(double last, int count) {
  Numbers numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = scalar::pow(last, i / (count - 1.0));
  return numbers;
}

Numbers times(double factor, Numbers numbers) {
  for (double& number : numbers) number *= factor;
  return numbers;
}

/// Λ^α·matrix.
Numbers conditioned(double alpha, Numbers matrix, int d) {
  const Numbers diagonal = progression(std::sqrt(alpha), d);
  for (int i = 0; i < d * d; ++i) matrix[i] *= diagonal[i / d];
  return matrix;
}

Numbers product(const Numbers& left, const Numbers& right, int d) {
  Numbers result(left.size());
  for (int i = 0; i < d; ++i) {
    for (int k = 0; k < d; ++k) {
      for (int j = 0; j < d; ++j) result[i * d + j] += left[i * d + k] * right[k * d + j];
    }
  }
  return result;
}

/// On a grid in [−4, 4]^d, and never zero.
Numbers usual_optimum(std::int64_t seed, int d) {
  Numbers x = uniforms(seed, d);
  for (double& coordinate : x) {
    coordinate = 8 * std::floor(1e4 * coordinate) / 1e4 - 4;
    if (coordinate == 0) coordinate = -1e-5;
  }
  return x;
}

/// −size where a draw is below `middle`, +size elsewhere.
Numbers corner(Numbers draws, double middle, double size) {
  for (double& draw : draws) draw = draw < middle ? -size : size;
  return draws;
}

/// f9 and f19 are defined by z = scale·Q·x + ½, which is scale·Q·(x − x_opt) + 1.
void place_rotated_rosenbrock(Instance& instance, std::int64_t seed, int d, bool moved) {
  const Numbers q = rotation(seed, d);
  const double scale = rosenbrock_scale(d);
  instance.first_map = times(scale, q);
  if (moved) return;
  instance.x_opt.assign(d, 0);
  for (int i = 0; i < d * d; ++i) instance.x_opt[i % d] += q[i] / (2 * scale);
}

/// The peaks lie in [−reach, reach]^d. The first is the highest and has the condition `top_alpha`.
/// Only that one moves with the optimum, so that the box keeps all the others.
void place_peaks(Instance& instance, std::int64_t seed, int d, bool moved, int count, double reach,
                 double top_alpha) {
  instance.first_map = rotation(seed, d);
  Numbers places = uniforms(seed, count * d);
  for (double& place : places) place = 2 * reach * place - reach;
  if (!moved) instance.x_opt = times(0.8, {places.begin(), places.begin() + d});
  std::ranges::copy(instance.x_opt, places.begin());

  const Numbers alphas = progression(1000, count - 1);
  const std::vector<int> alpha_order = permutation(seed, count - 1);
  for (int k = 0; k < count; ++k) {
    const double height = k == 0 ? 10 : 1.1 + 8.0 * (k - 1) / (count - 2);
    const double alpha = k == 0 ? top_alpha : alphas[alpha_order[k - 1]];
    const Numbers scales = progression(alpha, d);
    Peak peak{.log_height = scalar::log(height / 10)};
    for (const int rank : permutation(seed + 1000 * k, d)) {
      peak.slopes.push_back(std::sqrt(scales[rank] / (std::sqrt(alpha) * 2 * d)));
    }
    for (auto row = instance.first_map.begin(); row != instance.first_map.end(); row += d) {
      peak.centre.push_back(std::inner_product(row, row + d, &places[k * d], 0.0));
    }
    instance.peaks.push_back(std::move(peak));
  }
}

Numbers optimum_of(Case which, int d, bool moved) {
  const int function = which.function;
  // A linear function has its minimum in a corner.
  if (moved && function != 5) return moved_optimum(which, d);
  const std::int64_t seed = seed_of(which);
  Numbers x = usual_optimum(function == 12 ? seed + kSeedOfR : seed, d);
  switch (function) {
    case 4:
      for (int i = 0; i < d; i += 2) x[i] = std::abs(x[i]);
      return x;
    case 5:
      return corner(x, 0, 5);
    case 8:
      return times(0.75, x);
    case 20:
      return corner(uniforms(seed, d), 0.5, kSchwefelOptimum / 2);
    case 24:
      return corner(normals(seed, d), 0, kLunacekOptimum / 2);
    default:
      return x;
  }
}

Numbers weights_of(int function, int d) {
  switch (function) {
    case 2:
    case 10:
      return progression(1e6, d);
    case 3:
    case 4:
      return progression(std::sqrt(10.0), d);
    case 5:
      return progression(10, d);
    case 7:
      return progression(100, d);
    case 20:
      return times(100, progression(std::sqrt(10.0), d));
    default:
      return {};
  }
}

}  // namespace

double rosenbrock_scale(int dimension) { return std::max(1.0, std::sqrt(dimension) / 8); }

std::vector<double> moved_optimum(Case which, int dimension) {
  Random random(Stream(which.instance).child("optimum").child(which.function));
  Numbers x(dimension);
  for (double& coordinate : x) coordinate = kBound * (2 * random.uniform() - 1);
  return x;
}

double optimal_value(Case which) {
  if (which.function == kMixture) return least_value(mixture_terms(which.instance));
  const std::int64_t seed = seed_of(which);
  const double hundredths = 1e4 * normals(seed, 1)[0] / normals(seed + 1, 1)[0];
  return std::clamp(std::floor(hundredths + 0.5) / 100, -1000.0, 1000.0);
}

Instance make_instance(Case which, int dimension, bool moved) {
  const int d = dimension;
  const std::int64_t seed = seed_of(which);
  Instance instance{.f_opt = optimal_value(which),
                    .x_opt = optimum_of(which, d, moved),
                    .weights = weights_of(which.function, d)};
  const auto r = [&] { return rotation(seed + kSeedOfR, d); };
  const auto lambda_q = [&](double alpha) { return conditioned(alpha, rotation(seed, d), d); };
  Numbers& first = instance.first_map;
  Numbers& second = instance.second_map;
  switch (which.function) {
    case 6:
    case 13:
      first = product(r(), lambda_q(10), d);
      break;
    case 7:
      first = lambda_q(10);
      second = r();
      break;
    case 9:
    case 19:
      place_rotated_rosenbrock(instance, seed, d, moved);
      break;
    case 10:
    case 11:
    case 12:
    case 14:
      first = r();
      break;
    case 15:
    case 16:
      first = r();
      second = product(first, lambda_q(which.function == 15 ? 10 : 0.01), d);
      break;
    case 17:
    case 18:
      first = r();
      second = lambda_q(which.function == 17 ? 10 : 1000);
      break;
    case 21:
      place_peaks(instance, seed, d, moved, 101, 5, std::sqrt(1000.0));
      break;
    case 22:
      place_peaks(instance, seed, d, moved, 21, 4.9, 1000);
      break;
    case 23:
    case 24:
      first = product(r(), lambda_q(100), d);
      break;
    default:
      break;
  }
  return instance;
}

}  // namespace cmatune::bbob
