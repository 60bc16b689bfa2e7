#pragma once

#include "cma/kernel/state.hpp"
#include "cma/restarts.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The rules by which a segment has converged or got stuck.
template <class Dim>
class Termination {
 public:
  HWY_INLINE void start(Mask mask, const Segment& segment, StallTolerance tolerance) {
    anchor_ = select(mask, kInfinity, anchor_);
    stalled_ = where(!mask, stalled_);
    flat_ = where(!mask, flat_);
    absolute_tolerance_ = select(mask, tolerance.absolute, absolute_tolerance_);
    relative_tolerance_ = select(mask, tolerance.relative, relative_tolerance_);
    last_evaluation_ = select(mask, segment.last_evaluation, last_evaluation_);
    to_beat_ = select(mask, segment.to_beat, to_beat_);
    lowest_ = select(mask, kInfinity, lowest_);
    spread_ = where(!mask, spread_);
    period_best_ = select(mask, kInfinity, period_best_);
    last_period_best_ = select(mask, kInfinity, last_period_best_);
    period_start_ = where(!mask, period_start_);
    limit_start_ = where(!mask, limit_start_);
  }

  /// For a search that has shrunk by orders of magnitude, and may have many more to go.
  HWY_INLINE void renew_generation_limit(Mask mask, Real generation) {
    limit_start_ = select(mask, generation, limit_start_);
  }

  /// The change of the best value that counts as none.
  [[nodiscard]] HWY_INLINE Real tolerance(Real best) const {
    return fma(relative_tolerance_, abs(best), absolute_tolerance_);
  }

  /// In lanes that are `undecided`, the steps are too long for equal values to mean convergence.
  HWY_INLINE Mask converged(const State<Dim>& s, Real used, Mask undecided) {
    const Rates<Real>& rates = s.rates;
    const Real best = s.selection.best;
    const Mask stayed = abs(best - anchor_) <= tolerance(best);
    anchor_ = select(stayed, anchor_, best);
    stalled_ = where(stayed, stalled_) + where(!undecided, 1);
    flat_ = where((s.selection.ties > rates.flat_rank) & !undecided, flat_ + 1);

    Mask ended = (s.generation - limit_start_ > rates.generation_limit) |
                 (used >= last_evaluation_) | (stalled_ >= rates.stall_generations) |
                 (flat_ >= rates.flat_generations);
    if (s.settings.stagnation > 0) ended = ended | stagnates(rates, s.generation, best);
    if (s.settings.give_up > 0) ended = ended | lags_hopelessly(s);
    const bool in_box = s.region.precision == Precision::box;
    return ended | (in_box ? steps_vanish_in_box(s) : steps_vanish_at_point(s));
  }

 private:
  static constexpr double kLeastPeriod = 0.2;  ///< As a share of the generations so far.
  static constexpr double kTolX = 1e-12;       ///< As a share of the first σ.

  /// Whether a period has ended whose best value is no better than that of the one before. Unlike
  /// the stall rule, this sees through values that keep changing, as noisy or rugged ones do.
  HWY_INLINE Mask stagnates(const Rates<Real>& rates, Real generation, Real best) {
    period_best_ = min(best, period_best_);
    const Real period = max(rates.stagnation_period, kLeastPeriod * generation);
    const Mask over = generation - period_start_ >= period;
    const Mask no_better = over & (period_best_ >= last_period_best_);
    last_period_best_ = select(over, period_best_, last_period_best_);
    period_best_ = select(over, kInfinity, period_best_);
    period_start_ = select(over, generation, period_start_);
    return no_better;
  }

  /// Whether the values are settling far above the best that the run has had.
  HWY_NOINLINE Mask lags_hopelessly(const State<Dim>& s) {
    constexpr double kMemory = 0.8;
    constexpr double kFirstGenerations = 5;
    const Real best = s.selection.best;
    Real sum = 0;
    for (int i = 0; i < s.population.rows; ++i) {
      sum += where((s.population.count > i) & is_finite(s.values()[i]), s.values()[i] - best);
    }
    lowest_ = min(best, lowest_);
    spread_ = max(sum / s.population.count, kMemory * spread_);
    return (s.generation > kFirstGenerations) & (spread_ > 0) &
           (s.settings.give_up * spread_ < lowest_ - to_beat_);
  }

  static HWY_INLINE Mask steps_vanish_in_box(const State<Dim>& s) {
    Real widest = 0;
    for (int j = 0; j < s.d; ++j) widest = max(widest, max(s.variance(j), s.p_c[j] * s.p_c[j]));
    const double shortest_step = kTolX * 2 * kBound * s.settings.sigma0;
    return s.sigma * s.sigma * widest < shortest_step * shortest_step;
  }

  /// Whether there are continuous coordinates, and the steps of all are lost in rounding. Discrete
  /// ones never stop moving, and are left to the other rules.
  static HWY_NOINLINE Mask steps_vanish_at_point(const State<Dim>& s) {
    Mask vanish = all_lanes();
    for (int j = 0; j < s.d; ++j) {
      if (s.region.coordinates[j].levels > 0) return no_lanes();
      const Real resolution = max(hwy::Epsilon<double>() * abs(s.mean[j]), kSmallestStep);
      vanish = vanish & (s.deviation(j) < resolution);
    }
    return vanish;
  }

  Real anchor_ = 0;
  Real stalled_ = 0;  ///< Generations with a best value near the anchor, its own included.
  Real flat_ = 0;     ///< Generations running in which the best values were equal.
  Real absolute_tolerance_ = 0;
  Real relative_tolerance_ = 0;
  Real last_evaluation_ = 0;
  Real to_beat_ = 0;
  Real lowest_ = 0;
  Real spread_ = 0;  ///< Of the values of recent generations.
  Real period_best_ = 0;
  Real last_period_best_ = 0;
  Real period_start_ = 0;
  Real limit_start_ = 0;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
