#pragma once

#include <filesystem>

#include "logs/optimiser_log.hpp"

namespace cmatune {

/// The logs in COCO's or IOHprofiler's format at any depth of a folder, one for each optimiser that
/// they name. Throws InputError, also if there are none.
std::vector<OptimiserLog> read_log_folder(const std::filesystem::path& folder);

}  // namespace cmatune
