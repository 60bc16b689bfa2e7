#pragma once

#include "benchmark/job/stored_benchmark.hpp"
#include "master/job.hpp"

namespace cmatune {

/// Takes the benchmark as far as it may: checks that the user's code is what it was, unless
/// `same_objective`; runs the pilot; makes the missing runs; and writes the file.
JobEnding run_benchmark(StoredBenchmark& log, Pool& pool, JobWatcher& watcher,
                        bool same_objective = false);

}  // namespace cmatune
