#pragma once

#include "analysis/plot/figure.hpp"
#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

/// One panel for each section, of which one at least must have functions.
plot::Figure pooled_ecdf_figure(const Runtimes& runtimes);

/// One panel for each of BBOB's groups or, within one group, for each function. Empty for a single
/// function. `number` tells its file from those of other sections.
std::optional<plot::Figure> group_ecdf_figure(const Runtimes& runtimes, const Section& section,
                                              int number);

/// Of each objective that was run in several dimensions.
std::vector<plot::Figure> scaling_figures(const Runtimes& runtimes);

}  // namespace cmatune
