#pragma once

#include "analysis/page/page.hpp"
#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

Report make_report(const Benchmark& benchmark, const Runtimes& runtimes);

}  // namespace cmatune
