#pragma once

#include <optional>

#include "cma/kernel/matrix_adaptation.hpp"
#include "cma/kernel/projection.hpp"
#include "cma/kernel/rate_adaptation.hpp"
#include "cma/kernel/retreat.hpp"
#include "cma/kernel/sampling.hpp"
#include "cma/kernel/scale.hpp"
#include "cma/kernel/screening.hpp"
#include "cma/kernel/selection.hpp"
#include "cma/kernel/step_size.hpp"
#include "cma/kernel/termination.hpp"
#include "cma/kernel/warm_start.hpp"
#include "cma/restarts.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Why segments ended in a generation.
struct Endings {
  Mask broken;
  Mask converged;
};

/// The modular CMA-ES, with one segment of a run in each lane. A generation is
///
///   sample();  do { evaluate(pending()); } while (take_values());  adapt();
template <class Dim>
class Cma {
 public:
  explicit Cma(Dim d) : s_(d) {}

  /// Leaves every lane idle.
  void configure(const Settings& effective, const Region& region, std::int64_t budget) {
    s_.settings = effective;
    s_.region = region;
    s_.shape.configure(effective);
    has_levels_ = region.discrete_count() > 0;
    may_retreat_ = effective.retreat || !region.start.empty();
    projects_ = effective.bound_correction == BoundCorrection::project;
    stretches_mean_ = region.precision == Precision::point || effective.decoding > 0 ||
                      effective.integers == Integers::centering || has_local_search(effective);
    screens_ = effective.surrogate != Surrogate::none;
    keeps_best_ = learn_from_segments(effective);
    if (screens_) screening_.configure(effective, region);
    budget_ = static_cast<double>(budget);
    strategies_.emplace(effective, region);
    for (int lane = 0; lane < kLanes; ++lane) idle(lane);
  }

  /// `value_scale` is that of `stall_tolerance`.
  void start(int lane, const Segment& segment, std::optional<double> value_scale) {
    const Mask mask = only_lane(lane);
    reset(lane, strategies_->at(segment.lambda), segment.sigma);
    used_ = select(mask, static_cast<double>(segment.used), used_);
    termination_.start(mask, segment, stall_tolerance(s_.settings, value_scale));
    sampling_.start(s_, lane, segment.stream);
    for (int j = 0; j < std::ssize(segment.mean); ++j) at(s_.mean[j], lane) = segment.mean[j];
    if (!segment.steps.empty()) {
      take_over_steps(s_, lane, segment.steps);
    } else if (segment.restarts == 0 && segment.sigma > 0) {
      for (int j = 0; j < std::ssize(s_.region.step); ++j) {
        at(s_.scale[j], lane) = s_.region.step[j] / segment.sigma;
      }
    }
    best_value_ = select(mask, kInfinity, best_value_);
    if (may_retreat_) retreat_.start(s_, mask, segment.start_value);
  }

  /// With rates of zero the lane stays as it is, and cannot drift into slow denormal numbers.
  void idle(int lane) { reset(lane, {{.damping = 1, .decomposition_gap = kInfinity}}, 1); }

  /// In the midst of the segments.
  void begin_rate_adaptation(double signal_to_noise) {
    s_.settings.rate_adaptation = signal_to_noise;
    rate_adaptation_.start(s_, all_lanes());
  }

  /// At least one lane must have a segment with budget left.
  HWY_INLINE void sample() {
    const Real left = budget_ - used_;
    s_.population.count = screens_ ? s_.rates.lambda : min(s_.rates.lambda, left);
    s_.population.rows = pending_end_ = largest(s_.population.count);
    s_.population.values.at_least(pending_end_);
    sampling_.sample(s_, left * (1 / budget_));
    if (screens_) {
      screening_.choose(s_.population, used_, left, doubts_bound_);
      pending_end_ = screening_.chosen().rows;
    }
    evaluated_ = 0;
    improved_ = no_lanes();
    if (s_.settings.sequential) {
      const Real earliest = select(s_.running(), s_.rates.sequential_cutoff, kLargestLambda);
      pending_end_ = std::min(pending_end_, -largest(-earliest));
    }
  }

  HWY_INLINE Pending pending() {
    Population& points = screens_ ? screening_.chosen() : s_.population;
    return {&points.x[evaluated_ * s_.d], &points.values[evaluated_], pending_end_ - evaluated_,
            points.count - evaluated_};
  }

  /// Accepts the pending values, and tells whether more points are pending.
  HWY_INLINE bool take_values() {
    pending().mark_invalid();
    return s_.settings.sequential && stop_or_go_on();
  }

