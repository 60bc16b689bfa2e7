// The formats of `export` that make runs of the CMA-ES again; docs/analysis.md describes them.
#pragma once

#include "analysis/output.hpp"
#include "analysis/stored_study.hpp"
#include "parallel/pool.hpp"

namespace cmatune {

/// For the pool of `export_ioh`. No objective is touched before a task needs it.
std::unique_ptr<Worker> make_replay_worker(std::string_view setup);

/// Replays the first validation of each problem's tuned settings, and that of the defaults, into
/// one IOHprofiler folder each. Returns warnings.
std::vector<std::string> export_ioh(StoredStudy& study, const Selection& selection, Pool& pool,
                                    const OutputFolder& output);

/// One inner run of a repetition.
struct RunAddress {
  Phase phase = Phase::tuning;
  /// Empty for the first row with the tuned settings.
  std::optional<std::int64_t> row;
  std::int64_t run = 0;  ///< Among those of the row.
};

/// Replays it, and writes one CSV row per generation. Throws if it does not go as it did.
void export_trace(StoredStudy& study, const Summary& summary, const RunAddress& address,
                  OutputFile& output);

}  // namespace cmatune
