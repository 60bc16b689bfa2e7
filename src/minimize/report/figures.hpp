#pragma once

#include <vector>

#include "analysis/plot/figure.hpp"
#include "minimize/report/record.hpp"

namespace cmatune {

/// Convergence, the points without a value, and the variables; those that have anything to show.
/// Their size does not grow with the record's.
std::vector<plot::Figure> record_figures(const Record& record);

}  // namespace cmatune
