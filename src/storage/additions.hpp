#pragma once

#include <filesystem>

namespace cmatune {

/// Copies what users have added to an HDF5 file of ours into the file that is to replace it:
/// datasets, groups, links and attributes, at any depth. What has lost its place goes under
/// /detached. Throws hdf5::Error.
void copy_additions(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace cmatune
