#pragma once

#include <algorithm>
#include <type_traits>

#include "cma/kernel/centering.hpp"
#include "cma/kernel/ranking.hpp"
#include "cma/kernel/state.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Ranks offspring and elites, and turns the best into weighted steps.
template <class Dim>
class Selector {
 public:
  HWY_INLINE void start(int lane, const std::vector<double>& weights) {
    const int count = static_cast<int>(weights.size());
    double* const column = lanes(weights_.at_least(count)) + lane;
    for (int rank = 0; rank < count; ++rank) column[rank * kLanes] = weights[rank];
    elite_count_ = where(!only_lane(lane), elite_count_);
  }

  HWY_INLINE void select_from(const Settings& settings, const Region& region,
                              Population& population, const Distribution<Dim>& distribution,
                              const Rates<Real>& rates, Selection<Dim>& selection) {
    const Dim d = distribution.d;
    const int offspring = population.rows;
    const int elite_rows = settings.elitist ? largest(elite_count_) : 0;
    const int rows = offspring + elite_rows;
    Real count = population.count;
    Real* values = population.values.at_least(rows);
    Real losers = 0;
    if (settings.pairwise) {
      values = split_pairs(values, offspring, rows);
      count = floor(fma(count, 0.5, 0.5));
      if (settings.active) losers = population.count - count;
    }
    if (settings.elitist) {
      for (int i = 0; i < elite_rows; ++i) {
        values[offspring + i] = select(elite_count_ > i, sorted_values_.data()[i], kPadding);
      }
      count += elite_count_;
    }

    const Real weighted = min(rates.weighted, count + losers);
    const int ranks = selection.rows = largest(weighted);
    ranking_.rank(values, rows, count, ranks);
    if (settings.pairwise && settings.active) {
      loser_ranking_.rank(losers_.data(), rows, losers, ranks);
      ranking_.append(loser_ranking_, count, losers);
    }
    // The first rows of what was sorted last time belong to the elites.
    const auto sort = [&](RealArray& of_offspring, auto width, RealArray& sorted) {
      Real* const pool = of_offspring.at_least(rows * width);
      std::copy_n(sorted.data(), elite_rows * width, pool + offspring * width);
      ranking_.gather(pool, width, ranks, sorted.at_least(ranks * width));
    };
    const bool projects = settings.bound_correction == BoundCorrection::project;
    sort(projects ? population.drawn : population.x, d, sorted_x_);
    if (settings.step_size == StepSize::prior_xnes) {
      sort(population.log_sigma, kOne, selection.log_sigma);
    }
    const bool withholds =
        withholds_negative_weights(settings) && (population.any_repaired || settings.elitist);
    if (withholds) sort(population.repaired, kOne, sorted_repaired_);
    if (settings.elitist) {
      elite_count_ = min(rates.mu, count);
      const int parents = settings.active ? largest(elite_count_) : ranks;
      ranking_.gather(values, kOne, parents, sorted_values_.at_least(parents));
    }
    selection.best = ranking_.best();
    selection.ties = ranking_.ties();
    if (settings.integers == Integers::centering) {
      centre_parents(distribution, region, min(rates.mu, count), sorted_x_.data());
    }
    weigh_steps(distribution, weighted, withholds ? sorted_repaired_.data() : nullptr, selection);
  }

  /// Keeps the elites' own step sizes in line with a σ whose logarithm has fallen by `change`.
  static void rescale_sigmas(const Settings& settings, Real change, Selection<Dim>& selection) {
    if (settings.step_size != StepSize::prior_xnes) return;
    for (int rank = 0; rank < selection.rows; ++rank) selection.log_sigma[rank] -= change;
  }

  /// The one with `Selection::best`.
  [[nodiscard]] HWY_INLINE const Real* best_point() const { return sorted_x_.data(); }

 private:
  static constexpr std::integral_constant<int, 1> kOne{};

  /// Pairwise selection (Auger, Brockhoff and Hansen 2011): the worse of each pair cannot become a
  /// parent. Gives the values with padding in place of those, which go to `losers_`.
  Real* split_pairs(const Real* values, int offspring, int rows) {
    Real* const winners = winners_.at_least(rows);
    Real* const losers = losers_.at_least(rows);
    winners[offspring - 1] = values[offspring - 1];
    for (int i = offspring - 1; i < rows; ++i) losers[i] = kPadding;
    for (int i = 0; i + 1 < offspring; i += 2) {
      const Mask second_wins = values[i + 1] < values[i];
      winners[i] = select(second_wins, kPadding, values[i]);
      winners[i + 1] = select(second_wins, values[i + 1], kPadding);
      losers[i] = select(second_wins, values[i], kPadding);
      losers[i + 1] = select(second_wins, kPadding, values[i + 1]);
    }
    return winners;
  }

  /// Ranks that are `repaired`, if that is given, get no negative weight.
  HWY_INLINE void weigh_steps(const Distribution<Dim>& distribution, Real weighted,
                              const Real* repaired, Selection<Dim>& selection) {
    const Dim d = distribution.d;
    const int ranks = selection.rows;
    Vector<Dim> mean;
    Vector<Dim> inverse_reach;
    Vector<Dim> step;
    for (int j = 0; j < d; ++j) {
      mean[j] = distribution.mean[j];
      inverse_reach[j] = 1 / (distribution.sigma * distribution.scale[j]);
      step[j] = 0;
    }
    const Real* x = sorted_x_.data();
    const Real* const by_rank = weights_.data();
    Real* const weights = selection.weights.at_least(ranks);
    Real* y = selection.y.at_least(ranks * d);
    for (int rank = 0; rank < ranks; ++rank, weighted -= 1, x += d, y += d) {
      const Mask real = weighted > 0;
      const Real weight = where(real, by_rank[rank]);
      const Real parent_weight = max(weight, 0);
      weights[rank] =
          repaired == nullptr ? weight : select(repaired[rank] > 0, parent_weight, weight);
      for (int j = 0; j < d; ++j) {
        const Real yj = y[j] = where(real, (x[j] - mean[j]) * inverse_reach[j]);
        step[j] = fma(parent_weight, yj, step[j]);
      }
    }
    for (int j = 0; j < d; ++j) selection.step[j] = step[j];
  }

  Real elite_count_ = 0;
  Ranking ranking_;
  Ranking loser_ranking_;
  RealArray weights_;
  RealArray winners_;
  RealArray losers_;
  RealArray sorted_x_;
  RealArray sorted_repaired_;
  RealArray sorted_values_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
