// How much each tuned parameter matters over the whole space, from stored candidates alone.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/stored_study.hpp"

namespace cmatune {

/// Shares of the variance of the score over uniformly drawn settings (Sobol' indices).
struct ParameterShare {
  const Parameter* parameter = nullptr;
  double alone = 0;  ///< Of its main effect.
  double total = 0;  ///< With all its interactions.
};

struct Importance {
  /// By falling total.
  std::vector<ParameterShare> shares;
  std::int64_t candidates = 0;  ///< That the model was fitted to.
  /// The model's R² on further candidates.
  double fit = 0;
};

/// From a random forest. Empty if there are too few rows in the space, or their scores are all
/// equal. Rows with far fewer than `usual_runs` are too noisy to judge the model by.
std::optional<Importance> importance_of(const Space& space, std::span<const Row> rows,
                                        double usual_runs = 0);

constexpr std::int64_t kMostModelRows = 15'000;

/// From the first repetitions of each tuner, as many as give about `most_rows`. Candidates weigh by
/// their runs.
std::optional<Importance> importance_of(StoredStudy& study, Summaries summaries,
                                        std::int64_t most_rows = kMostModelRows);

}  // namespace cmatune
