#include "minimize/stored_evaluations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

#include "base/clock.hpp"
#include "cma/parameters.hpp"
#include "cma/settings_file.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "minimize/record_journal.hpp"
#include "problems/bbob/suite.hpp"
#include "space/configuration_file.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

/// They are held in memory.
constexpr std::int64_t kMostRecordedNumbers = 500'000'000;

}  // namespace

std::string objective_lines(const Problem& problem, int case_index, std::uint64_t seed) {
  const std::string objective =
      problem.user
          ? fmt::format("{:?}", fmt::to_string(fmt::join(problem.user->source.words, " ")))
          : fmt::format(
                "{:?}",
                bbob::short_name(
                    {{bbob::case_of(problem.bbob, case_index).function}, {}, problem.bbob.moved}));
  return fmt::format("{}{}\ninstance = {}\ndimension = {}\nmaximize = {}\nseed = {}\n", kJobStart,
                     objective, instance_of(problem, case_index), problem.dimension,
                     sign_of(problem) < 0, seed);
}

StoredEvaluations::StoredEvaluations(const std::filesystem::path& path, const MinimizeJob& job)
    : store_(path),
      objective_lines_(objective_lines(job.problem, job.case_index, job.seed)),
      header_{{}, job.experiment.text, job.problem.name} {
  const std::int64_t most = kMostRecordedNumbers / (job.problem.dimension + 3);
  if (job.problem.budget > most) {
    throw InputError(
        fmt::format("budget is {}; allowed with --output in this dimension: {} at most",
                    job.problem.budget, most));
  }
  check_folder_is_writable(path_);
  journal_.emplace(store_.lock_journal());
  journal_has_work_ = journal_->size() > 0;
  try {
    read(job);
  } catch (const std::exception& error) {
    if (!journal_has_work_) store_.remove_journal();
    if (dynamic_cast<const InputError*>(&error) != nullptr) throw;
    throw InputError(fmt::format("{} or its journal is not a record of minimize, or is damaged: {}",
                                 path_.string(), error.what()));
  }
}

// A job that never got a value must not stand in the way of the corrected one.
StoredEvaluations::~StoredEvaluations() {
  if (!journal_has_work_) store_.remove_journal();
}

void StoredEvaluations::read(const MinimizeJob& job) {
  table_.dimension = job.problem.dimension;
  if (store_.file()) {
    stored_ = read_record_header(path_);
    take_job_text(stored_.job);
    table_ = read_record_table(path_, table_.dimension);
  }
  const auto take_job = [&](std::string_view text) {
    journal_has_job_ = true;
    take_job_text(text);
  };
  read_journal(*journal_, take_job, stored_, table_);
  if (table_.last_number() > job.problem.budget) {
    throw InputError(
        fmt::format("budget is {}, but {} already holds evaluation {}; allowed: that or more",
                    job.problem.budget, path_.string(), table_.last_number()));
  }
  // The searches of format 1 did not look for noise.
  origin_ = stored_.experiment.empty() ? SearchOrigin{0, table_.last_number()} : stored_.origin;
  if (origin_.spent < 0 || origin_.spent > table_.last_number()) throw DecodeError();
  if (has_checked_problem()) check_problem(job);
}

void StoredEvaluations::take_job_text(std::string_view stored) {
  std::istringstream before{std::string(stored)};
  std::istringstream now(objective_lines_);
  for (std::string line, old_line; std::getline(now, line);) {
    if (std::getline(before, old_line) && old_line == line) continue;
    throw InputError(
        fmt::format("{} was made with {}, but now {}; undo the change or choose another --output",
                    path_.string(), old_line, line));
  }
  settings_ = parse_settings(stored.substr(objective_lines_.size()), path_);
}

void StoredEvaluations::check_problem(const MinimizeJob& job) const {
  const Experiment experiment = parse_experiment(stored_.experiment, path_);
  std::optional<UserObjective> before =
      cma_problem(*problem_of(experiment, {stored_.problem}).own).user;
  if (!before || !job.problem.user) return;
  // One instance is minimised, targets only end the run, and patience matters only to failures.
  before->instances = job.problem.user->instances;
  before->offsets = job.problem.user->offsets;
  before->source.patience.failures_rank_last &= !table_.failure.empty();
  if (const std::string_view key = changed_key(*before, *job.problem.user); !key.empty()) {
    throw InputError(
        fmt::format("{} changed since {} was made; undo the change or choose another --output", key,
                    path_.string()));
  }
}

void StoredEvaluations::begin(const Settings& settings) {
  header_.job = objective_lines_ + format_configuration(cma_schema(), configuration_of(settings));
  journal_->start_appending();
  if (!journal_has_job_) journal_->append(header_.job);
  set_origin(origin_);
}

void StoredEvaluations::set_origin(const SearchOrigin& origin) {
  header_.origin = origin_ = origin;
  journal_->append(journal_record_of(header_));
}

void StoredEvaluations::add(const Evaluation& evaluation) {
  constexpr double kFlushInterval = 1e-4;
  table_.insert(evaluation);
  journal_->append(journal_record_of(evaluation));
  journal_has_work_ = true;
  // Only values that come faster than this wait for the next commit.
  if (clock_seconds() < next_flush_) return;
  journal_->flush();
  next_flush_ = clock_seconds() + kFlushInterval;
}

void StoredEvaluations::commit() {
  if (journal_has_work_) journal_->commit();
}

void StoredEvaluations::publish(const std::optional<BestPoint>& best, std::string_view version,
                                std::optional<bool> complete) {
  if (!journal_has_work_ || table_.size() == 0) return;
  journal_->flush();
  store_.publish([&](const std::filesystem::path& partial) {
    write_record(partial, header_, table_, {best, complete}, version);
    return true;
  });
  journal_has_work_ = false;
}

}  // namespace cmatune
