#pragma once

#include <filesystem>
#include <memory>

#include "experiment/experiment.hpp"
#include "storage/journal.hpp"
#include "storage/overview.hpp"

namespace cmatune {

class ResultsFile;

/// The results of a study, finished, stopped or running, as they were when opened: its HDF5 file,
/// its journal, or the one continued by the other. Opening reads the overview alone.
/// Whatever is missing, foreign or damaged is an InputError that names the file.
class Results {
 public:
  /// The experiment's relative paths start at `origin`, or else beside the file.
  explicit Results(const std::filesystem::path& path, const std::filesystem::path& origin = {});
  /// For a job: they may be empty, with no job in the overview.
  Results(std::filesystem::path path, std::unique_ptr<Journal> journal,
          const std::filesystem::path& origin);
  ~Results();

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] const Overview& overview() const { return overview_; }
  /// Whether the HDF5 file holds the whole experiment.
  [[nodiscard]] bool complete() const { return complete_; }
  /// Whether a job was writing to it.
  [[nodiscard]] bool running() const { return running_; }

  /// Of the problem's present winner; null if there is none.
  [[nodiscard]] const Confirmation* confirmation(int problem) const;
  /// The share of the inner runs that is done.
  [[nodiscard]] double progress() const;

  /// `summary` is one of the overview's.
  RepetitionData read(const Summary& summary);
  /// Visits each row once, in no fixed order; none if the experiment keeps no traces.
  void visit_traces(const Summary& summary, const TraceVisitor& visit);

  /// Every row that is stored, also of generations that are not whole.
  Saved saved(const RepetitionId& id);

  // What a job changes.
  /// Makes them the results so far of an experiment that extends the stored one.
  void extend_to(const Experiment& experiment);
  void set_pilot(const PilotResults& pilot);
  [[nodiscard]] Overview& overview() { return overview_; }
  /// Null if there is none.
  [[nodiscard]] Journal* journal() const { return journal_.get(); }

 private:
  void open(const std::filesystem::path& origin);
  void merge(Overview from_journal, const std::filesystem::path& origin);
  Saved gather(const RepetitionId& id, RepetitionData& data);

  std::filesystem::path path_;
  std::unique_ptr<Journal> journal_;
  std::unique_ptr<ResultsFile> file_;
  Overview overview_;
  Experiment experiment_;
  /// Whether the file's validations are those of the present budget.
  bool file_is_current_ = true;
  bool complete_ = false;
  bool running_ = false;
};

/// Whether nothing is left to compute.
bool is_complete(const Experiment& experiment, const Overview& overview);

/// Null if there is none.
std::unique_ptr<Journal> open_journal_for_reading(const std::filesystem::path& results);

}  // namespace cmatune
