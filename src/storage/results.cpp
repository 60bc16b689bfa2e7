#include "storage/results.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <tuple>
#include <utility>

#include "cmatune/error.hpp"
#include "storage/results_file.hpp"
#include "storage/soundness.hpp"
#include "storage/store.hpp"
#include "study/confirmation.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

/// Turns whatever a damaged file throws into one message.
auto reading(const std::filesystem::path& file, const auto& action) {
  try {
    return action();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is not a cmatune results file, or is damaged: {}",
                                 file.string(), error.what()));
  }
}

}  // namespace

bool is_complete(const Experiment& experiment, const Overview& overview) {
  // Format 1 was complete without confirmations.
  return experiment.format == 1
             ? std::ranges::all_of(overview.summaries, &Summary::complete)
             : all_confirmed(experiment, overview.summaries, overview.confirmations);
}

std::unique_ptr<Journal> open_journal_for_reading(const std::filesystem::path& results) {
  try {
    return std::make_unique<Journal>(File(journal_path(results), O_RDONLY));
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return nullptr;
    throw InputError(error.what());
  }
}

// The journal is opened first: a job that is finishing removes it only once the file is there.
Results::Results(const std::filesystem::path& path, const std::filesystem::path& origin)
    : path_(output_named_by(path)), journal_(open_journal_for_reading(path_)) {
  open(origin.empty() ? path_ : origin);
  set_pilot(overview_.pilot);
  if (!overview_.jobs.empty()) return;
  throw InputError(journal_ ? fmt::format("{} holds no results yet", journal_path(path_).string())
                            : fmt::format("{} does not exist", path_.string()));
}

Results::Results(std::filesystem::path path, std::unique_ptr<Journal> journal,
                 const std::filesystem::path& origin)
    : path_(std::move(path)), journal_(std::move(journal)) {
  open(origin);
}

Results::~Results() = default;

void Results::open(const std::filesystem::path& origin) {
  std::optional<Overview> from_journal;
  if (journal_) {
    running_ = journal_->records().file().is_locked_elsewhere();
    from_journal = reading(journal_path(path_), [&] { return journal_->read_overview(); });
  }
  if (identity_of(path_)) {
    reading(path_, [&] {
      if (!S_ISREG(File(path_, O_RDONLY).status().st_mode))
        throw hdf5::Error("it is no plain file");
      file_ = std::make_unique<ResultsFile>(path_, origin);
      overview_ = file_->overview();
      experiment_ = file_->experiment();
      check_overview(overview_, experiment_);
    });
    complete_ = is_complete(experiment_, overview_);
  }
  if (!from_journal) return;
  if (from_journal->continues_file && !file_) {
    throw InputError(
        fmt::format("{} continues {}, which is missing; put that back, or delete the "
                    "journal to start anew",
                    journal_path(path_).string(), path_.string()));
  }
  merge(std::move(*from_journal), origin);
}

void Results::merge(Overview from_journal, const std::filesystem::path& origin) {
  Overview from_file = std::exchange(overview_, std::move(from_journal));
  Experiment file_experiment = experiment_;
  reading(journal_path(path_), [&] {
    experiment_ = parse_experiment(overview_.experiment, origin, overview_.format);
    check_overview(overview_, experiment_);
  });
  if (!file_) return;
  // The journal is the newer of the two, unless it was cut short or copied too early.
  const bool file_is_newer = from_file.jobs.size() > overview_.jobs.size();
  try {
    file_is_newer ? check_extension(experiment_, file_experiment)
                  : check_extension(file_experiment, experiment_);
  } catch (const InputError&) {
    throw InputError(fmt::format("{} and {} belong to different experiments; move one away",
                                 path_.string(), journal_path(path_).string()));
  }
  if (file_is_newer) {
    overview_ = std::move(from_file);
    experiment_ = std::move(file_experiment);
    overview_.continues_file = true;
    return;
  }
  file_is_current_ = file_experiment.evaluations == experiment_.evaluations;
  complete_ &= file_is_current_ && from_file.summaries.size() == overview_.summaries.size();
  for (Summary& summary : overview_.summaries) {
    const Summary* const stored = file_->find(summary.id);
    if (stored != nullptr && file_is_current_ &&
        std::tie(stored->candidates, stored->complete) >
            std::tie(summary.candidates, summary.complete)) {
      summary = *stored;
      overview_.continues_file = true;
    }
  }
  for (const Confirmation& stored : from_file.confirmations) {
    if (confirmation(problem_index(experiment_, stored.winner)) == nullptr) {
      keep_latest(overview_.confirmations, stored);
    }
  }
}

