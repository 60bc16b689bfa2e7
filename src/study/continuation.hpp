// Going on from the evaluations that earlier jobs of `minimize` have recorded.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cma/minimizer.hpp"
#include "parallel/pool.hpp"
#include "study/evaluation_table.hpp"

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

struct RecordCheck {
  bool finished = true;
  /// As in `ModelChange`; empty if the objective gives the values that it gave.
  std::optional<std::string> change = {};
};

/// Evaluates the first and the best recorded point again, on workers from `make_evaluation_worker`;
/// more often if their values differ. `may_go_on` is called many times a second.
RecordCheck check_record(const EvaluationTable& recorded, const Box& box, double sign, Pool& pool,
                         const Bytes& setup, const std::function<bool()>& may_go_on);

}  // namespace cmatune
