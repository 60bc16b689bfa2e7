#pragma once

#include "analysis/page/table.hpp"
#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

/// The measures, and shares of targets, of each optimiser in each section.
PageTable score_page_table(const Runtimes& runtimes);

/// A few functions each, so that the targets stay in sight.
std::vector<PageTable> ert_page_tables(const Runtimes& runtimes, const Section& section);

/// How each name differs from the default settings, and on which problems.
PageTable settings_page_table(const Benchmark& benchmark, const Runtimes& runtimes);

}  // namespace cmatune
