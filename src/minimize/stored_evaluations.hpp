#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "experiment/experiment.hpp"
#include "minimize/minimization.hpp"
#include "minimize/record_file.hpp"
#include "storage/record_file.hpp"
#include "storage/store.hpp"

namespace cmatune {

/// What `minimize` is asked to do, but for its settings.
struct MinimizeJob {
  const Experiment& experiment;
  int set;          ///< A `case_set_index`.
  Problem problem;  ///< That set's.
  int case_index;
  std::uint64_t seed;
};

/// The lines of `RecordHeader::job` that come before the settings.
std::string objective_lines(const Problem& problem, int case_index, std::uint64_t seed);

/// The log of `minimize` in a Store.
class StoredEvaluations final : public EvaluationLog {
 public:
  /// Locks the output and reads what is there. Throws InputError if that is another job's.
  StoredEvaluations(const std::filesystem::path& path, const MinimizeJob& job);
  ~StoredEvaluations() override;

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
  /// Ends the job by writing the HDF5 file. `complete` is false for a run that was stopped.
  void publish(const std::optional<BestPoint>& best, std::string_view version,
               std::optional<bool> complete = {});

 private:
  void read(const MinimizeJob& job);
  void take_job_text(std::string_view stored);
  void check_problem(const MinimizeJob& job) const;

  Store store_;
  const std::filesystem::path& path_ = store_.path();
  std::string objective_lines_;
  RecordHeader stored_;
  RecordHeader header_;
  std::optional<Settings> settings_;
  std::optional<RecordFile> journal_;
  bool journal_has_job_ = false;
  bool journal_has_work_ = true;
  double next_flush_ = 0;
};

}  // namespace cmatune
