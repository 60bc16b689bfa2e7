#include "benchmark/job/benchmark_file.hpp"

#include "cma_target/cma_cases.hpp"
#include "replay/case_names.hpp"
#include "storage/columns.hpp"
#include "storage/job_tables.hpp"
#include "storage/results_file.hpp"
#include "storage/tables.hpp"

namespace cmatune {
namespace {

constexpr int kBenchmarkVersion = 1;

struct RunRow {
  int number = 0;
  BenchmarkRun run;
};

constexpr auto kEntryColumns = [](const auto& columns) {
  columns("settings", &BenchmarkEntry::settings);
  columns("problem", &BenchmarkEntry::problem);
  columns("held_out", &BenchmarkEntry::held_out);
  columns("parameters", &BenchmarkEntry::parameters);
};

constexpr auto kRunColumns = [](const auto& columns) {
  columns("run", &RunRow::number);
  columns("evaluations", nested(&RunRow::run, &BenchmarkRun::evaluations));
  columns("final_value", nested(&RunRow::run, &BenchmarkRun::final_value));
};

const char* root_of(const BenchmarkEntry& entry) { return entry.held_out ? "held_out" : "results"; }

void write_runs(const hdf5::Group& file, const BenchmarkEntry& entry, const CaseSet& cases,
                const RunsByNumber& runs) {
  const Problem& problem = cma_problem(cases);
  std::vector<RunRow> rows;
  std::vector<int> times;
  std::vector<int> functions;
  std::vector<int> instances;
  for (const auto& [number, run] : runs) {
    rows.push_back({number, run});
    times.insert(times.end(), run.hitting_times.begin(), run.hitting_times.end());
    const int c = number % cases.count();
    functions.push_back(function_name_of(problem, c).number);
    instances.push_back(cases.instances[c]);
  }
  const hdf5::Group parent = group_in(group_in(file, root_of(entry)), group_name(entry.problem));
  const hdf5::Group group = parent.create(group_name(entry.settings));
  kRunColumns(ColumnWriter<RunRow>{group, rows});
  const std::uint64_t targets = cases.targets;
  group.write("hitting_times", times, {rows.size(), targets});
  group.write("function", functions);
  group.write("instance", instances);
  group.set_attribute("dimension", problem.dimension);
  group.set_attribute("budget", static_cast<int>(problem.budget));
  if (!problem.user) return group.write("targets", problem.targets);
  const std::vector<double> values = cases.target_values();
  group.write("targets", values, {values.size() / targets, targets});
}

RunsByNumber read_runs(const hdf5::Group& file, const BenchmarkEntry& entry, std::uint64_t count) {
  if (count == 0) return {};
  const hdf5::Group parent = file.open(root_of(entry)).open(group_name(entry.problem));
  const hdf5::Group group = parent.open(group_name(entry.settings));
  const std::uint64_t targets = group.shape_of("hitting_times").at(1);
  const std::vector<int> times = group.read<int>("hitting_times", {count, targets});
  std::vector<RunRow> rows(count);
  kRunColumns(ColumnReader<RunRow>{group, rows});
  RunsByNumber runs;
  for (auto next = times.begin(); RunRow & row : rows) {
    row.run.hitting_times.assign(next, next + targets);
    next += targets;
    runs.emplace(row.number, std::move(row.run));
  }
  return runs;
}

}  // namespace

void read_benchmark_file(const std::filesystem::path& path, Benchmark& benchmark) {
  const hdf5::Group file = hdf5::Group::open_file(path);
  if (!is_benchmark_file(file) || file.integer_attribute("format_version") != kBenchmarkVersion)
    throw hdf5::Error("it is of another kind or version");
  const hdf5::Group provenance = file.open("provenance");
  const hdf5::Group table = file.open("entries");
  std::vector<BenchmarkEntry> entries(length_of(table, "problem"));
  kEntryColumns(ColumnReader<BenchmarkEntry>{table, entries});
  benchmark.header = {provenance.read<std::string>("experiment", {1}).front(),
                      provenance.read<std::string>("signature", {1}).front(), read_jobs(provenance),
                      entries, read_pilot(file)};
  const auto counts = table.read<std::uint64_t>("runs", {entries.size()});
  for (std::size_t i = 0; i < entries.size(); ++i)
    benchmark.runs.push_back(read_runs(file, entries[i], counts[i]));
}

void write_benchmark_file(const std::filesystem::path& path, const Benchmark& benchmark) {
  const BenchmarkHeader& header = benchmark.header;
  hdf5::Group file = hdf5::Group::create_file(path);
  file.set_attribute("format", "cmatune-benchmark");
  file.set_attribute("format_version", kBenchmarkVersion);
  file.set_attribute("version", header.jobs.back().version);
  file.set_attribute("experiment", header.experiment);

  hdf5::Group provenance = file.create("provenance");
  provenance.write("experiment", std::vector{header.experiment});
  provenance.write("signature", std::vector{header.signature});
  write_jobs(provenance, header.jobs);
  provenance.close();
  write_pilot(file, header.pilot);

  kEntryColumns(ColumnWriter<BenchmarkEntry>{file.create("entries"), header.entries});
  std::vector<std::uint64_t> counts;
  for (std::size_t i = 0; i < header.entries.size(); ++i) {
    const BenchmarkEntry& entry = header.entries[i];
    counts.push_back(benchmark.runs[i].size());
    if (counts.back() > 0) write_runs(file, entry, benchmark.cases_of(entry), benchmark.runs[i]);
  }
  file.open("entries").write("runs", counts);
  file.close();
}

}  // namespace cmatune
