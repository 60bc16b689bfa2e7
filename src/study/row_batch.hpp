#pragma once

#include <functional>
#include <span>
#include <vector>

#include "study/log.hpp"
#include "study/scoring_queue.hpp"

namespace cmatune {

/// Candidates that are scored together: a generation, a validation or a confirmation.
struct RowBatch {
  RepetitionId id;
  Slot first;
  Stream stream;  ///< The parent of the candidates' streams.
  bool with_traces = false;
  std::vector<Row> rows;
  std::vector<int> problems;  ///< Each row's, by `scored_index`.
  std::size_t missing = 0;    ///< The rows that have no score yet.
};

/// Hears of newly scored rows once they are logged, and may replace the batch when none is missing.
using RowsScored = std::function<void(std::span<const Row>, double seconds)>;

/// Takes the scores that are saved, and orders the others. Throws InputError if a saved row of
/// tuning holds another candidate.
void order_rows(RowBatch& batch, Saved& saved, Log& log, ScoringQueue& queue, double turn,
                const RowsScored& scored);

}  // namespace cmatune
