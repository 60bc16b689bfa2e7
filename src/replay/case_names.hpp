#pragma once

#include "logs/optimiser_log.hpp"
#include "problems/problem.hpp"

namespace cmatune {

/// A case's function, as logs name it.
FunctionName function_name_of(const Problem& problem, int case_index);

}  // namespace cmatune
