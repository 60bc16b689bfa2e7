// BBOB problems from command-line values, within the same limits as in an experiment file.
#pragma once

#include <string>

#include "target/target.hpp"

namespace cmatune {

/// The options as typed. A list holds numbers and ranges, as in "1,3,7-9".
struct ProblemOptions {
  std::string functions;
  std::string dimension;
  std::string budget = "1";  ///< For a command that takes none.
  std::string instances = "1-4";
  std::string runs = "25";
  /// The option to name in messages about `instances`.
  std::string instances_option = "--instances";
  std::string measure = "auc";
  std::string optimum = "standard";
  bool budget_is_per_dimension = false;
};

void fields(auto& wire, ProblemOptions& o) {
  wire(o.functions, o.dimension, o.budget, o.instances, o.runs, o.instances_option, o.measure,
       o.optimum, o.budget_is_per_dimension);
}

/// Throws InputError, naming the option, its value and what is allowed. The problem is named after
/// its functions, by `bbob::short_name`.
TuningProblem problem_from_options(const ProblemOptions& options);

}  // namespace cmatune
