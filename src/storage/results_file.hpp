#pragma once

#include <filesystem>
#include <map>

#include "storage/hdf5.hpp"
#include "storage/journal.hpp"
#include "storage/overview.hpp"
#include "target/target.hpp"

namespace cmatune {

bool is_benchmark_file(const hdf5::Group& file);

/// The HDF5 file alone, as docs/file-format.md describes it. Most callers want `Results`.
class ResultsFile {
 public:
  /// Throws std::runtime_error, also if it is not one of ours.
  ResultsFile(const std::filesystem::path& path, const std::filesystem::path& origin);

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] const Overview& overview() const { return overview_; }
  /// Null if it holds no candidate of that repetition.
  [[nodiscard]] const Summary* find(const RepetitionId& id) const;

  [[nodiscard]] RepetitionData read(const Summary& summary) const;
  void visit_traces(const Summary& summary, const CaseSet& cases, const TraceVisitor& visit) const;

 private:
  [[nodiscard]] hdf5::Group group_of(const RepetitionId& id) const;

  hdf5::Group file_;
  Experiment experiment_;
  Overview overview_;
  std::map<RepetitionId, std::size_t> positions_;
};

}  // namespace cmatune
