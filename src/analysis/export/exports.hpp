// The formats of `export`; docs/analysis.md describes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/output.hpp"
#include "analysis/rerun.hpp"

namespace cmatune {

/// One row per candidate. `score` reads the table as it is.
void export_candidates(StoredStudy& study, const Selection& selection, OutputFile& output);

/// The tuned settings as a settings file, with their origin in comments.
std::string tuned_settings_toml(StoredStudy& study, const Selection& selection);

/// Replays the first validation of each problem's tuned settings, and that of the defaults, into
/// one IOHprofiler folder each. Returns warnings.
std::vector<std::string> export_ioh(StoredStudy& study, const Selection& selection,
                                    Rerunner& rerunner, const OutputFolder& output);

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
