#include "storage/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cmatune/error.hpp"
#include "storage/results_writer.hpp"
#include "study/confirmation.hpp"
#include "study/pilot.hpp"
#include "study/plan.hpp"
#include "study/signature.hpp"

namespace cmatune {

namespace fs = std::filesystem;

Store::Store(const fs::path& path, Experiment experiment, fs::path origin)
    : path_(followed(path)), experiment_(std::move(experiment)), origin_(std::move(origin)) {
  check_names_a_file(path_);
  load(open_journal_for_reading(path_));
  if (!published_) check_folder_is_writable(path_);
}

void Store::load(std::unique_ptr<Journal> journal) {
  file_identity_ = identity_of(path_);
  results_.reset();
  results_.reset(new Results(path_, std::move(journal), origin_));
  const bool is_new = overview().jobs.empty();
  if (!is_new && overview().format != experiment_.format) {
    experiment_ = parse_experiment(experiment_.text, origin_, overview().format);
  }
  const Experiment before = results_->experiment_;
  if (!is_new) check_extends(before);

  std::vector<Summary> stored =
      std::exchange(overview().summaries, planned_repetitions(experiment_));
  for (std::size_t i = 0; i < summaries().size(); ++i) positions_[summaries()[i].id] = i;
  const bool budget_grew = !is_new && experiment_.evaluations > before.evaluations;
  for (Summary& summary : stored) {
    if (budget_grew) {
      summary.complete = false;
      summary.validation = summary.test = std::nullopt;
    }
    overview().summaries[positions_.at(summary.id)] = std::move(summary);
  }
  results_->file_is_current_ &= !budget_grew;
  results_->experiment_ = experiment_;
  apply_pilot(results_->experiment_, overview().pilot.runs);
  overview().experiment = experiment_.text;
  overview().format = experiment_.format;
  published_ = !results_->journal_ && is_complete(experiment_, overview());
  // Nothing is added to finished results, so any build may show them.
  if (published_) return;
  if (signature_.empty()) signature_ = numerics_signature(experiment_);
  if (!is_new) check_numerics(before);
  overview().signature = signature_;
}

std::string Store::name() const { return (file_identity_ ? path_ : journal_path(path_)).string(); }

void Store::check_extends(const Experiment& stored) const {
  try {
    check_extension(stored, experiment_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} holds another experiment: {}", name(), error.what()));
  }
}

void Store::check_numerics(const Experiment& stored) const {
  const std::string signature =
      stored.text == experiment_.text ? signature_ : numerics_signature(stored);
  if (signature == overview().signature) return;
  throw InputError(fmt::format(
      "this build's numerics differ from those of {} (signature {}, stored {} by version {}); "
      "resume with the build that wrote it, or choose another --output. show, report and export "
      "still read it",
      name(), signature, overview().signature, overview().jobs.back().version));
}

void Store::begin(const Job& job) {
  auto locked = std::make_unique<Journal>(locked_journal(path_));
  try {
    locked->build_index();
  } catch (const DecodeError& error) {
    throw InputError(fmt::format("{} is damaged: {}", journal_path(path_).string(), error.what()));
  }
  const bool is_fresh = !locked->read_overview();
  // Again, since another job may have worked on it until just now.
  load(std::move(locked));
  overview().continues_file |= is_fresh && file_identity_;
  overview().jobs.push_back(job);
  journal().records().start_appending();
  journal().add_overview(overview());
  journal().records().flush();
}

void Store::add_to_pilot(const PilotResults& more) {
  overview().pilot.append(more);
  journal().add_to_pilot(more);
}

void Store::set_pilot(const PilotResults& pilot) {
  overview().pilot = pilot;
  apply_pilot(results_->experiment_, pilot.runs);
  journal().add_overview(overview());
}

Saved Store::saved(const RepetitionId& id) {
  RepetitionData unused;
  return results_->gather(id, unused);
}

void Store::add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                     std::span<const Trace> traces) {
  journal().add_rows(id, first, rows, traces);
}

void Store::add_piece(const RepetitionId& id, Slot slot, const SavedPiece& piece) {
  journal().add_piece(id, slot, piece);
}

void Store::add_progress(const Summary& summary,
                         const std::optional<SearchDistribution>& distribution) {
  overview().summaries[positions_.at(summary.id)] = summary;
  journal().add_progress(summary, distribution);
  if (journal().needs_overview()) journal().add_overview(overview());
}

void Store::add_confirmation(const Confirmation& confirmation) {
  keep_latest(overview().confirmations, confirmation);
  journal().add_confirmation(confirmation);
}

void Store::commit(const Job& job) {
  overview().jobs.back() = job;
  journal().records().commit([&] { journal().add_job(job); });
}

std::uint64_t Store::bytes() const {
  return journal().records().size() + file_identity_.value_or(FileIdentity{}).size;
}

bool Store::withdraw() {
  if (file_identity_ || !pilot().runs.empty() || journal().holds_work()) return false;
  fs::remove(journal_path(path_));
  return true;
}

void Store::suspend(const Job& job) {
  overview().jobs.back() = job;
  journal().add_job(job);
  journal().records().sync();
}

bool Store::publish(const Job& job, const std::function<bool()>& abandon) {
  const bool complete = all_confirmed(experiment_, summaries(), overview().confirmations);
  if (complete) {
    overview().jobs.back() = job;
    journal().records().flush();
  } else {
    suspend(job);
  }
  const bool published = publish_by_rename(path_, file_identity_, [&](const fs::path& partial) {
    return write_results_file(partial, *results_, abandon);
  });
  if (published && complete) fs::remove(journal_path(path_));
  return published;
}

}  // namespace cmatune
