// The tables of an experiment file that tunes a runner.
#pragma once

#include <filesystem>
#include <memory>

#include "input/field.hpp"
#include "runner/arguments.hpp"
#include "target/target.hpp"

namespace cmatune {

/// [space], which declares the parameters as well as their domains.
std::shared_ptr<const RunnerParameters> read_runner_parameters(const Field& table);

TuningProblem read_runner_problem(const Field& table, const std::filesystem::path& folder,
                                  const std::shared_ptr<const RunnerParameters>& parameters);

}  // namespace cmatune
