// What a benchmark consists of: some settings, each with its runs on each problem of an experiment.
#pragma once

#include <functional>
#include <map>

#include "benchmark/job/benchmark_sets.hpp"
#include "cmatune/settings.hpp"
#include "problems/problem.hpp"
#include "storage/overview.hpp"

namespace cmatune {

struct BenchmarkRun {
  std::int64_t evaluations = 0;
  double final_value = 0;          ///< As in `RunResults`.
  std::vector<int> hitting_times;  ///< By target; 0 = never hit.
};

using RunsByNumber = std::map<int, BenchmarkRun>;

/// One of the settings on one set of cases.
struct BenchmarkEntry {
  std::string settings;  ///< Their name.
  std::string problem;
  bool held_out = false;
  /// What the name stood for on this problem, as a settings file.
  std::string parameters;

  bool operator==(const BenchmarkEntry&) const = default;
};

Settings parameters_of(const BenchmarkEntry& entry);

/// All but the runs.
struct BenchmarkHeader {
  std::string experiment;  ///< Its text.
  std::string signature;   ///< See study/signature.hpp.
  std::vector<Job> jobs;
  /// An extension only adds to the end.
  std::vector<BenchmarkEntry> entries;
  PilotResults pilot;
};

struct Benchmark {
  BenchmarkHeader header;
  Experiment experiment;           ///< Split by dimension, and with the pilot.
  std::vector<RunsByNumber> runs;  ///< By entry.
  bool running = false;            ///< Whether a job was writing to it when it was read.

  /// The entry's `case_set_index`, and those cases.
  [[nodiscard]] int set_of(const BenchmarkEntry& entry) const;
  [[nodiscard]] const CaseSet& cases_of(const BenchmarkEntry& entry) const;
  /// In the order in which they were first given.
  [[nodiscard]] std::vector<std::string> settings_names() const;
  /// The request for those runs. All settings draw from the same streams, which follow from the
  /// seed and the problem's name alone, so an extension gives what one whole job would.
  [[nodiscard]] Request request(const BenchmarkEntry& entry, RunRange range) const;

  [[nodiscard]] bool complete() const;
  /// The share of the work that is done.
  [[nodiscard]] double progress() const;
};

/// What a run costs at most, in no particular unit.
double run_cost(const CaseSet& cases);

/// Settings by a name that may stand for other values on each problem.
struct NamedSettings {
  std::string name;
  std::function<Settings(const Problem&)> on;
};

/// One entry for each of the settings on each set of cases. Throws InputError if they are too many.
std::vector<BenchmarkEntry> plan_entries(const Experiment& experiment,
                                         std::span<const NamedSettings> settings);

/// Adds the problems and entries that the benchmark lacks. Throws InputError, which says what has
/// changed, unless its runs can stay.
void extend(Benchmark& benchmark, const Experiment& wanted,
            std::span<const BenchmarkEntry> entries);

void fields(auto& wire, BenchmarkRun& r) { wire(r.evaluations, r.final_value, r.hitting_times); }
void fields(auto& wire, BenchmarkEntry& e) {
  wire(e.settings, e.problem, e.held_out, e.parameters);
}
void fields(auto& wire, BenchmarkHeader& h) {
  wire(h.experiment, h.signature, h.jobs, h.entries, h.pilot);
}

}  // namespace cmatune
