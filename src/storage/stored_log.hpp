#pragma once

#include "storage/results.hpp"
#include "storage/store.hpp"
#include "study/log.hpp"

namespace cmatune {

/// What a stored log needs of whoever runs the job.
struct JobHost {
  /// Its record, as of now.
  std::function<Job()> job = [] { return Job{}; };
  std::function<void(const std::string& line)> say = [](const std::string&) {};
  /// Whether a large file should be left unwritten.
  std::function<bool()> is_interrupted = [] { return false; };
};

/// As in "3m 20s in 2 jobs".
std::string time_spent_text(std::span<const Job> jobs);

/// A study's log in a Store.
class StoredLog final : public Log {
 public:
  /// Reads what is there and changes nothing. Throws InputError unless `experiment` may start or
  /// continue there.
  StoredLog(const std::filesystem::path& path, Experiment experiment, JobHost host = {});

  /// All that is stored, to read.
  [[nodiscard]] Results& results() { return *results_; }

  [[nodiscard]] const Experiment& experiment() const override { return results_->experiment(); }
  [[nodiscard]] std::vector<Summary> summaries() const override { return overview().summaries; }
  [[nodiscard]] std::vector<Confirmation> confirmations() const override {
    return overview().confirmations;
  }
  [[nodiscard]] PilotResults pilot() const override { return overview().pilot; }
  Saved saved(const RepetitionId& id) override { return results_->saved(id); }
  [[nodiscard]] std::string name() const override;
  [[nodiscard]] bool is_published() const override { return published_; }
  [[nodiscard]] bool is_resumed() const override { return overview().jobs.size() > 1; }

  /// Locks the output for as long as this lives. Throws InputError if another job holds it.
  void begin() override;
  void add_to_pilot(const PilotResults& more) override;
  void set_pilot(const PilotResults& pilot) override;
  void add_rows(const RepetitionId& id, Slot first, std::span<const Row> rows,
                std::span<const Trace> traces) override;
  void add_chunk(const RepetitionId& id, Slot slot, const SavedChunk& chunk) override;
  void add_progress(const Summary& summary,
                    const std::optional<SearchDistribution>& distribution) override;
  void add_confirmation(const Confirmation& confirmation) override;
  /// A few seconds later it survives a power cut too.
  void commit() override;
  /// Writes the HDF5 file; the journal goes if the experiment is complete.
  bool end() override;

  /// Ends a job that has failed. If nothing was ever saved, removes the journal, so that it binds
  /// no corrected experiment. Tells whether work is kept.
  bool abandon();

 private:
  [[nodiscard]] Overview& overview() const { return results_->overview(); }
  [[nodiscard]] Journal& journal() const { return *results_->journal(); }
  void load(std::unique_ptr<Journal> journal);
  void check_numerics(const Experiment& stored) const;

  Store store_;
  Experiment wanted_;
  JobHost host_;
  std::string signature_;
  std::unique_ptr<Results> results_;
  bool published_ = false;
  bool begun_ = false;
};

}  // namespace cmatune
