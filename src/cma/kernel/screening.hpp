#pragma once

#include "cma/kernel/quadratic_model.hpp"
#include "cma/kernel/state.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The surrogate. Of each generation, only the points that a model likes best are evaluated, and
/// the model, fitted again, ranks them all. The worse its predictions have been, the more points
/// are evaluated, up to all of them: then it has no say.
class Screening {
 public:
  void configure(const Settings& settings, const Region& region);
  void start(int lane, int lambda);

  /// Puts the model's optimum into the population, and chooses the points to evaluate: all of
  /// them in the lanes `in_full`.
  void choose(Population& population, Real used, Real budget_left, Mask in_full);
  /// Those points, by falling promise, and room for their values.
  [[nodiscard]] HWY_INLINE Population& chosen() { return chosen_; }
  [[nodiscard]] HWY_INLINE const Population& chosen() const { return chosen_; }
  /// Once those are in, gives every point of the population a value. `w` is the `whitening` of the
  /// distribution that it was drawn from.
  void fill_values(Population& population, VectorView mean, MatrixView w);

 private:
  void inject_optimum(Population& population);
  [[nodiscard]] Real share_to_evaluate() const;
  /// For each point of the population, what the model predicts, or else what it last did.
  VectorView predict(Population& population);
  void judge_predictions(Real size);
  /// With its discrete coordinates on their levels.
  VectorView as_evaluated(VectorView x);

  Settings settings_;
  Region region_;
  Dimension<0> d_{};
  QuadraticModel model_;
  Mask wanted_{};
  Mask fitted_{};
  Real log_tolerance_ = 0;
  Real error_ = 0;  ///< The logarithm of recent errors, over the range of the predictions.
  Population chosen_;
  Buffer predictions_;
  Buffer notes_;   ///< For each point, its prediction and its row in the population.
  Buffer ranked_;  ///< Those, by rising prediction.
  Buffer rounded_;
  Ranking ranking_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
