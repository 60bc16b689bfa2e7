#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "experiment/experiment.hpp"
#include "storage/minimize_record.hpp"
#include "storage/record_file.hpp"
#include "study/minimization.hpp"

namespace cmatune {

/// What `minimize` is asked to do, but for its settings.
struct MinimizeJob {
  const Experiment& experiment;
  Problem problem;  ///< One of the experiment's `scored_problems`.
  int case_index;
  std::uint64_t seed;
};

/// The output of `minimize`. Like a study's, it is a journal while the job runs, and becomes an
/// HDF5 file by rename.
class EvaluationStore final : public EvaluationLog {
 public:
  /// Locks the output and reads what is there. Throws InputError if that is another job's.
  EvaluationStore(const std::filesystem::path& path, const MinimizeJob& job);
  ~EvaluationStore() override;

  /// Those that the recorded evaluations were made with, if there are any.
  [[nodiscard]] const std::optional<Settings>& settings() const { return settings_; }

  /// False for a record of format 1, which does not say what box and time-out it was made with.
  [[nodiscard]] bool has_checked_problem() const { return !stored_.experiment.empty(); }

  /// Before anything is added.
  void begin(const Settings& settings);
  void set_origin(const SearchOrigin& origin) override;
  void add(const Evaluation& evaluation) override;

  /// Call this often. What was added before survives a kill, and a few seconds later a power cut.
  void commit();
  /// Ends the job by writing the HDF5 file.
  void publish(const std::optional<BestPoint>& best, std::string_view version);

 private:
  void read(const MinimizeJob& job);
  void read_journal_record(std::string_view record);
  void take_job_text(std::string_view stored);
  void check_problem(const MinimizeJob& job) const;

  std::filesystem::path path_;
  /// The lines of `RecordHeader::job` that come before the settings.
  std::string objective_lines_;
  RecordHeader stored_;
  RecordHeader header_;
  std::optional<Settings> settings_;
  std::optional<RecordFile> journal_;
  std::optional<FileIdentity> file_identity_;
  bool journal_has_job_ = false;
  bool journal_has_work_ = true;
  double next_flush_ = 0;
};

}  // namespace cmatune
