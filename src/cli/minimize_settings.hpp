// Which settings a command runs. Whatever the user might not expect is said on standard error.
#pragma once

#include <optional>
#include <span>

#include "cli/command.hpp"
#include "experiment/experiment.hpp"
#include "problems/problem.hpp"

namespace cmatune {

/// From "auto", "default", a settings file, or results of `tune`, for a problem in one dimension or
/// more. Throws InputError.
Settings named_settings(const std::string& name, std::span<const Problem> problems,
                        const std::optional<Settings>& recorded = {});

/// Those that --settings names, or else `auto` with the values that the file's [space] fixes. A
/// record goes on with its own, `recorded`. Throws InputError if --settings names others.
Settings settings_to_run(const Arguments& arguments, const Experiment& experiment,
                         const Problem& problem, const std::optional<Settings>& recorded,
                         int workers);

}  // namespace cmatune
