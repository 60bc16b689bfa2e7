// COCO's format for the suite bbob, as cocopp reads it.
#pragma once

#include "analysis/output.hpp"
#include "logs/optimiser_log.hpp"

namespace cmatune {

/// The log must hold BBOB functions alone.
void add_coco_files(const OptimiserLog& log, const std::filesystem::path& folder,
                    std::vector<FolderFile>& files);

/// One log for each entry of an .info file, with the data files that it names. IOHprofiler's first
/// format is a dialect of this one. Throws InputError.
std::vector<OptimiserLog> read_coco_index(const std::filesystem::path& index);

}  // namespace cmatune
