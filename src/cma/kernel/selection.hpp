#pragma once

#include "cma/kernel/integers.hpp"
#include "cma/kernel/ranking.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Ranks offspring and elites, and turns the best into weighted steps.
template <class Dim>
class Selector {
 public:
  HWY_INLINE void start(int lane, const std::vector<double>& weights) {
    const VectorRef w = weights_.vector(static_cast<int>(weights.size()));
    for (int i = 0; i < w.size; ++i) at(w[i], lane) = weights[i];
    elite_count_ = where(!only_lane(lane), elite_count_);
  }

  HWY_INLINE void select_parents(State<Dim>& s) {
    const Settings& settings = s.settings;
    Population& population = s.population;
    const int offspring = population.rows;
    const int rows = offspring + (settings.elitist ? largest(elite_count_) : 0);
    const bool withholds = withholds_negative_weights(settings);
    const VectorRef repaired = population.repaired.vector(withholds ? rows : 0);
    VectorRef values = population.values.vector(rows);
    Real count = population.count;
    Real losers = 0;
    if (settings.pairwise) {
      split_pairs(s.values(), rows);
      values = winners_.vector(rows);
      count = floor(fma(count, 0.5, 0.5));
      if (settings.active) losers = population.count - count;
    }
    for (int i = 0; i < rows - offspring; ++i) {
      values[offspring + i] = select(elite_count_ > i, ranked_values_[i], kPadding);
      if (withholds) repaired[offspring + i] = where(ranking_.is_marked(i), 1);
    }
    if (settings.elitist) count += elite_count_;

    const Real weighted = min(s.rates.weighted, count + losers);
    const int ranks = s.selection.rows = largest(weighted);
    ranking_.rank(values, repaired, count, ranks);
    if (settings.pairwise && settings.active) {
      loser_ranking_.rank(losers_.vector(rows), repaired, losers, ranks);
      ranking_.append(loser_ranking_, count, losers);
    }
    const bool projects = settings.bound_correction == BoundCorrection::project;
    Buffer& points = projects ? population.drawn : population.x;
    const MatrixRef x = sort(s, points.matrix(rows, s.d), ranked_x_);
    if (settings.step_size == StepSize::prior_xnes) {
      sort(s, population.log_sigma.matrix(rows, 1), s.selection.log_sigma);
    }
    if (settings.elitist) {
      elite_count_ = min(s.rates.mu, count);
      const int parents = settings.active ? largest(elite_count_) : ranks;
      ranking_.gather<Dim>({values.data, rows, 1}, ranked_values_.matrix(parents, 1));
    }
    s.selection.last_best = s.selection.best;
    s.selection.best = ranking_.best();
    s.selection.ties = ranking_.ties();
    if (settings.integers == Integers::centering) centre_parents(s, min(s.rates.mu, count), x);
    weigh_steps(s, x, weighted);
  }

  /// The one with `Selection::best`.
  [[nodiscard]] HWY_INLINE VectorView best_point(Dim d) const { return {ranked_x_.data(), d}; }

 private:
  /// The pool's rows behind the offspring are for the elites, which led `ranked` last time.
  HWY_INLINE MatrixRef sort(const State<Dim>& s, MatrixRef pool, Buffer& ranked) const {
    const VectorRef elites = pool.from(s.population.rows).entries();
    copy({ranked.data(), elites.size}, elites);
    const MatrixRef sorted = ranked.matrix(s.selection.rows, pool.columns);
    ranking_.gather<Dim>(pool, sorted);
    return sorted;
  }

  /// Pairwise selection (Auger, Brockhoff and Hansen 2011): the worse of each pair cannot become a
  /// parent. `winners_` and `losers_` get the values, each with padding in place of the other's.
  void split_pairs(VectorView values, int rows) {
    const VectorRef winners = winners_.vector(rows);
    const VectorRef losers = losers_.vector(rows);
    winners[values.size - 1] = values[values.size - 1];
    fill(losers.from(values.size - 1), kPadding, all_lanes());
    for (int i = 0; i + 1 < values.size; i += 2) {
      const Mask second_wins = values[i + 1] < values[i];
      winners[i] = select(second_wins, kPadding, values[i]);
      winners[i + 1] = select(second_wins, values[i + 1], kPadding);
      losers[i] = select(second_wins, values[i], kPadding);
      losers[i + 1] = select(second_wins, kPadding, values[i + 1]);
    }
  }

  /// yᵢ = (xᵢ − m)/(σA) and Δ = Σ wᵢyᵢ (41). Repaired points get no negative weight.
  HWY_INLINE void weigh_steps(State<Dim>& s, MatrixView x, Real weighted) {
    const Vector<Dim> mean = s.mean;
    Vector<Dim> inverse_reach(s.d);
    for (int j = 0; j < x.columns; ++j) inverse_reach[j] = 1 / s.reach(j);
    Vector<Dim> delta(s.d, 0);
    const VectorView by_rank{weights_.data(), x.rows};
    const VectorRef w = s.selection.w.vector(x.rows);
    const MatrixRef y = s.selection.y.matrix(x.rows, x.columns);
    for (int i = 0; i < x.rows; ++i, weighted -= 1) {
      const Mask real = weighted > 0;
      const Real weight = where(real, by_rank[i]);
      const Real positive = max(weight, 0);
      w[i] = select(ranking_.is_marked(i), positive, weight);
      for (int j = 0; j < x.columns; ++j) {
        const Real y_ij = y[i][j] = where(real, (x[i][j] - mean[j]) * inverse_reach[j]);
        delta[j] = fma(positive, y_ij, delta[j]);
      }
    }
    copy(delta, s.delta);
  }

  Real elite_count_ = 0;
  Ranking ranking_;
  Ranking loser_ranking_;
  Buffer weights_;
  Buffer winners_;
  Buffer losers_;
  Buffer ranked_x_;
  Buffer ranked_values_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
