#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "cma/kernel/bound_probes.hpp"
#include "cma/kernel/covariance.hpp"
#include "cma/kernel/margin.hpp"
#include "cma/kernel/retreat.hpp"
#include "cma/kernel/sampling.hpp"
#include "cma/kernel/selection.hpp"
#include "cma/kernel/state.hpp"
#include "cma/kernel/step_size.hpp"
#include "cma/kernel/termination.hpp"
#include "cma/restarts.hpp"
#include "cma/strategy.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Rows of the population that await their values.
struct Pending {
  const Real* x;
  Real* values;
  int rows;
  Real needed;  ///< How many of them are real in each lane.
};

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
  explicit Cma(Dim d) : distribution_(d), step_size_(d) {}

  /// Leaves every lane idle.
  void configure(const Settings& effective, const Region& region, std::int64_t budget) {
    settings_ = effective;
    region_ = region;
    has_levels_ = region.discrete_count() > 0;
    may_retreat_ = effective.retreat || !region.start.empty();
    budget_ = static_cast<double>(budget);
    strategies_.emplace(effective, region);
    distribution_.shape.configure(effective);
    for (int lane = 0; lane < kLanes; ++lane) idle(lane);
  }

  /// `value_scale` multiplies the stall tolerance. Without it, a hundredth of the best value does.
  void start(int lane, const Segment& segment, std::optional<double> value_scale) {
    const Mask mask = only_lane(lane);
    const double tolerance = settings_.stall_tolerance;
    reset(lane, strategies_->at(segment.lambda), segment.sigma);
    used_ = select(mask, static_cast<double>(segment.used), used_);
    termination_.start(mask, tolerance * value_scale.value_or(0), value_scale ? 0 : tolerance / 100,
                       segment.last_evaluation);
    sampling_.start(settings_, region_, lane, segment.stream, distribution_);
    if (segment.restarts == 0) begin_as_told(lane, segment.sigma);
    if (may_retreat_) {
      // Whoever gives a step has said how far to look.
      const bool holds = settings_.retreat && region_.step.empty();
      retreat_.start(mask, distribution_, segment.start_value, holds);
    }
  }

  /// With rates of zero the lane stays as it is, and cannot drift into slow denormal numbers.
  void idle(int lane) {
    Strategy nothing{};
    nothing.rates.damping = 1;
    nothing.rates.decomposition_gap = kInfinity;
    reset(lane, nothing, 1);
  }

  /// At least one lane must have a segment with budget left.
  HWY_INLINE void sample() {
    const Real left = budget_ - used_;
    population_.count = min(rates_.lambda, left);
    population_.rows = largest(population_.count);
    population_.values.at_least(population_.rows);
    sampling_.sample(settings_, region_, distribution_, rates_.lambda, left * (1 / budget_),
                     selection_.step, population_);
    evaluated_ = 0;
    improved_ = no_lanes();
    pending_end_ = population_.rows;
    if (settings_.sequential) {
      const Real earliest = select(rates_.lambda > 0, rates_.sequential_cutoff, kLargestLambda);
      pending_end_ = std::min(pending_end_, -largest(-earliest));
    }
  }

  HWY_INLINE Pending pending() {
    return {population_.x.data() + evaluated_ * distribution_.d,
            population_.values.data() + evaluated_, pending_end_ - evaluated_,
            population_.count - evaluated_};
  }

  /// Accepts the pending values, and tells whether more points are pending.
  HWY_INLINE bool take_values() {
    Real* const values = population_.values.data();
    Real needed = population_.count - evaluated_;
    for (int i = evaluated_, end = pending_end_; i < end; ++i, needed -= 1) {
      values[i] = select(needed > 0, select(is_finite(values[i]), values[i], kInfinity), kPadding);
    }
    return settings_.sequential && stop_or_go_on();
  }

  HWY_INLINE Endings adapt() {
    const Real last_best = selection_.best;
    used_ += population_.count;
    selector_.select_from(settings_, region_, population_, distribution_, rates_, selection_);
    const bool projects = settings_.bound_correction == BoundCorrection::project;
    if (projects) cut_step();

    const bool adapts_transform = settings_.matrix == Matrix::ma;
    if (settings_.step_size == StepSize::csa || adapts_transform) {
      Vector<Dim> whitened;
      covariance_.whitened_step(settings_, distribution_, selection_, whitened);
      step_size_.follow_path(rates_, whitened);
    }
    PathGate gate{};
    const Real growth = step_size_.adapt(settings_, rates_, distribution_, population_, selection_,
                                         last_best, gate);
    if (adapts_transform) {
      covariance_.update_transform(rates_, step_size_.path(), selection_, distribution_);
    } else if (settings_.matrix != Matrix::none) {
      covariance_.update_covariance(settings_, rates_, gate, selection_, distribution_);
    }
    move_mean();
    const Mask running = rates_.lambda > 0;
    if (settings_.decoding > 0) covariance_.decode_diagonal(running, selection_, distribution_);
    const Real last_sigma = distribution_.sigma;
    distribution_.sigma *= select(running, growth, 1);
    distribution_.generation += 1;
    Mask undecided = may_retreat_ ? retreat(running, last_sigma) : no_lanes();
    if (projects && region_.precision == Precision::point) {
      undecided =
          undecided | bound_probes_.observe(region_, population_, selection_.best, last_best,
                                            termination_.tolerance(selection_.best), distribution_);
    }
    if (region_.precision == Precision::point) move_scale_into_a(running);

    const Real sigma = distribution_.sigma;
    const Mask sound = distribution_.shape.decompose(rates_.decomposition_gap);
    Mask broken = !(sound & (sigma > 1e-16) & (sigma < 1e6));
    if (has_levels_ && settings_.integers == Integers::margin) {
      keep_margin(distribution_, region_, rates_.alpha, running & !broken);
    } else if (has_levels_) {
      least_steps_.keep(distribution_, region_, rates_.least_step, growth, running & !broken);
    }
    if (projects) limit_mean();
    if (stretches_mean()) broken = broken | has_overflowed();
    return {broken, termination_.converged(settings_, region_, rates_, distribution_, selection_,
                                           covariance_.path(), used_, undecided)};
  }

  /// Of the last generation that was adapted to.
  [[nodiscard]] HWY_INLINE Real best() const { return selection_.best; }
  /// Evaluations that the lane's run has spent, up to the last `adapt`.
  [[nodiscard]] HWY_INLINE Real used() const { return used_; }
  [[nodiscard]] HWY_INLINE const Population& population() const { return population_; }
  HWY_INLINE Distribution<Dim>& distribution() { return distribution_; }
  [[nodiscard]] HWY_INLINE const Distribution<Dim>& distribution() const { return distribution_; }

 private:
  HWY_INLINE void reset(int lane, const Strategy& strategy, double sigma) {
    const Mask mask = only_lane(lane);
    constexpr int kRates = sizeof(Rates<double>) / sizeof(double);
    const auto rates = std::bit_cast<std::array<double, kRates>>(strategy.rates);
    Real* const lane_rates = reinterpret_cast<Real*>(&rates_);
    for (int i = 0; i < kRates; ++i) lane_rates[i] = select(mask, rates[i], lane_rates[i]);
    distribution_.sigma = select(mask, sigma, distribution_.sigma);
    distribution_.generation = where(!mask, distribution_.generation);
    distribution_.shape.reset(mask);
    for (int j = 0; j < distribution_.d; ++j) {
      distribution_.scale[j] = select(mask, region_.coordinates[j].unit, distribution_.scale[j]);
    }
    selection_.best = select(mask, kInfinity, selection_.best);
    used_ = where(!mask, used_);
    selector_.start(lane, strategy.weights);
    covariance_.start(settings_, mask, distribution_.d);
    step_size_.start(mask);
    if (has_levels_) least_steps_.start(mask, distribution_.d);
  }

  /// The margin's A only stretches the points. Where A holds units, a learnt diagonal or least
  /// steps, it stretches the mean's step too.
  [[nodiscard]] HWY_INLINE bool stretches_mean() const {
    return region_.precision == Precision::point || settings_.decoding > 0 ||
           settings_.integers == Integers::centering;
  }

  /// The limits on σ do not hold such an A in check.
  [[nodiscard]] HWY_NOINLINE Mask has_overflowed() const {
    Mask sound = all_lanes();
    for (int j = 0; j < distribution_.d; ++j) {
      const Real reach = distribution_.sigma * distribution_.scale[j];
      sound = sound & (reach > 1e-307) & is_finite(distribution_.mean[j] + 1e3 * reach);
    }
    return !sound;
  }

  /// m ← m + σΔ
  HWY_INLINE void move_mean() {
    const bool stretched = stretches_mean();
    for (int j = 0; j < distribution_.d; ++j) {
      const Real length = distribution_.sigma * (stretched ? distribution_.scale[j] : 1);
      distribution_.mean[j] = fma(length, selection_.step[j], distribution_.mean[j]);
    }
  }

  HWY_NOINLINE void cut_step() {
    MeanLimits(distribution_, region_.coordinates.data()).cut(distribution_, selection_.step);
  }

  HWY_NOINLINE void limit_mean() {
    MeanLimits(distribution_, region_.coordinates.data()).enforce(distribution_);
  }

  void begin_as_told(int lane, double sigma) {
    for (std::size_t j = 0; j < region_.start.size(); ++j) {
      at(distribution_.mean[j], lane) = region_.start[j];
    }
    for (std::size_t j = 0; j < region_.step.size() && sigma > 0; ++j) {
      at(distribution_.scale[j], lane) = region_.step[j] / sigma;
    }
  }

  HWY_NOINLINE Mask retreat(Mask running, Real last_sigma) {
    const Dim d = distribution_.d;
    const Mask retreating = running & retreat_.observe(selection_.best, selector_.best_point(), d);
    retreat_.apply(retreating, last_sigma, distribution_);
    covariance_.forget_path(retreating, d);
    step_size_.start(retreating);
    return retreating;
  }

  /// The limits on σ and on C's condition number are meant for a box that fits the problem. Where
  /// it is far too wide, or lopsided, σ and C's diagonal are moved into A before they reach them.
  /// The distribution stays the same.
  HWY_NOINLINE void move_scale_into_a(Mask running) {
    const Dim d = distribution_.d;
    const Real* const c = distribution_.shape.covariance();
    const auto is_extreme = [](Real size) { return (size < 1e-4) | (size > 1e4); };
    Mask due = is_extreme(distribution_.sigma);
    for (int j = 0; j < d; ++j) due = due | is_extreme(c[diagonal_at(j)]);
    due = due & running & (distribution_.sigma > 0);
    if (!any(due)) return;
    Vector<Dim> factors;
    for (int j = 0; j < d; ++j) {
      distribution_.scale[j] = select(due, distribution_.deviation(j), distribution_.scale[j]);
      factors[j] = select(due, 1 / sqrt(c[diagonal_at(j)]), 1);
      selection_.step[j] *= factors[j];
    }
    selector_.rescale_sigmas(settings_, where(due, log(distribution_.sigma)), selection_);
    distribution_.sigma = select(due, 1, distribution_.sigma);
    distribution_.shape.rescale(due, factors);
    covariance_.rescale(settings_, factors, d);
    termination_.renew_generation_limit(due, distribution_.generation);
  }

  /// Sequential selection (Brockhoff et al. 2010): past the cutoff, a generation ends as soon as
  /// one of its points has beaten the last generation's best.
  HWY_NOINLINE bool stop_or_go_on() {
    for (; evaluated_ < pending_end_; ++evaluated_) {
      improved_ = improved_ | (population_.values.data()[evaluated_] < selection_.best);
    }
    if (!settings_.pairwise || evaluated_ % 2 == 0) {
      const Mask stops =
          improved_ & (distribution_.generation > 0) & (rates_.sequential_cutoff <= evaluated_);
      population_.count = select(stops, min(population_.count, evaluated_), population_.count);
      population_.rows = largest(population_.count);
    }
    pending_end_ = evaluated_ + 1;
    return evaluated_ < population_.rows;
  }

  Settings settings_;
  Region region_;
  bool has_levels_ = false;
  bool may_retreat_ = false;
  double budget_ = 0;
  std::optional<Strategies> strategies_;
  int evaluated_ = 0;
  int pending_end_ = 0;
  Mask improved_{};
  Real used_ = 0;
  Rates<Real> rates_{};
  Distribution<Dim> distribution_;
  Population population_;
  Selection<Dim> selection_;
  Sampling<Dim> sampling_;
  Selector<Dim> selector_;
  CovarianceLearning<Dim> covariance_;
  StepSizeLearning<Dim> step_size_;
  LeastSteps<Dim> least_steps_;
  Retreat<Dim> retreat_;
  BoundProbes<Dim> bound_probes_;
  Termination termination_;
};

/// One lane's C as a full d × d matrix.
template <class Dim>
std::vector<double> full_covariance(const Distribution<Dim>& distribution, int lane) {
  const int d = distribution.d;
  std::vector<double> full(d * d);
  for (int j = 0; j < d; ++j) {
    for (int k = 0; k <= j; ++k) {
      full[j * d + k] = full[k * d + j] =
          at(distribution.shape.covariance()[row_start(j) + k], lane);
    }
  }
  return full;
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
