#pragma once

#include <functional>
#include <map>

#include "storage/overview.hpp"
#include "storage/record_file.hpp"
#include "storage/store.hpp"
#include "study/log.hpp"

namespace cmatune {

using TraceVisitor = std::function<void(std::int64_t row, const Trace&)>;

/// The work done on a study since its results file was written, in the order it came in. A later
/// record of a slot replaces an earlier one. Malformed records are a DecodeError.
class Journal {
 public:
  explicit Journal(File file) : records_(std::move(file)) {}

  [[nodiscard]] RecordFile& records() { return records_; }

  /// Reads only the journal's end. Empty if no job got as far as writing one.
  std::optional<Overview> read_overview();

  /// Reads the whole journal, once, to learn where the records of each repetition are.
  void build_index();

  /// Whether the index has any record of a repetition.
  [[nodiscard]] bool holds_work() const { return holds_work_; }

  /// These add to what they are given, and use the index.
  void read(const RepetitionId& id, Saved& saved, std::vector<SearchDistribution>& distributions);
  void visit_traces(const RepetitionId& id, const TraceVisitor& visit);

  void add_overview(const Overview& overview);
  /// Whether so much has come since the last overview that `read_overview` would be slow.
  [[nodiscard]] bool needs_overview() const { return records_.size() > next_overview_; }
  /// Replaces the overview's last.
  void add_job(const Job& job);
  void add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                std::span<const Trace> traces);
  void add_chunk(const RepetitionId& id, Slot slot, const SavedChunk& chunk);
  void add_progress(const Summary& summary, const std::optional<SearchDistribution>& distribution);
  /// Follows those of the overview.
  void add_to_pilot(const PilotResults& more);
  void add_confirmation(const Confirmation& confirmation);

 private:
  enum class Kind : std::uint8_t {
    format_1_overview,
    job,
    rows,
    traces,
    chunk,
    progress,
    overview,
    confirmation,
    pilot
  };
  struct Offsets {
    std::vector<std::uint64_t> traces;
    std::vector<std::uint64_t> others;
  };

  void append(Kind kind, const RepetitionId& id, const auto&... values);
  void note(Kind kind, const RepetitionId& id, std::uint64_t offset);
  const Offsets& offsets_of(const RepetitionId& id);

  RecordFile records_;
  std::map<RepetitionId, Offsets> index_;
  bool is_format_1_ = false;  ///< As the latest overview says.
  bool indexed_ = false;
  bool holds_work_ = false;
  std::uint64_t next_overview_ = 0;
  Bytes scratch_;
};

}  // namespace cmatune
