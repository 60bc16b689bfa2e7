// Going on from the evaluations that earlier jobs of `minimize` have recorded.
#pragma once

#include "cma/minimizer.hpp"
#include "minimize/evaluation_table.hpp"
#include "study/model_check.hpp"

namespace cmatune {

/// With this, the search can be restored by telling it the recorded values.
struct SearchOrigin {
  /// Evaluations that came before it, and whose best point it began at.
  std::int64_t spent = 0;
  std::int64_t noise_checks_from = 0;
};

/// The search of that origin, in place of the one that `spec` would begin. Recorded values times
/// `sign` are what it minimises.
MinimizerSpec continued(MinimizerSpec spec, const SearchOrigin& origin,
                        const EvaluationTable& recorded, double sign);

/// The first and the best recorded point, by which to notice an edited objective.
std::vector<Witness> witnesses_in(const EvaluationTable& recorded, const Box& box, double sign);

}  // namespace cmatune
