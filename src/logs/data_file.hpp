// The .dat files of COCO and IOHprofiler: for each run a header, then rows of numbers.
#pragma once

#include <filesystem>
#include <vector>

#include "logs/optimiser_log.hpp"

namespace cmatune {

/// The runs, without their instances; each ends with its last row. Throws InputError.
std::vector<LoggedRun> read_data_file(const std::filesystem::path& path);

/// What an index means by the name of a data file, which may have been written on Windows.
std::filesystem::path data_path(const std::filesystem::path& index, std::string name);

/// The rows that a writer gives a run: its improvements, and its end.
std::vector<std::pair<std::int64_t, double>> rows_of(const LoggedRun& run);

}  // namespace cmatune
