#include "storage/stored_log.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "cmatune/error.hpp"
#include "storage/results_writer.hpp"
#include "study/confirmation.hpp"
#include "study/signature.hpp"

namespace cmatune {

std::string time_spent_text(std::span<const Job> jobs) {
  double seconds = 0;
  for (const Job& job : jobs) seconds += job.seconds;
  return fmt::format("{} in {}", duration_text(seconds), counted(std::ssize(jobs), "job"));
}

StoredLog::StoredLog(const std::filesystem::path& path, Experiment experiment, JobHost host)
    : store_(path), wanted_(std::move(experiment)), host_(std::move(host)) {
  load(open_journal_for_reading(store_.path()));
  if (!published_) check_folder_is_writable(store_.path());
}

void StoredLog::load(std::unique_ptr<Journal> journal) {
  results_.reset();
  results_ = std::make_unique<Results>(store_.path(), std::move(journal), wanted_.origin);
  const bool is_new = overview().jobs.empty();
  if (!is_new && overview().format != wanted_.format) {
    wanted_ = parse_experiment(wanted_.text, wanted_.origin, overview().format);
  }
  const Experiment stored = experiment();
  try {
    if (!is_new) check_extension(stored, wanted_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} holds another experiment: {}", name(), error.what()));
  }
  results_->extend_to(wanted_);
  published_ = results_->journal() == nullptr && is_complete(wanted_, overview());
  // Nothing is added to finished results, so any build may show them.
  if (published_) return;
  if (signature_.empty()) signature_ = numerics_signature(wanted_);
  if (!is_new) check_numerics(stored);
  overview().signature = signature_;
}

std::string StoredLog::name() const {
  return (store_.file() ? store_.path() : journal_path(store_.path())).string();
}

void StoredLog::check_numerics(const Experiment& stored) const {
  const std::string signature =
      stored.text == wanted_.text ? signature_ : numerics_signature(stored);
  if (signature == overview().signature) return;
  throw InputError(fmt::format(
      "this build's numerics differ from those of {} (signature {}, stored {} by version {}); "
      "resume with the build that wrote it, or choose another --output. show, report and export "
      "still read it",
      name(), signature, overview().signature, overview().jobs.back().version));
}

void StoredLog::begin() {
  auto locked = std::make_unique<Journal>(store_.lock_journal());
  try {
    locked->build_index();
  } catch (const DecodeError& error) {
    throw InputError(
        fmt::format("{} is damaged: {}", journal_path(store_.path()).string(), error.what()));
  }
  const bool is_fresh = !locked->read_overview();
  // Again, since another job may have worked on it until just now.
  load(std::move(locked));
  overview().continues_file |= is_fresh && store_.file();
  overview().jobs.push_back(host_.job());
  journal().records().start_appending();
  journal().add_overview(overview());
  journal().records().flush();
  begun_ = true;
}

void StoredLog::add_to_pilot(const PilotResults& more) {
  overview().pilot.append(more);
  journal().add_to_pilot(more);
}

void StoredLog::set_pilot(const PilotResults& pilot) {
  results_->set_pilot(pilot);
  journal().add_overview(overview());
}

void StoredLog::add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                         std::span<const Trace> traces) {
  journal().add_rows(id, first, rows, traces);
}

void StoredLog::add_chunk(const RepetitionId& id, Slot slot, const SavedChunk& chunk) {
  journal().add_chunk(id, slot, chunk);
}

void StoredLog::add_progress(const Summary& summary,
                             const std::optional<SearchDistribution>& distribution) {
  overview().summaries[position_of(wanted_, summary.id)] = summary;
  journal().add_progress(summary, distribution);
  if (journal().needs_overview()) journal().add_overview(overview());
}

void StoredLog::add_confirmation(const Confirmation& confirmation) {
  keep_latest(overview().confirmations, confirmation);
  journal().add_confirmation(confirmation);
}

void StoredLog::commit() {
  overview().jobs.back() = host_.job();
  journal().records().commit([&] { journal().add_job(overview().jobs.back()); });
}

bool StoredLog::end() {
  // Larger results take too long to write for a job that has been told to stop.
  constexpr std::uint64_t kLargestQuickWrite = 1'000'000'000;
  const std::uint64_t bytes =
      journal().records().size() + store_.file().value_or(FileIdentity{}).size;
  const bool is_large = bytes > kLargestQuickWrite;
  const bool complete = all_confirmed(wanted_, overview().summaries, overview().confirmations);
  overview().jobs.back() = host_.job();
  journal().add_job(overview().jobs.back());
  complete ? journal().records().flush() : journal().records().sync();
  if (is_large && !complete) return false;
  if (is_large)
    host_.say(fmt::format("Writing {} to {}.", size_text(bytes), store_.path().string()));
  const bool published = store_.publish([&](const std::filesystem::path& partial) {
    return write_results_file(partial, *results_,
                              [&] { return is_large && host_.is_interrupted(); });
  });
  if (published && complete) store_.remove_journal();
  return published;
}

bool StoredLog::abandon() {
  if (!begun_) return false;
  if (store_.file() || !overview().pilot.runs.empty() || journal().holds_work()) return true;
  store_.remove_journal();
  return false;
}

}  // namespace cmatune