void Results::extend_to(const Experiment& experiment) {
  const bool budget_grew =
      !overview_.jobs.empty() && experiment.evaluations > experiment_.evaluations;
  for (Summary& summary : std::exchange(overview_.summaries, planned_repetitions(experiment))) {
    if (budget_grew) {
      summary.complete = false;
      summary.validation = summary.test = std::nullopt;
    }
    overview_.summaries.at(position_of(experiment, summary.id)) = std::move(summary);
  }
  file_is_current_ &= !budget_grew;
  experiment_ = with_pilot(experiment, overview_.pilot.runs);
  overview_.experiment = experiment.text;
  overview_.format = experiment.format;
}

void Results::set_pilot(const PilotResults& pilot) {
  overview_.pilot = pilot;
  experiment_ = with_pilot(std::move(experiment_), pilot.runs);
}

Saved Results::saved(const RepetitionId& id) {
  RepetitionData unused;
  return gather(id, unused);
}

const Confirmation* Results::confirmation(int problem) const {
  return confirmation_of(experiment_, problem, overview_.summaries, overview_.confirmations);
}

double Results::progress() const {
  return share_done(experiment_, overview_.summaries, overview_.confirmations);
}

Saved Results::gather(const RepetitionId& id, RepetitionData& data) {
  Saved saved;
  if (const Summary* const stored = file_ ? file_->find(id) : nullptr) {
    reading(path_, [&] {
      data = file_->read(*stored);
      check_repetition(data, experiment_, id);
    });
    if (!file_is_current_) data.validation = {};
  }
  for (const Row& row : std::exchange(data.rows, {})) {
    saved.rows.emplace_hint(saved.rows.end(), Slot{Phase::tuning, std::ssize(saved.rows)}, row);
  }
  if (journal_)
    reading(journal_path(path_), [&] { journal_->read(id, saved, data.distributions); });
  return saved;
}

RepetitionData Results::read(const Summary& summary) {
  RepetitionData data;
  Saved saved = gather(summary.id, data);
  const auto rows_of = [&](Phase phase, std::size_t count) {
    std::vector<Row> rows;
    rows.reserve(count);
    for (auto next = saved.rows.find({phase, 0}); rows.size() < count; ++next) {
      if (next == saved.rows.end() || next->first != Slot{phase, std::ssize(rows)}) {
        throw std::runtime_error("candidates are missing");
      }
      rows.push_back(std::move(next->second));
    }
    return rows;
  };
  reading(journal_path(path_), [&] {
    data.rows = rows_of(Phase::tuning, summary.candidates);
    if (!summary.complete) {
      data.validation = {};
    } else if (data.validation.own.tuned.empty()) {
      const auto trials = validation_trials(experiment_, problem_of(experiment_, summary.id), {});
      data.validation =
          validation_of(*experiment_.target, trials, rows_of(Phase::validation, trials.size()));
    }
    if (journal_) check_repetition(data, experiment_, summary.id);
  });
  if (summary.validation) data.validation.own.solved = summary.validation->solved;
  if (summary.test) data.validation.held_out.solved = summary.test->solved;
  data.distributions.resize(std::min<std::size_t>(data.distributions.size(), summary.generations));
  return data;
}

void Results::visit_traces(const Summary& summary, const TraceVisitor& visit) {
  if (experiment_.traces != Traces::runs) return;
  const CaseSet& cases = *problem_of(experiment_, summary.id).own;
  // The visitor's own errors say nothing about these files.
  struct FromVisitor {
    std::exception_ptr error;
  };
  std::vector<bool> seen(summary.candidates);
  const TraceVisitor visit_once = [&](std::int64_t row, const Trace& trace) {
    if (std::max({std::ssize(trace.run_values), std::ssize(trace.run_costs),
                  std::ssize(trace.final_values)}) > cases.runs_per_candidate())
      throw DecodeError();
    if (row >= summary.candidates || seen[row]) return;
    seen[row] = true;
    try {
      visit(row, trace);
    } catch (...) {
      throw FromVisitor{std::current_exception()};
    }
  };
  try {
    if (const Summary* const stored = file_ ? file_->find(summary.id) : nullptr) {
      reading(path_, [&] { file_->visit_traces(*stored, cases, visit_once); });
    }
    reading(journal_path(path_), [&] {
      if (journal_) journal_->visit_traces(summary.id, visit_once);
      if (std::ranges::count(seen, false) > 0) throw std::runtime_error("traces are missing");
    });
  } catch (const FromVisitor& failure) {
    std::rethrow_exception(failure.error);
  }
}

}  // namespace cmatune
