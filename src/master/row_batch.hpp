#pragma once

#include "base/routine.hpp"
#include "master/scoring_queue.hpp"
#include "study/log.hpp"
#include "study/validation.hpp"

namespace cmatune {

/// Candidates that are scored together: a generation, a validation or a confirmation.
struct RowBatch {
  RepetitionId id;
  Slot first;
  Stream stream;  ///< The parent of the candidates' streams.
  bool with_traces = false;
  std::vector<Row> rows = {};
  std::vector<int> problems = {};  ///< Each row's `case_set_index`.
  double turn = 0;                 ///< In the queue.
  double seconds = 0;              ///< That workers have spent on it.

  void add(std::span<const Trial> trials, int problem);
};

/// Gives every row its score: takes those that are saved, scatters the others to the workers, and
/// logs them as they are gathered. `runs_made` counts the runs of a batch that is not whole yet.
/// Throws InputError if a saved row of tuning holds another candidate.
Routine score_rows(RowBatch& batch, Saved& saved, Log& log, ScoringQueue& queue,
                   std::int64_t& runs_made);

}  // namespace cmatune
