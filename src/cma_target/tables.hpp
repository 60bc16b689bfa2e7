// The [[problem]] tables on which the CMA-ES is tuned.
#pragma once

#include "input/field.hpp"
#include "problems/problem.hpp"
#include "target/target.hpp"

namespace cmatune {

/// One [[problem]]. Its relative paths start at `folder`.
TuningProblem read_problem(const Field& table, const std::filesystem::path& folder = {});

/// Those of its keys that describe a user's objective, and their reader.
std::span<const std::string_view> objective_keys();
UserObjective read_objective(const Field& table, int dimension, std::vector<int> instances,
                             const std::filesystem::path& folder);

}  // namespace cmatune
