// The formats of `export`; docs/analysis.md describes them.
#pragma once

#include <string>

#include "analysis/output.hpp"
#include "analysis/stored_study.hpp"

namespace cmatune {

/// One row per candidate. `score` reads the table as it is.
void export_candidates(StoredStudy& study, const Selection& selection, OutputFile& output);

/// The tuned settings as a settings file, with their origin in comments.
std::string tuned_settings_toml(StoredStudy& study, const Selection& selection);

}  // namespace cmatune
