#pragma once

#include "cma/kernel/state.hpp"
#include "simd/math.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// A factor η ≤ 1 on a change, which holds its signal-to-noise ratio near a multiple of η.
class AdaptiveRate {
 public:
  explicit AdaptiveRate(double smoothing) : beta_(smoothing) {}

  void start(Mask mask, int size) {
    fill(mean_.vector(size), 0, mask);
    square_ = where(!mask, square_);
    eta_ = select(mask, 1, eta_);
  }

  /// `change` is in coordinates where the Fisher information is I.
  void follow(VectorView change, double target) {
    constexpr double kPace = 0.1;
    const VectorRef mean = mean_.vector(change.size);
    for (int i = 0; i < mean.size; ++i) mean[i] = fma(beta_, change[i] - mean[i], mean[i]);
    square_ = fma(beta_, squared_norm(change) - square_, square_);
    const Real signal = squared_norm(mean);
    const Real ratio = fnma(beta_ / (2 - beta_), square_, signal) / (square_ - signal);
    const Real excess = clamp(ratio / (target * eta_) - 1, -1, 1);
    eta_ = min(eta_ * exp(min(kPace * eta_, beta_) * where(is_finite(excess), excess)), 1);
  }

  [[nodiscard]] Real eta() const { return eta_; }

 private:
  double beta_;
  Buffer mean_;
  Real square_ = 0;
  Real eta_ = 1;
};

/// Learning-rate adaptation (Nomura, Akimoto and Ono 2023). Where selection is mostly chance, as
/// on noisy and rugged objectives, the mean and σ²C move more slowly, as with a larger population.
template <class Dim>
class RateAdaptation {
 public:
  HWY_NOINLINE void start(const State<Dim>& s, Mask mask) {
    of_mean_.start(mask, s.d);
    of_shape_.start(mask, s.d * s.d);
  }

  /// Before C changes.
  HWY_NOINLINE void remember(const State<Dim>& s) {
    copy(s.shape.c().entries(), old_c_.vector(triangle_size(s.d)));
  }

  /// After it has. Takes back part of the changes of C, Δ and `log_d`, and gives σ's new factor.
  HWY_NOINLINE Real slow_down(State<Dim>& s, Real growth, Vector<Dim>& log_d) {
    const Real last_eta = of_mean_.eta();
    Vector<Dim> z = s.delta;
    s.shape.apply_l_inverse(z);
    of_mean_.follow(z, s.settings.rate_adaptation);
    for (int j = 0; j < s.d; ++j) s.delta[j] *= of_mean_.eta();

    const TriangleRef c = s.shape.c();
    const TriangleView old_c{old_c_.data(), s.d};
    const MatrixRef change = s.z.matrix(s.d, s.d);
    const Real square = growth * growth;
    for (int j = 0; j < s.d; ++j) {
      for (int k = 0; k <= j; ++k) change[j][k] = change[k][j] = square * c[j][k] - old_c[j][k];
    }
    s.shape.apply_l_inverse(change, change);
    s.shape.apply_l_inverse(change.transposed(), change.transposed());
    of_shape_.follow(change.entries(), s.settings.rate_adaptation);

    const Real eta = of_shape_.eta();
    const Real slower = fma(eta, square - 1, 1);
    const Real share = where(s.running(), eta * square / slower);
    for (int i = 0; i < c.entries().size; ++i) {
      c.entries()[i] = fma(share, c.entries()[i] - old_c_[i], old_c_[i]);
    }
    for (int j = 0; j < s.d; ++j) log_d[j] *= eta;
    // The best σ is inversely proportional to the mean's rate.
    return sqrt(slower) * last_eta / of_mean_.eta();
  }

 private:
  AdaptiveRate of_mean_{0.1};
  AdaptiveRate of_shape_{0.03};
  Buffer old_c_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
