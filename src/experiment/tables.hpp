// The larger tables of an experiment file.
#pragma once

#include "experiment/experiment.hpp"
#include "experiment/field.hpp"

namespace cmatune {

/// One [[problem]]. Its relative paths start at `folder`.
TuningProblem read_problem(const Field& table, const std::filesystem::path& folder = {});

/// Those of its keys that describe a user's objective, and their reader.
std::span<const std::string_view> objective_keys();
UserObjective read_objective(const Field& table, int dimension, std::vector<int> instances,
                             const std::filesystem::path& folder);

/// [space], as that format version reads it.
Space read_space(const Field& table, int format);

}  // namespace cmatune
