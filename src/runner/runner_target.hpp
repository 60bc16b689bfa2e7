// Any program as the target of tuning.
#pragma once

#include <filesystem>

#include "input/field.hpp"
#include "target/target.hpp"

namespace cmatune {

/// From the [[problem]] and [space] tables. Throws InputError.
TargetSetup read_runner_target(std::span<const Field> problems, const Field& space,
                               const std::filesystem::path& folder);

}  // namespace cmatune
