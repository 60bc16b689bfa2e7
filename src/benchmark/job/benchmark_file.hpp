// The HDF5 file of `benchmark`, as docs/benchmarks.md describes it. These throw hdf5::Error.
#pragma once

#include <filesystem>

#include "benchmark/job/benchmark.hpp"

namespace cmatune {

/// Fills in the header and the runs, but not the experiment.
void read_benchmark_file(const std::filesystem::path& path, Benchmark& benchmark);
void write_benchmark_file(const std::filesystem::path& path, const Benchmark& benchmark);

}  // namespace cmatune
