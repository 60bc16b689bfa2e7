#pragma once

#include <filesystem>

#include "input/field.hpp"
#include "target/target.hpp"

namespace cmatune {

/// Our CMA-ES in lanes, on the [[problem]] tables of an experiment file and its [space], which may
/// be null. Relative paths start at `folder`, and named spaces are those of the format version.
TargetSetup read_cma_target(std::span<const Field> problems, const Field* space,
                            const std::filesystem::path& folder, int format);

}  // namespace cmatune
