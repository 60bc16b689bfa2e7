// A benchmark's runs for other tools.
#pragma once

#include "analysis/output.hpp"
#include "benchmark/runtimes/runtimes.hpp"
#include "parallel/pool.hpp"

namespace cmatune {

enum class LogFormat { coco, ioh };

/// Gives the runs of the settings at that index on a section.
using LogSource = std::function<OptimiserLog(const Section&, std::size_t settings)>;

/// From the stored hitting times; see `logged`.
OptimiserLog stored_log(const Section& section, std::size_t settings);

/// Makes the runs again, on workers from `make_replay_worker`, for every improvement and the best
/// point. Adds a warning if they do not go as they did.
OptimiserLog replayed_log(const Benchmark& benchmark, const Section& section, std::size_t settings,
                          Pool& pool, std::vector<std::string>& warnings);

/// One folder for each of the settings. Throws InputError if the format suits no section.
std::vector<FolderFile> log_files(const Runtimes& runtimes, LogFormat format,
                                  const LogSource& source, std::vector<std::string>& warnings);

/// One CSV row per run.
void export_runs(const Runtimes& runtimes, OutputFile& output);

}  // namespace cmatune
