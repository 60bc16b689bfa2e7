#pragma once

#include "benchmark/job/benchmark.hpp"
#include "storage/stored_log.hpp"

namespace cmatune {

/// Whether the HDF5 file or, without one, its journal is a benchmark's.
bool holds_benchmark(const std::filesystem::path& path);

/// A benchmark that is finished, stopped or running: its HDF5 file, continued by its journal. The
/// experiment's relative paths start at `origin`, or else beside the file. Throws InputError.
Benchmark read_benchmark(const std::filesystem::path& path,
                         const std::filesystem::path& origin = {});

/// A benchmark in a Store, for a job to add to. It is the pilot's log too.
class StoredBenchmark final : public Log {
 public:
  /// `experiment` is split by dimension. Reads what is there and changes nothing. Throws InputError
  /// unless the entries may start or continue there.
  StoredBenchmark(const std::filesystem::path& path, Experiment experiment,
                  std::vector<BenchmarkEntry> entries, JobHost host = {});

  [[nodiscard]] const Benchmark& benchmark() const { return benchmark_; }
  [[nodiscard]] const Experiment& experiment() const override { return benchmark_.experiment; }
  [[nodiscard]] PilotResults pilot() const override { return benchmark_.header.pilot; }
  [[nodiscard]] std::string name() const override { return store_.path().string(); }
  [[nodiscard]] bool is_published() const override { return published_; }
  [[nodiscard]] bool is_resumed() const override { return benchmark_.header.jobs.size() > 1; }

  /// Locks the output for as long as this lives. Throws InputError if another job holds it.
  void begin() override;
  void add_to_pilot(const PilotResults& more) override;
  void set_pilot(const PilotResults& pilot) override;
  /// Consecutive runs of the entry at that index.
  void add_runs(int entry, int first_run, const std::vector<BenchmarkRun>& runs);
  void commit() override;
  /// Writes the HDF5 file, with all runs so far, and removes the journal.
  bool end() override;

  /// As `StoredLog::abandon`.
  bool abandon();

 private:
  void load(RecordFile* journal);

  Store store_;
  Experiment wanted_;
  std::vector<BenchmarkEntry> entries_;
  JobHost host_;
  std::string signature_;
  Benchmark benchmark_;
  std::optional<RecordFile> journal_;
  bool published_ = false;
};

}  // namespace cmatune
