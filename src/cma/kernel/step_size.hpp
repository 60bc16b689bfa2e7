// The modules that learn σ. Each rule gives the change of ln σ before damping.
#pragma once

#include "cma/kernel/sorting.hpp"
#include "cma/kernel/state.hpp"
#include "simd/math.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

template <class Dim>
class StepSizeLearning {
 public:
  explicit StepSizeLearning(int d) {
    const double n = d;
    const double chi = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));  // E|N(0, I)|
    inverse_chi_ = 1 / chi;
    longest_path_ = (1.4 + 2 / (n + 1)) * chi;
  }

  HWY_INLINE void start(State<Dim>& s, Mask mask) {
    fill(s.p_sigma, 0, mask);
    shortfall_ = select(mask, 1, shortfall_);
    signal_ = where(!mask, signal_);
  }

  /// p_σ ← (1 − c_σ)·p_σ + √(c_σ(2 − c_σ)μ_eff)·z for z = C^−½·Δ  (43)
  HWY_INLINE void update_p_sigma(State<Dim>& s, VectorView z) {
    const Real decay = 1 - s.rates.c_sigma;
    const Real gain = s.rates.p_sigma_gain;
    for (int j = 0; j < z.size; ++j) s.p_sigma[j] = decay * s.p_sigma[j] + Term{gain, z[j]};
    shortfall_ *= decay * decay;
    // Left to itself it would turn denormal, and slow.
    constexpr double kNegligible = 1e-20;
    shortfall_ = where(shortfall_ > kNegligible, shortfall_);
  }

  /// The factor for σ. Sets `h_sigma` and `learns`. Call it before C changes.
  HWY_INLINE Real growth(State<Dim>& s) {
    s.h_sigma = s.learns = all_lanes();
    const Real change = is_one_plus_one(s.settings)             ? success_rule(s)
                        : s.settings.step_size == StepSize::csa ? cumulative(s)
                                                                : other_rule(s);
    return exp(change * (1 / s.rates.damping));
  }

 private:
  /// c_σ·(|p_σ|/χ − 1)  (44)
  HWY_INLINE Real cumulative(State<Dim>& s) const {
    const Real square = squared_norm(s.p_sigma);
    if (s.settings.matrix != Matrix::cholesky) {
      s.h_sigma = square < longest_path_ * longest_path_ * (1 - shortfall_);
    }
    return s.rates.c_sigma * fma(sqrt(square), inverse_chi_, -1);
  }

  /// Igel, Suttorp and Hansen (2006). The signal is the success rate less its target.
  Real success_rule(State<Dim>& s) {
    constexpr double kTarget = 2.0 / 11;
    constexpr double kStallingRate = 0.44;
    const Mask success = s.values()[0] <= s.selection.last_best;
    smooth(s, where(success, 1) - kTarget);
    s.learns = (s.generation > 0) & success;
    s.h_sigma = s.learns & (signal_ < kStallingRate - kTarget);
    return signal_ * (1 / (1 - kTarget));
  }

  HWY_NOINLINE Real other_rule(State<Dim>& s) {
    const double n = s.d;
    switch (s.settings.step_size) {
      case StepSize::tpa:
        return smooth(s, two_point(s.values(), s.population.count));
      case StepSize::msr:
        return smooth(s, median_success(s.values(), s.population.count));
      case StepSize::psr:
        return smooth(s, population_success(s.values(), s.population.count));
      case StepSize::xnes: {
        // The natural gradient (Glasmachers et al. 2010).
        const MatrixRef z = s.z.matrix(s.selection.rows, s.d);
        s.shape.apply_l_inverse(s.y(), z);
        const Real square = mean_of_parents(s.w(), [&](int i) { return squared_norm(z[i]); });
        return 0.5 * s.rates.step_rate * (square / n - 1);
      }
      case StepSize::mean_xnes: {
        Vector<Dim> z = s.delta;
        s.shape.apply_l_inverse(z);
        return s.rates.step_rate * (s.rates.mu_eff * squared_norm(z) / n - 1);
      }
      default:
        const Real mean = mean_of_parents(s.w(), [&](int i) { return s.selection.log_sigma[i]; });
        return s.rates.step_rate * (mean - log(s.sigma));
    }
  }

  Real smooth(const State<Dim>& s, Real measure) {
    return signal_ = where(s.generation > 0, fma(s.rates.step_rate, measure - signal_, signal_));
  }

  template <class OfRank>
  static HWY_INLINE Real mean_of_parents(VectorView w, OfRank of_rank) {
    Real sum = 0;
    for (int i = 0; i < w.size; ++i) sum += where(w[i] > 0, w[i] * of_rank(i));
    return sum;
  }

  static HWY_INLINE Real count_below(VectorView values, Real limit) {
    Real count = 0;
    for (int i = 0; i < values.size; ++i) count += where(values[i] < limit, 1);
    return count;
  }

  /// Hansen, Atamna and Auger (2014): by how many ranks the forward point beats the backward one.
  static HWY_INLINE Real two_point(VectorView values, Real count) {
    if (values.size < 2) return 0;
    return (count_below(values, values[1]) - count_below(values, values[0])) / (count - 1);
  }

  /// Ait ElHara, Auger and Hansen (2013): how many beat a quantile of the last generation.
  HWY_INLINE Real median_success(VectorView values, Real count) {
    constexpr double kQuantile = 0.3;
    const Real successes = count_below(values, last_quantile_);
    const VectorRef sorted = last_values_.vector(whole_sort_blocks(values.size));
    for (int i = 0; i < sorted.size; ++i) {
      sorted[i] = i < values.size ? min(values[i], kInfinity) : kInfinity;
    }
    sort_lanes(sorted.data, sorted.size);
    const Real rank = max(floor(fma(count, kQuantile, -0.5)), 0);
    for (int lane = 0; lane < kLanes; ++lane) {
      at(last_quantile_, lane) = at(sorted[static_cast<int>(at(rank, lane))], lane);
    }
    return (2 * successes - count - 1) / count;
  }

  /// Loshchilov (2014): the difference of the rank sums of this generation and the last.
  HWY_INLINE Real population_success(VectorView values, Real count) {
    constexpr double kTarget = 0.25;
    Real lead = 0;
    for (int i = 0; i < values.size; ++i) {
      Real wins = 0;
      Real losses = 0;
      for (int k = 0; k < last_rows_; ++k) {
        wins += where(values[i] < last_values_[k], 1);
        losses += where(values[i] > last_values_[k], 1);
      }
      lead += wins - losses;
    }
    const Real pairs = count * last_count_;
    copy(values, last_values_.vector(values.size));
    last_rows_ = values.size;
    last_count_ = count;
    return lead / pairs - kTarget;
  }

  double inverse_chi_;
  double longest_path_;
  Real shortfall_ = 1;  ///< (1 − c_σ)^2t, the share of |p_σ|² that a young path lacks.
  Real signal_ = 0;
  Real last_quantile_ = 0;
  Real last_count_ = 0;
  int last_rows_ = 0;
  Buffer last_values_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
