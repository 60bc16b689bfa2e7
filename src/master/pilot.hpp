#pragma once

#include <map>

#include "master/master.hpp"
#include "study/log.hpp"

namespace cmatune {

/// The runs that come before tuning on a user's code: they set the scale of the scores, and find
/// the witnesses by which an edit of that code is noticed later.
class Pilot {
 public:
  /// Starts those that the log lacks. No run is logged before witnesses of its instance.
  Pilot(Log& log, Master& master);

  [[nodiscard]] double progress() const { return done_ / total_; }

  /// Puts what has come in order. If the pilot is `whole`, throws for an instance that needed a
  /// finite value and gave none, after dropping its runs, so that corrected code is tried.
  void finish(bool whole);

 private:
  using Instance = std::pair<std::string, int>;

  struct PlannedRun {
    PilotRun name;
    int set;
    int case_index;
    PilotStep step;
    Instance vouched_by;  ///< Whose witnesses must be logged before it.
  };

  Routine run(Master& master);
  void take(const PlannedRun& planned, PilotResults fresh);

  Log& log_;
  PilotResults results_;
  std::vector<PlannedRun> plan_;
  /// What waits for the witnesses of an instance's first run.
  std::map<Instance, PilotResults> held_;
  double done_ = 0;
  double total_ = 0;
};

}  // namespace cmatune
