#include "benchmark/job/stored_benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "benchmark/job/benchmark_file.hpp"
#include "cmatune/error.hpp"
#include "storage/results_file.hpp"
#include "study/signature.hpp"

namespace cmatune {
namespace {

namespace fs = std::filesystem;

/// The first byte of a journal's record. No other command's records begin with these.
enum class RecordKind : char {
  header = 'B',  ///< Replaces the one before.
  job = 'J',     ///< Replaces the header's last.
  pilot = 'P',   ///< Adds to the header's.
  runs = 'R',    ///< An entry's index, the first run's number, and the runs.
};

void insert_runs(RunsByNumber& all, std::int64_t first, const std::vector<BenchmarkRun>& runs) {
  for (const BenchmarkRun& run : runs) all.insert_or_assign(static_cast<int>(first++), run);
}

void apply_record(std::string_view record, Benchmark& benchmark) {
  BenchmarkHeader& header = benchmark.header;
  Decoder wire(record);
  const auto kind = wire.read<RecordKind>();
  if (kind == RecordKind::header) {
    auto next = wire.read<BenchmarkHeader>();
    const auto begins = [](const auto& part, const auto& whole, auto key) {
      return std::ranges::mismatch(part, whole, {}, key, key).in1 == part.end();
    };
    if (!begins(header.entries, next.entries, std::identity{}) ||
        (!header.jobs.empty() &&
         !begins(std::span(header.jobs).first(1), next.jobs, &Job::started)))
      throw std::runtime_error("the two belong to different benchmarks");
    header = std::move(next);
    benchmark.runs.resize(header.entries.size());
  }
  if (header.jobs.empty()) throw DecodeError();
  switch (kind) {
    case RecordKind::header:
      return;
    case RecordKind::job:
      return wire(header.jobs.back());
    case RecordKind::pilot:
      return header.pilot.append(wire.read<PilotResults>());
    case RecordKind::runs: {
      RunsByNumber& runs = benchmark.runs.at(wire.read<int>());
      const auto first = wire.read<int>();
      return insert_runs(runs, first, wire.read<std::vector<BenchmarkRun>>());
    }
  }
  throw DecodeError();
}

/// A job that was killed between writing the file and removing its journal has left nothing new.
void apply_journal(RecordFile& journal, Benchmark& benchmark) {
  const std::size_t published_jobs = benchmark.header.jobs.size();
  bool is_published = false;
  journal.scan([&](std::uint64_t, std::string_view record) {
    if (Decoder wire(record); wire.read<RecordKind>() == RecordKind::header)
      is_published = wire.read<BenchmarkHeader>().jobs.size() <= published_jobs;
    if (!is_published) apply_record(record, benchmark);
  });
}

void check_runs(const Benchmark& benchmark) {
  // Each of the settings has one entry on each set.
  std::set<std::pair<std::string, int>> pairs;
  for (const BenchmarkEntry& entry : benchmark.header.entries)
    pairs.emplace(entry.settings, benchmark.set_of(entry));
  if (pairs.size() !=
      benchmark.settings_names().size() * benchmark_sets(benchmark.experiment).size())
    throw DecodeError();
  for (std::size_t i = 0; i < benchmark.runs.size(); ++i) {
    const CaseSet& cases = benchmark.cases_of(benchmark.header.entries[i]);
    for (const auto& [number, run] : benchmark.runs[i]) {
      const auto is_outside = [end = run.evaluations](int time) { return time < 0 || time > end; };
      if (number < 0 || number >= cases.runs_per_candidate() || cases.awaits_pilot ||
          run.evaluations < 1 || run.evaluations > cases.budget ||
          std::ssize(run.hitting_times) != cases.targets ||
          std::ranges::any_of(run.hitting_times, is_outside) || std::isnan(run.final_value))
        throw DecodeError();
    }
  }
}

/// Without a job if there is neither file nor journal.
Benchmark gather_benchmark(const fs::path& path, RecordFile* journal, const fs::path& origin) try {
  Benchmark benchmark;
  if (identity_of(path)) {
    if (!is_regular_file(path)) throw std::runtime_error("it is no plain file");
    read_benchmark_file(path, benchmark);
  }
  if (journal != nullptr) apply_journal(*journal, benchmark);
  const BenchmarkHeader& header = benchmark.header;
  if (header.jobs.empty()) return benchmark;
  if (header.entries.empty()) throw DecodeError();
  benchmark.experiment = with_pilot(split_by_dimension(parse_experiment(header.experiment, origin)),
                                    header.pilot.runs);
  check_runs(benchmark);
  return benchmark;
} catch (const std::exception& error) {
  throw InputError(fmt::format("{} or its journal is not a benchmark, or is damaged: {}",
                               path.string(), error.what()));
}

}  // namespace

bool holds_benchmark(const fs::path& path) try {
  const fs::path file = output_named_by(path);
  if (is_regular_file(file)) return is_benchmark_file(hdf5::Group::open_file(file));
  const std::unique_ptr<Journal> journal = open_journal_for_reading(file);
  if (!journal) return false;
  struct FirstRecord {
    RecordKind kind;
  };
  try {
    journal->records().scan([](std::uint64_t, std::string_view record) {
      throw FirstRecord{decode<RecordKind>(record)};
    });
  } catch (const FirstRecord& first) {
    return first.kind == RecordKind::header;
  }
  return false;
} catch (const std::runtime_error&) {
  return false;  // Whoever reads it as something else says what is wrong.
}

// The journal is opened first: a job that is finishing removes it only once the file is there.
Benchmark read_benchmark(const fs::path& path, const fs::path& origin) {
  const fs::path file = output_named_by(path);
  const std::unique_ptr<Journal> journal = open_journal_for_reading(file);
  Benchmark benchmark = gather_benchmark(file, journal ? &journal->records() : nullptr,
                                         origin.empty() ? file : origin);
  if (benchmark.header.jobs.empty())
    throw InputError(fmt::format("{} holds no benchmark", file.string()));
  benchmark.running = journal && journal->records().file().is_locked_elsewhere();
  return benchmark;
}

StoredBenchmark::StoredBenchmark(const fs::path& path, Experiment experiment,
                                 std::vector<BenchmarkEntry> entries, JobHost host)
    : store_(path),
      wanted_(std::move(experiment)),
      entries_(std::move(entries)),
      host_(std::move(host)) {
  const std::unique_ptr<Journal> journal = open_journal_for_reading(store_.path());
  load(journal ? &journal->records() : nullptr);
  if (!published_) check_folder_is_writable(store_.path());
}

void StoredBenchmark::load(RecordFile* journal) {
  benchmark_ = gather_benchmark(store_.path(), journal, wanted_.origin);
  BenchmarkHeader& header = benchmark_.header;
  const Experiment stored = benchmark_.experiment;
  try {
    extend(benchmark_, wanted_, entries_);
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "{} holds another benchmark: {}. A benchmark can be extended only by further settings, "
        "dimensions or problems; undo the change or choose another --output",
        name(), error.what()));
  }
  // Nothing is added to a finished benchmark, so any build may show it.
  published_ = journal == nullptr && benchmark_.complete();
  if (published_) return;
  if (signature_.empty()) signature_ = numerics_signature(wanted_);
  if (!header.jobs.empty() &&
      header.signature != (stored.text == wanted_.text ? signature_ : numerics_signature(stored))) {
    throw InputError(fmt::format(
        "this build's numerics differ from those of {}, made by version {}; go on with the build "
        "that wrote it, or choose another --output. show, report and export still read it",
        name(), header.jobs.back().version));
  }
  header.signature = signature_;
}

