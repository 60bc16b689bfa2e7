// Which settings `minimize` runs. Whatever the user might not expect is said on standard error.
#pragma once

#include <optional>

#include "cli/command.hpp"
#include "experiment/experiment.hpp"
#include "problems/problem.hpp"

namespace cmatune {

/// Those that --settings names, or else `auto` with the values that the file's [space] fixes. A
/// record goes on with its own, `recorded`. Throws InputError if --settings names others.
Settings settings_to_run(const Arguments& arguments, const Experiment& experiment,
                         const Problem& problem, const std::optional<Settings>& recorded);

}  // namespace cmatune
