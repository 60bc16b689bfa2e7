#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "storage/results.hpp"
#include "study/log.hpp"

namespace cmatune {

/// The output of one job. Results go to the journal as they come, and the HDF5 file is made from
/// it, by rename. So a kill at any moment leaves that file absent or whole, and the job resumable.
class Store final : public Log {
 public:
  /// Reads what is there and changes nothing. Throws InputError unless `experiment`, which was
  /// read from `origin`, may start or continue there.
  Store(const std::filesystem::path& path, Experiment experiment, std::filesystem::path origin);

  /// The one that was given, in the format of what is stored and with the pilot's targets.
  [[nodiscard]] const Experiment& experiment() const { return results_->experiment(); }
  /// The file that holds what is stored, for a message.
  [[nodiscard]] std::string name() const;

  /// The experiment's, with all that was saved.
  [[nodiscard]] const std::vector<Summary>& summaries() const { return overview().summaries; }
  /// All that is stored, to read.
  [[nodiscard]] Results& results() { return *results_; }
  /// Whether the HDF5 file is all there is, and holds the whole experiment.
  [[nodiscard]] bool is_published() const { return published_; }

  /// After `begin`: whether another job came before.
  [[nodiscard]] bool is_resumed() const { return overview().jobs.size() > 1; }

  /// Locks the output for as long as this lives. Throws InputError if another job holds it.
  void begin(const Job& job);

  [[nodiscard]] const PilotResults& pilot() const { return overview().pilot; }
  void add_to_pilot(const PilotResults& more);
  /// Replaces all of it, and sets the targets.
  void set_pilot(const PilotResults& pilot);

  Saved saved(const RepetitionId& id) override;
  void add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                std::span<const Trace> traces) override;
  void add_piece(const RepetitionId& id, Slot slot, const SavedPiece& piece) override;
  void add_progress(const Summary& summary,
                    const std::optional<SearchDistribution>& distribution) override;
  [[nodiscard]] std::vector<Confirmation> confirmations() const override {
    return overview().confirmations;
  }
  void add_confirmation(const Confirmation& confirmation) override;

  /// Call this often. What was added before survives a kill, and a few seconds later a power cut.
  void commit(const Job& job);

  /// Of the journal and the file together.
  [[nodiscard]] std::uint64_t bytes() const;

  /// Ends a job that has failed. If nothing was ever saved, removes the journal, so that it binds
  /// no corrected experiment, and returns true.
  bool withdraw();
  /// Ends the job without writing the HDF5 file.
  void suspend(const Job& job);
  /// Ends the job by writing it; the journal goes if the experiment is complete. False if `abandon`
  /// said so first.
  bool publish(const Job& job, const std::function<bool()>& abandon);

 private:
  [[nodiscard]] Overview& overview() const { return results_->overview_; }
  [[nodiscard]] Journal& journal() const { return *results_->journal_; }
  void load(std::unique_ptr<Journal> journal);
  void check_extends(const Experiment& stored) const;
  void check_numerics(const Experiment& stored) const;

  std::filesystem::path path_;
  Experiment experiment_;
  std::filesystem::path origin_;
  std::string signature_;
  std::unique_ptr<Results> results_;
  std::optional<FileIdentity> file_identity_;
  std::map<RepetitionId, std::size_t> positions_;
  bool published_ = false;
};

}  // namespace cmatune
