// One start of a study, for the command and the library alike.
#pragma once

#include "parallel/pool.hpp"
#include "study/log.hpp"

namespace cmatune {

/// Whoever has started a job, and may want to hear of it.
class JobWatcher {
 public:
  virtual ~JobWatcher() = default;

  /// Is called many times a second.
  [[nodiscard]] virtual bool may_go_on() const { return true; }
  virtual void say(const std::string& /*line*/) {}
  /// A phase begins with this share of it done, or ends.
  virtual void begin_phase(double /*share*/) {}
  virtual void end_phase() {}
  [[nodiscard]] virtual bool wants_progress() const { return false; }
  virtual void show_progress(double /*share*/, const std::string& /*detail*/) {}
};

enum class JobEnding { complete, was_complete, stopped_checking, stopped_trying, stopped };

/// Takes the log's experiment as far as it may: checks that the user's code is what it was, unless
/// `same_objective`; tries it out; runs the pilot; tunes, validates and confirms; and ends the log.
JobEnding run_job(Log& log, Pool& pool, JobWatcher& watcher, bool same_objective = false);

}  // namespace cmatune
