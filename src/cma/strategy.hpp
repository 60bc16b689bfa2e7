// What follows from the settings and the population size, and stays fixed until a restart.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "cma/region.hpp"
#include "cmatune/settings.hpp"

namespace cmatune {

/// T is double for one run, or the lane type for a vector of runs.
template <class T>
struct Rates {
  T lambda;
  T mu;
  T mu_eff;
  T weighted;  ///< How many ranks have a weight: λ with the active update, else μ.
  T c_1;
  T c_mu;
  T c_c;
  T c_1_diagonal;  ///< Of diagonal decoding.
  T c_mu_diagonal;
  T c_sigma;
  T step_rate;  ///< Of the step-size rule; c_σ for CSA.
  T damping;
  T p_c_gain;      ///< √(c_c(2 − c_c)μ_eff)
  T p_sigma_gain;  ///< √(c_σ(2 − c_σ)μ_eff)
  T sequential_cutoff;
  T decomposition_gap;
  T flat_rank;
  T flat_generations;
  T stall_generations;
  T stagnation_period;
  T generation_limit;
  T alpha;       ///< The margin.
  T least_step;  ///< In levels, under integer centering.
};

// clang-format off
template <class T, class R = Rates<T>>
constexpr std::array kEveryRate = {
    &R::lambda, &R::mu, &R::mu_eff, &R::weighted, &R::c_1, &R::c_mu, &R::c_c, &R::c_1_diagonal,
    &R::c_mu_diagonal, &R::c_sigma, &R::step_rate, &R::damping, &R::p_c_gain, &R::p_sigma_gain,
    &R::sequential_cutoff, &R::decomposition_gap, &R::flat_rank, &R::flat_generations,
    &R::stall_generations, &R::stagnation_period, &R::generation_limit, &R::alpha, &R::least_step};
// clang-format on
static_assert(kEveryRate<double>.size() * sizeof(double) == sizeof(Rates<double>));

struct Strategy {
  Rates<double> rates;
  std::vector<double> weights;  ///< By rank.
};

inline bool is_one_plus_one(const Settings& effective) { return effective.lambda == 1; }

/// Whether repaired points get no negative weight. Their steps were not drawn from C, and pushing C
/// away from them would stall a search whose optimum lies on a bound.
inline bool withholds_negative_weights(const Settings& effective) {
  return effective.active && effective.bound_correction != BoundCorrection::none &&
         effective.bound_correction != BoundCorrection::project;
}

/// The strategies of one configuration, each computed once.
class Strategies {
 public:
  Strategies(const Settings& effective, const Region& region);

  const Strategy& at(int lambda);

 private:
  Settings settings_;
  int dimension_;
  int discrete_;  ///< How many coordinates are.
  std::map<int, Strategy> by_lambda_;
};

}  // namespace cmatune