void StoredBenchmark::begin() {
  RecordFile locked(store_.lock_journal());
  // Again, since another job may have worked on it until just now.
  load(&locked);
  benchmark_.header.jobs.push_back(host_.job());
  journal_.emplace(std::move(locked));
  journal_->start_appending();
  journal_->append(encode(RecordKind::header, benchmark_.header));
  journal_->flush();
}

void StoredBenchmark::add_to_pilot(const PilotResults& more) {
  benchmark_.header.pilot.append(more);
  journal_->append(encode(RecordKind::pilot, more));
}

void StoredBenchmark::set_pilot(const PilotResults& pilot) {
  benchmark_.header.pilot = pilot;
  benchmark_.experiment = with_pilot(wanted_, pilot.runs);
  journal_->append(encode(RecordKind::header, benchmark_.header));
}

void StoredBenchmark::add_runs(int entry, int first_run, const std::vector<BenchmarkRun>& runs) {
  insert_runs(benchmark_.runs[entry], first_run, runs);
  journal_->append(encode(RecordKind::runs, entry, first_run, runs));
}

void StoredBenchmark::commit() {
  journal_->commit([&] { journal_->append(encode(RecordKind::job, host_.job())); });
}

bool StoredBenchmark::end() {
  benchmark_.header.jobs.back() = host_.job();
  journal_->flush();
  store_.publish([&](const fs::path& partial) {
    write_benchmark_file(partial, benchmark_);
    return true;
  });
  store_.remove_journal();
  return true;
}

bool StoredBenchmark::abandon() {
  if (!journal_) return false;
  if (store_.file() || !benchmark_.header.pilot.runs.empty() || benchmark_.progress() > 0) {
    journal_->flush();
    return true;
  }
  store_.remove_journal();
  return false;
}

}  // namespace cmatune
