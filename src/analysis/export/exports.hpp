// The formats of `export`; docs/analysis.md describes them.
#pragma once

#include <string>

#include "analysis/output.hpp"
#include "analysis/stored_study.hpp"

namespace cmatune {

/// For a CSV file. NaN is an empty cell, which every reader takes for a missing number.
std::string number_cell(double value);

/// One row per candidate. `score` reads the table as it is.
void export_candidates(StoredStudy& study, const Selection& selection, OutputFile& output);

/// The tuned settings as a settings file, with their origin in comments.
std::string tuned_settings_toml(StoredStudy& study, const Selection& selection);

}  // namespace cmatune