  HWY_INLINE Endings adapt() {
    used_ += evaluated().count;
    if (keeps_best_) keep_best();
    if (screens_) screening_.fill_values(s_.population, s_.mean, s_.whitening(s_.z));
    selector_.select_parents(s_);  // (41)
    if (projects_) limit_delta(s_);
    update_p_sigma();                     // (43)
    Real growth = step_size_.growth(s_);  // (44)
    const bool adapts_rates = s_.settings.rate_adaptation > 0;
    if (adapts_rates) rate_adaptation_.remember(s_);
    update_shape();  // (45) to (47)
    if (adapts_rates) growth = rate_adaptation_.slow_down(s_, growth, log_d_);
    update_mean();  // (42)
    if (s_.settings.decoding > 0) decode_diagonal(s_, log_d_);
    s_.generation += 1;
    Mask undecided = update_sigma_or_retreat(growth);
    if (s_.region.precision == Precision::point) undecided = undecided | refine_scale();
    const Mask broken = keep_limits(growth);
    return {broken, termination_.converged(s_, used_, undecided)};
  }

  /// Of the lane's segment, up to the last `adapt`.
  [[nodiscard]] SegmentEnd end(int lane) const {
    SegmentEnd end{static_cast<std::int64_t>(at(used_, lane)), at(best(), lane),
                   at(best_value_, lane)};
    for (int j = 0; j < s_.d && end.best_value < kInfinity; ++j) {
      end.best_point.push_back(at(best_point_[j], lane));
    }
    if (s_.settings.local_last > 0 && !has_levels_) end.steps = hand_over_steps(s_, lane);
    return end;
  }
  /// Evaluations that the lane's run has spent, up to the last `adapt`.
  [[nodiscard]] HWY_INLINE Real used() const { return used_; }
  /// The points of this generation that went to the objective, in their order.
  [[nodiscard]] HWY_INLINE const Population& evaluated() const {
    return screens_ ? screening_.chosen() : s_.population;
  }
  [[nodiscard]] HWY_INLINE const Distribution<Dim>& distribution() const { return s_; }

 private:
  static constexpr double kSmallestSigma = 1e-16;
  static constexpr double kLargestSigma = 1e6;

  /// Of the last generation that was adapted to.
  [[nodiscard]] HWY_INLINE Real best() const { return s_.selection.best; }

  HWY_NOINLINE void keep_best() {
    const Population& points = evaluated();
    for (int i = 0; i < points.rows; ++i) {
      copy({&points.x[i * s_.d], s_.d}, best_point_, points.values[i] < best_value_);
      best_value_ = min(points.values[i], best_value_);
    }
  }

  HWY_INLINE void reset(int lane, const Strategy& strategy, double sigma) {
    const Mask mask = only_lane(lane);
    for (std::size_t i = 0; i < kEveryRate<Real>.size(); ++i) {
      Real& rate = s_.rates.*kEveryRate<Real>[i];
      rate = select(mask, strategy.rates.*kEveryRate<double>[i], rate);
    }
    s_.sigma = select(mask, sigma, s_.sigma);
    s_.generation = where(!mask, s_.generation);
    s_.shape.reset(mask);
    for (int j = 0; j < s_.d; ++j) {
      s_.scale[j] = select(mask, s_.region.coordinates[j].unit, s_.scale[j]);
    }
    fill(s_.p_c, 0, mask);
    s_.selection.best = select(mask, kInfinity, s_.selection.best);
    used_ = where(!mask, used_);
    doubts_bound_ = doubts_bound_ & !mask;
    selector_.start(lane, strategy.weights);
    step_size_.start(s_, mask);
    set_identity(ma_.m(s_), mask);
    if (has_levels_) fill(stretch_, 1, mask);
    if (screens_) screening_.start(lane, static_cast<int>(strategy.rates.lambda));
    if (s_.settings.rate_adaptation > 0) rate_adaptation_.start(s_, mask);
  }

  HWY_INLINE void update_p_sigma() {
    if (s_.settings.step_size != StepSize::csa && s_.settings.matrix != Matrix::ma) return;
    Vector<Dim> z = s_.delta;
    if (s_.settings.matrix == Matrix::ma) {
      ma_.apply_inverse(s_, z.as_row(), z.as_row());
    } else {
      s_.shape.apply_inverse_root(z);
    }
    step_size_.update_p_sigma(s_, z);
  }

  HWY_INLINE void update_shape() {
    if (s_.settings.matrix == Matrix::none) return;
    if (s_.settings.matrix == Matrix::ma) return ma_.update(s_);
    update_p_c(s_);
    const Real w_sum = s_.settings.active ? rescale_negative_weights(s_) : 1;
    if (s_.settings.decoding > 0) learn_diagonal(s_, w_sum, log_d_);
    update_c(s_, w_sum);
  }

