// IOHprofiler's format, as IOHanalyzer and iohinspector read it.
#pragma once

#include <map>
#include <set>

#include "analysis/output.hpp"
#include "logs/optimiser_log.hpp"

namespace cmatune {

/// iohinspector holds an instance's number in 16 bits, so larger ones get the highest that are
/// free.
class IohInstances {
 public:
  explicit IohInstances(const std::set<int>& instances);

  [[nodiscard]] int number_of(int instance) const;
  /// Empty if all keep their numbers. `owner` completes "those of …".
  [[nodiscard]] std::string warning(std::string_view owner) const;

 private:
  std::map<int, int> stand_ins_;
};

void add_ioh_files(const OptimiserLog& log, const IohInstances& instances,
                   const std::filesystem::path& folder, std::vector<FolderFile>& files);

/// IOHexperimenter names the suite only of problems that were taken from one. This finds it from
/// the function's name.
FunctionName known_ioh_function(FunctionName function, bool is_maximised);

/// The runs of one JSON index, with the data files that it names. Throws InputError.
OptimiserLog read_ioh_index(const std::filesystem::path& index);

}  // namespace cmatune
