// A configuration as the arguments of a program.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "space/space.hpp"

namespace cmatune {

/// What a user's program can be told. Domains point into it, so it stays where it is.
struct RunnerParameters {
  Schema schema;
  Space space;
  /// By parameter: what stands before its value.
  std::vector<std::string> switches;
};

/// Whether it is active and has a value.
bool is_passed(const RunnerParameters& parameters, const Parameter& parameter,
               const Configuration& configuration);

std::vector<std::string> arguments_of(const RunnerParameters& parameters,
                                      const Configuration& configuration);

/// As a POSIX shell and Python's shlex.split read them back.
std::string shell_line(std::span<const std::string> words);

}  // namespace cmatune
