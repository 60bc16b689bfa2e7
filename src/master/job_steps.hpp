#pragma once

#include <functional>
#include <map>

#include "master/job.hpp"
#include "master/master.hpp"

namespace cmatune {

/// What a tuning job and a benchmark both do. Each step is false if it was stopped.
class JobSteps {
 public:
  /// The share of a phase that is done.
  using Share = std::function<double()>;
  /// What is shown beside that share.
  using Detail = std::function<std::string()>;

  JobSteps(Log& log, Pool& pool, JobWatcher& watcher) : log_(log), pool_(pool), watcher_(watcher) {}

  /// Before stored results are added to, or shown as those of this objective.
  bool check_objectives();
  bool run_pilot();
  /// Says that `work` begins under that title, or is resumed, and runs what `master` has started.
  bool run_main_phase(Master& master, std::string_view title, std::string_view work,
                      const Share& share, const Detail& detail);
  /// Reports the points that failed in this job, and ends the log.
  JobEnding end(bool complete);

 private:
  bool run_phase(Master& master, const Share& share, const Detail& detail);

  Log& log_;
  Pool& pool_;
  JobWatcher& watcher_;
  std::map<std::string, FailureCount> failures_;
};

}  // namespace cmatune