  /// m ← m + σ·Δ  (42)
  HWY_INLINE void update_mean() {
    for (int j = 0; j < s_.d; ++j) {
      s_.mean[j] = s_.mean[j] + Term{stretches_mean_ ? s_.reach(j) : s_.sigma, s_.delta[j]};
    }
  }

  /// Tells where it has retreated.
  HWY_INLINE Mask update_sigma_or_retreat(Real growth) {
    const Real last_sigma = s_.sigma;
    s_.sigma *= select(s_.running(), growth, 1);
    if (!may_retreat_) return no_lanes();
    const Mask retreated = retreat_.follow(s_, selector_.best_point(s_.d), last_sigma);
    step_size_.start(s_, retreated);
    return retreated;
  }

  /// For steps far shorter than the box is wide. Tells where a bound is still in doubt.
  HWY_INLINE Mask refine_scale() {
    const Real tolerance = termination_.tolerance(best());
    const Mask all_true = equal(evaluated().count, s_.population.count);
    doubts_bound_ = projects_ ? probe_bounds(s_, tolerance, settled_, all_true) : no_lanes();
    termination_.renew_generation_limit(move_scale_into_a(s_, ma_.m(s_)), s_.generation);
    return doubts_bound_;
  }

  /// Decomposes C, and keeps integer steps and the mean within their limits. Tells where the
  /// distribution has broken down.
  HWY_INLINE Mask keep_limits(Real growth) {
    const Mask sound = s_.shape.decompose(s_.rates.decomposition_gap) &
                       (s_.sigma > kSmallestSigma) & (s_.sigma < kLargestSigma);
    if (has_levels_ && s_.settings.integers == Integers::margin) {
      keep_margin(s_, s_.running() & sound);
    } else if (has_levels_) {
      keep_least_steps(s_, s_.running() & sound, growth, stretch_);
    }
    if (projects_) limit_mean(s_);
    return stretches_mean_ ? (!sound) | has_overflowed(s_) : !sound;
  }

  /// Sequential selection (Brockhoff et al. 2010): past the cutoff, a generation ends as soon as
  /// one of its points has beaten the last generation's best.
  HWY_NOINLINE bool stop_or_go_on() {
    Population& population = s_.population;
    for (; evaluated_ < pending_end_; ++evaluated_) {
      improved_ = improved_ | (s_.values()[evaluated_] < best());
    }
    if (!s_.settings.pairwise || evaluated_ % 2 == 0) {
      const Mask stops =
          improved_ & (s_.generation > 0) & (s_.rates.sequential_cutoff <= evaluated_);
      population.count = select(stops, min(population.count, evaluated_), population.count);
      population.rows = largest(population.count);
    }
    pending_end_ = evaluated_ + 1;
    return evaluated_ < population.rows;
  }

  State<Dim> s_;
  bool has_levels_ = false;
  bool may_retreat_ = false;
  bool projects_ = false;
  bool screens_ = false;
  bool keeps_best_ = false;
  /// The margin's A only stretches the points. Where A holds units, a learnt diagonal or least
  /// steps, it stretches the mean's step too.
  bool stretches_mean_ = false;
  double budget_ = 0;
  std::optional<Strategies> strategies_;
  int evaluated_ = 0;
  int pending_end_ = 0;
  Mask improved_{};
  Mask doubts_bound_{};
  Real used_ = 0;
  Sampling<Dim> sampling_;
  Selector<Dim> selector_;
  StepSizeLearning<Dim> step_size_{s_.d};
  MatrixAdaptation<Dim> ma_;
  Termination<Dim> termination_;
  Retreat<Dim> retreat_{s_.d};
  Screening screening_;
  RateAdaptation<Dim> rate_adaptation_;
  Real best_value_ = kInfinity;  ///< Of the segment, if `keeps_best_`.
  Vector<Dim> best_point_{s_.d, 0};
  Vector<Dim> log_d_{s_.d, 0};    ///< Of `learn_diagonal`.
  Vector<Dim> stretch_{s_.d, 0};  ///< Of `keep_least_steps`.
  Vector<Dim> settled_{s_.d, 0};  ///< Of `probe_bounds`.
};

/// One lane's C as a full d × d matrix.
template <class Dim>
std::vector<double> full_covariance(const Distribution<Dim>& now, int lane) {
  const TriangleView c = now.shape.c();
  std::vector<double> full;
  for (int j = 0; j < c.rows; ++j) {
    for (int k = 0; k < c.rows; ++k) full.push_back(at(k <= j ? c[j][k] : c[k][j], lane));
  }
  return full;
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
