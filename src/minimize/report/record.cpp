#include "minimize/report/record.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <limits>
#include <system_error>

#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "minimize/record_journal.hpp"
#include "minimize/report/answer.hpp"
#include "minimize/stored_evaluations.hpp"
#include "space/configuration_file.hpp"
#include "storage/hdf5.hpp"
#include "storage/store.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

namespace fs = std::filesystem;

std::optional<RecordFile> journal_of(const fs::path& path) {
  try {
    return std::optional<RecordFile>(std::in_place,
                                     File(journal_path(path), O_RDONLY | O_NONBLOCK));
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return {};
    throw InputError(error.what());
  }
}

void take_job(std::string_view text, Record& record) {
  constexpr int kMostInt = std::numeric_limits<int>::max();
  record.header.job = text;
  // The first line is quoted for people, and need not be TOML.
  const std::size_t end = text.find('\n');
  if (!text.starts_with(kJobStart) || end == text.npos) throw DecodeError();
  const std::string_view objective = text.substr(kJobStart.size(), end - kJobStart.size());
  Field job = parse_toml(text.substr(end), record.path);
  record.instance = job.require("instance", "a number").whole(0, kMostInt);
  record.table.dimension = job.require("dimension", "a number").whole(1, kMostInt);
  record.maximize = job.require("maximize", "true or false").flag();
  record.objective = fmt::format("{} {}", record.maximize ? "Maximising" : "Minimising", objective);
  record.seed = job.require("seed", "a number").whole(0, std::numeric_limits<std::int64_t>::max());
  std::erase_if(job.children, [](const Field& one) { return !cma_schema().find(one.key); });
  record.settings = read_configuration(job, cma_schema());
}

/// Targets that were given alone count from 0, which is then no optimum.
std::optional<double> optimum_of(const Problem& problem, int case_index) {
  if (!has_goals(problem)) return {};
  const double offset = goal_of(problem, case_index).offset;
  if (problem.user && offset == 0 && problem.targets != default_targets()) return {};
  return sign_of(problem) * offset + 0.0;
}

/// The batch may have been given on the command line.
bool is_auto(const Configuration& settings, Problem problem) {
  const bool suits_file = settings_of(settings) == auto_settings(problem);
  problem.batch = settings_of(settings).batch;
  return suits_file || settings_of(settings) == auto_settings(problem);
}

void take_problem(Record& record) {
  if (record.header.experiment.empty()) return;
  const Experiment experiment = parse_experiment(record.header.experiment, record.path);
  for (const SharedCases& cases : problem_of(experiment, {record.header.problem}).case_sets()) {
    const Problem& problem = cma_problems(*cases).front();
    for (int i = 0; i < case_count(problem); ++i) {
      if (!record.header.job.starts_with(objective_lines(problem, i, record.seed))) continue;
      record.objective = cases->objective_text;
      record.budget = problem.budget;
      record.has_auto_settings = is_auto(record.settings, problem);
      record.optimum = optimum_of(problem, i);
      return;
    }
  }
}

void read_parts(Record& record) {
  // The journal is opened first: a job that is finishing removes it only once the file is there.
  std::optional<RecordFile> journal = journal_of(record.path);
  const bool running = journal && journal->file().is_locked_elsewhere();
  RecordEnding ending;
  if (identity_of(record.path)) {
    record.header = read_record_header(record.path);
    take_job(std::string(record.header.job), record);
    record.table = read_record_table(record.path, record.table.dimension);
    ending = read_record_ending(record.path, record.table.dimension);
  }
  const std::size_t in_file = record.table.size();
  const auto take_journals_job = [&](std::string_view text) {
    const std::size_t dimension = record.table.dimension;
    take_job(text, record);
    if (in_file > 0 && dimension != record.table.dimension) throw DecodeError();
  };
  if (journal) read_journal(*journal, take_journals_job, record.header, record.table);
  if (record.header.job.empty()) throw DecodeError();
  if (record.table.size() > in_file) ending = {answer_in(record.table, record.sign()), false};
  take_problem(record);
  record.best = std::move(ending.best);
  if (running) {
    record.state = Record::State::running;
  } else if (std::ssize(record.table.numbers) == record.budget && record.table.size() == in_file) {
    record.state = Record::State::complete;
  } else if (ending.complete || in_file == 0) {
    record.state =
        ending.complete.value_or(false) ? Record::State::complete : Record::State::stopped;
  }
}

}  // namespace

bool is_minimize_record(const fs::path& path) try {
  const fs::path file = output_named_by(path);
  if (identity_of(file)) {
    if (!is_regular_file(file)) return false;
    const hdf5::Group root = hdf5::Group::open_file(file);
    return root.has("evaluations") && root.has("job");
  }
  std::optional<RecordFile> journal = journal_of(file);
  // A scan has no other way to end at its first record.
  struct FirstRecord {
    bool is_job;
  };
  try {
    if (journal) {
      journal->scan([](std::uint64_t, std::string_view first) {
        throw FirstRecord{first.starts_with(kJobStart)};
      });
    }
  } catch (const FirstRecord& first) {
    return first.is_job;
  }
  return false;
} catch (const std::exception&) {
  return false;
}

Record read_record(const fs::path& path) {
  Record record{output_named_by(path)};
  try {
    read_parts(record);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} or its journal is not a record of minimize, or is damaged: {}",
                                 record.path.string(), error.what()));
  }
  return record;
}

}  // namespace cmatune
