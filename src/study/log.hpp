#pragma once

#include <map>
#include <span>

#include "study/plan.hpp"
#include "study/records.hpp"

namespace cmatune {

struct SavedChunk {
  Candidate candidate;
  Chunk chunk;
};
void fields(auto& wire, SavedChunk& saved) { wire(saved.candidate, saved.chunk); }

/// What earlier jobs did for a repetition. The last generation and the validation may have gaps.
struct Saved {
  std::map<Slot, Row> rows;
  std::multimap<Slot, SavedChunk> chunks;
};

/// Where a job puts its results as they arrive, and finds those of earlier jobs.
class Log {
 public:
  virtual ~Log() = default;

  /// With as much of the pilot as there is.
  [[nodiscard]] virtual const Experiment& experiment() const = 0;
  /// `planned_repetitions`, as far as they have come.
  [[nodiscard]] virtual std::vector<Summary> summaries() const {
    return planned_repetitions(experiment());
  }
  /// The latest of each problem, even if its winner has changed since.
  [[nodiscard]] virtual std::vector<Confirmation> confirmations() const { return {}; }
  [[nodiscard]] virtual PilotResults pilot() const { return {}; }
  virtual Saved saved(const RepetitionId& /*id*/) { return {}; }
  /// What holds all that, for a message.
  [[nodiscard]] virtual std::string name() const { return {}; }
  /// Whether nothing is left to compute or to write.
  [[nodiscard]] virtual bool is_published() const { return false; }
  [[nodiscard]] virtual bool is_resumed() const { return false; }

  /// Before anything is added.
  virtual void begin() {}
  virtual void add_to_pilot(const PilotResults& /*more*/) {}
  /// Replaces all of it.
  virtual void set_pilot(const PilotResults& pilot) = 0;
  /// Consecutive rows, with one trace each or none.
  virtual void add_rows(const RepetitionId& /*id*/, Slot /*first*/, std::span<const Row> /*rows*/,
                        std::span<const Trace> /*traces*/) {}
  virtual void add_chunk(const RepetitionId& /*id*/, Slot /*slot*/, const SavedChunk& /*chunk*/) {}
  /// Follows the rows that it counts. The distribution is that of the last generation.
  virtual void add_progress(const Summary& /*summary*/,
                            const std::optional<SearchDistribution>& /*distribution*/) {}
  virtual void add_confirmation(const Confirmation& /*confirmation*/) {}
  /// Is called often. What was added before must survive a kill.
  virtual void commit() {}
  /// Ends the job. False if it was stopped first.
  virtual bool end() { return true; }
};

}  // namespace cmatune
