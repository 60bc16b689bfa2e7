#include "cma/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "simd/scalar.hpp"

namespace cmatune {
namespace {

double square(double x) { return x * x; }

int parent_count(const Settings& settings, int lambda) {
  // The nudge keeps 10 × 0.7 from falling just short of 7.
  const int first = std::max(1, static_cast<int>(*settings.lambda * settings.mu_ratio + 1e-9));
  const int mu = std::max(1, lambda * first / *settings.lambda);
  return settings.pairwise ? std::min(mu, (lambda + 1) / 2) : mu;
}

/// Restarts ask for hundreds of these per candidate.
double log_of_rank(int rank) {
  static const std::vector<double> table = [] {
    std::vector<double> logs(256);
    for (std::size_t i = 1; i < logs.size(); ++i) logs[i] = scalar::log(i);
    return logs;
  }();
  return rank < std::ssize(table) ? table[rank] : scalar::log(rank);
}

std::vector<double> unscaled_weights(Weights kind, int lambda, int mu, int ranks) {
  const auto halved = [](int rank, int count) {
    return std::ldexp(1.0, -rank) + std::ldexp(1.0, -count) / count;
  };
  const double log_of_middle = scalar::log(mu + 0.5);
  std::vector<double> weights(ranks);
  for (int i = 1; i <= ranks; ++i) {
    switch (kind) {
      case Weights::logarithmic:
        weights[i - 1] = log_of_middle - log_of_rank(i);
        break;
      case Weights::equal:
        weights[i - 1] = i <= mu ? 1 : -1;
        break;
      case Weights::halving:
        weights[i - 1] = i <= mu ? halved(i, mu) : -halved(lambda + 1 - i, lambda - mu);
        break;
    }
  }
  return weights;
}

double sum_of(std::span<const double> weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

double effective_size(std::span<const double> weights) {
  return square(sum_of(weights)) /
         std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

void scale_to_sum(std::span<double> weights, double sum) {
  const double factor = sum / sum_of(weights);
  for (double& weight : weights) weight *= factor;
}

/// Hansen (2016), table 1; for λ = 1, Igel, Suttorp and Hansen (2006).
void set_matrix_rates(Rates<double>& rates, const Settings& settings, double d) {
  const double mu_eff = rates.mu_eff;
  // A diagonal has fewer entries to learn (Ros and Hansen 2008).
  const double boost = settings.matrix == Matrix::separable ? (d + 2) / 3 : 1;
  if (is_one_plus_one(settings)) {
    rates.c_1 = settings.c1.value_or(boost * 2 / (d * d + 6));
    rates.c_c = settings.cc.value_or(2 / (d + 2));
  } else {
    rates.c_1 = settings.c1.value_or(boost * 2 / (square(d + 1.3) + mu_eff));
    rates.c_mu = settings.cmu.value_or(boost * 2 * std::max(0.0, mu_eff - 2 + 1 / mu_eff) /
                                       (square(d + 2) + mu_eff));
    rates.c_c = settings.cc.value_or((4 + mu_eff / d) / (d + 4 + 2 * mu_eff / d));
  }
  rates.c_mu = std::min(rates.c_mu, 1 - rates.c_1);
  rates.p_c_gain = std::sqrt(rates.c_c * (2 - rates.c_c) * mu_eff);
}

/// Akimoto and Hansen (2020), for d degrees of freedom.
void set_decoding_rates(Rates<double>& rates, const Settings& settings, double d) {
  const double mu_eff = rates.mu_eff;
  const double c_1 = 1 / (4 * scalar::pow(d + 1, 0.75) + mu_eff / 2);
  const double samples = mu_eff + 1 / mu_eff - 2 + rates.lambda / (2 * (rates.lambda + 5));
  rates.c_1_diagonal = settings.decoding * c_1;
  rates.c_mu_diagonal = settings.decoding * std::min(samples * c_1, 1 - c_1);
}

void set_step_rates(Rates<double>& rates, const Settings& settings, double d) {
  const double mu_eff = rates.mu_eff;
  const double path_rate = (mu_eff + 2) / (d + mu_eff + 5);
  const auto set = [&](double rate, double damping) {
    rates.step_rate = settings.cs.value_or(std::min(rate, 1.0));
    rates.damping = settings.damping.value_or(damping);
  };
  switch (settings.step_size) {
    case StepSize::csa:
      set(path_rate, 1 + settings.cs.value_or(path_rate) +
                         2 * std::max(0.0, std::sqrt(std::max(0.0, mu_eff - 1) / (d + 1)) - 1));
      break;
    case StepSize::tpa:
      set(0.3, std::sqrt(d));
      break;
    case StepSize::msr:
      set(0.3, std::max(1.0, 2 - 2 / d));
      break;
    case StepSize::psr:
      set(0.3, 1);
      break;
    case StepSize::xnes:
      set((9 + 3 * scalar::log(d)) / (5 * d * std::sqrt(d)), 1);
      break;
    case StepSize::mean_xnes:
      set(1, 1);
      break;
    case StepSize::prior_xnes:
      set(0.9 * mu_eff / std::sqrt(d), 1);
      break;
  }
  if (is_one_plus_one(settings)) set(1.0 / 12, 1 + d / 2);
  rates.c_sigma = settings.step_size == StepSize::csa ? rates.step_rate : path_rate;
  rates.p_sigma_gain = std::sqrt(rates.c_sigma * (2 - rates.c_sigma) * mu_eff);
}

void set_schedule(Rates<double>& rates, const Settings& settings, double d) {
  const double least = settings.step_size == StepSize::tpa ? 2 : 1;
  rates.sequential_cutoff = std::max(least, settings.pairwise ? 2 * rates.mu : rates.mu);
  const double gap = std::floor(0.5 / (d * std::max(rates.c_1 + rates.c_mu, 1e-6)));
  // The other modules are defined by a factor that is always up to date.
  const bool lazy = !is_one_plus_one(settings) && settings.matrix == Matrix::full;
  rates.decomposition_gap = lazy ? std::max(1.0, gap) : 1;
}

void set_patience(Rates<double>& rates, const Settings& settings, double d, int discrete) {
  const double lambda = rates.lambda;
  const double plateau = std::ceil(settings.plateau * discrete / lambda);
  rates.flat_rank = std::max(1.0, std::floor(0.6 + lambda / 4));
  rates.flat_generations = 2 + plateau;
  rates.stall_generations = 10 + std::ceil(30 * d / lambda) + plateau;
  rates.stagnation_period = settings.stagnation * 50 * (1 + d * std::sqrt(d) / lambda);
  rates.generation_limit = 100 + 50 * square(d + 3) / std::sqrt(lambda);
}

void set_discrete_rates(Rates<double>& rates, const Settings& settings, double d) {
  // With λ·d under 3 the usual margin would exceed what three outcomes can share.
  rates.alpha = 1 / std::max(3.0, rates.lambda * d);
  // With very many variables it shrinks, or every point would change several of them.
  rates.least_step = settings.least_step * 2.5 / std::max(2.5, -scalar::normal_quantile(0.5 / d));
}

Strategy make_strategy(const Settings& settings, double d, int discrete, int lambda) {
  const int mu = parent_count(settings, lambda);
  Strategy strategy{{},
                    unscaled_weights(settings.weights, lambda, mu, settings.active ? lambda : mu)};
  Rates<double>& rates = strategy.rates;
  const std::span<double> positive = std::span(strategy.weights).first(mu);
  const std::span<double> negative = std::span(strategy.weights).subspan(mu);
  scale_to_sum(positive, 1);
  rates.lambda = lambda;
  rates.mu = mu;
  rates.mu_eff = effective_size(positive);
  set_matrix_rates(rates, settings, d);
  if (settings.decoding > 0) set_decoding_rates(rates, settings, d);
  set_step_rates(rates, settings, d);
  set_schedule(rates, settings, d);
  set_patience(rates, settings, d, discrete);
  set_discrete_rates(rates, settings, d);

  const double room = 1 - rates.c_1 - rates.c_mu;
  if (!negative.empty() && rates.c_mu > 0 && room > 0) {
    scale_to_sum(negative, -std::min({1 + rates.c_1 / rates.c_mu,
                                      1 + 2 * effective_size(negative) / (rates.mu_eff + 2),
                                      room / (d * rates.c_mu)}));
  } else {
    strategy.weights.resize(mu);
  }
  rates.weighted = strategy.weights.size();
  return strategy;
}

}  // namespace

Strategies::Strategies(const Settings& effective, const Region& region)
    : settings_(effective), dimension_(region.dimension()), discrete_(region.discrete_count()) {}

const Strategy& Strategies::at(int lambda) {
  auto found = by_lambda_.find(lambda);
  if (found == by_lambda_.end()) {
    found =
        by_lambda_.emplace(lambda, make_strategy(settings_, dimension_, discrete_, lambda)).first;
  }
  return found->second;
}

}  // namespace cmatune
