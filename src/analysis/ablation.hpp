// Ablation analysis (Fawcett and Hoos 2016): which of the changes from the default settings to the
// tuned ones bring the gain.
#pragma once

#include <functional>
#include <vector>

#include "analysis/rerun.hpp"
#include "base/statistics.hpp"
#include "space/schema.hpp"

namespace cmatune {

struct AblationStep {
  const Parameter* parameter = nullptr;
  Value value;     ///< The tuned one.
  Interval score;  ///< With this change and all before it.
  Interval gain;   ///< Over the step before.
  Interval loss;   ///< Of the tuned settings, if this change alone is undone.
};

struct Ablation {
  Interval default_score;
  Interval gain;  ///< Of all steps together.
  /// One per parameter that differs. Each is the best of the changes that were left.
  std::vector<AblationStep> steps;
  std::int64_t runs = 0;  ///< Behind each figure.
};

/// Each figure is the mean of this many scores, unless the user wants another number.
constexpr int kAblationScores = 20;

/// The score of each request.
using ScoreSource = std::function<std::vector<double>(std::vector<Request>)>;

/// The order is chosen on some children of `stream`, and measured on others, so that no score gains
/// from having been the luckiest. `scores` is 2 or more, of `runs` runs each.
Ablation ablate(const Space& space, const Configuration& tuned, Stream stream, int scores, int runs,
                const ScoreSource& source);

/// Of a repetition that has an answer, on streams that its tuning and validation never used.
Ablation ablate(const StoredStudy& study, const Summary& summary, int scores, Pool& pool);

/// The most inner runs that takes.
std::int64_t ablation_runs(const Experiment& experiment, const Summary& summary, int scores);

}  // namespace cmatune
