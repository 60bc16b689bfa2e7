// What `benchmark` and `show` print.
#pragma once

#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

/// Whether it is complete, running or stopped, and after how long.
std::string benchmark_state(const Benchmark& benchmark);

/// As in "BBOB f1-24; dimension 5, budget 5000, 15 instances, 51 targets".
std::string section_text(const Section& section);

/// Sentences on runs without a finite value, and on logs that lack functions. Often empty.
std::vector<std::string> remarks_on(const Runtimes& runtimes);

enum class SummaryDetail {
  shares,  ///< The share of targets by budget, and the measures.
  ecdfs,   ///< Also ECDFs, pooled and by group.
  erts,    ///< Also a table of ERTs for each function.
};

std::string benchmark_text(const Runtimes& runtimes, SummaryDetail detail);
std::string benchmark_json(const Benchmark& benchmark, const Runtimes& runtimes);

}  // namespace cmatune
