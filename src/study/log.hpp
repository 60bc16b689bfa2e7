#pragma once

#include <map>
#include <span>

#include "study/records.hpp"

namespace cmatune {

struct SavedPiece {
  Candidate candidate;
  Piece piece;
};
void fields(auto& wire, SavedPiece& saved) { wire(saved.candidate, saved.piece); }

/// What earlier jobs did for a repetition. The last generation and the validation may have gaps.
struct Saved {
  std::map<Slot, Row> rows;
  std::multimap<Slot, SavedPiece> pieces;
};

/// Where a study puts its results as they arrive. This one keeps nothing, which suits a caller
/// who only wants the summaries.
class Log {
 public:
  virtual ~Log() = default;

  virtual Saved saved(const RepetitionId& /*id*/) { return {}; }

  /// Consecutive rows, with one trace each or none.
  virtual void add_rows(const RepetitionId& /*id*/, Slot /*first*/, std::span<const Row> /*rows*/,
                        std::span<const Trace> /*traces*/) {}

  virtual void add_piece(const RepetitionId& /*id*/, Slot /*slot*/, const SavedPiece& /*piece*/) {}

  /// Follows the rows that it counts. The distribution is that of the last generation.
  virtual void add_progress(const Summary& /*summary*/,
                            const std::optional<SearchDistribution>& /*distribution*/) {}

  /// The latest of each problem, even if its winner has changed since.
  [[nodiscard]] virtual std::vector<Confirmation> confirmations() const { return {}; }
  virtual void add_confirmation(const Confirmation& /*confirmation*/) {}
};

}  // namespace cmatune
