// Getting a cost out of a user's program.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "parallel/work.hpp"
#include "process/conversation.hpp"
#include "process/flush_watch.hpp"
#include "process/patience.hpp"

namespace cmatune {

struct RunnerProgram {
  std::vector<std::string> words;
  /// Where it runs.
  std::filesystem::path folder;
  /// Whether one process reads the arguments of many runs, a line each.
  bool keep_alive = false;
  Patience patience = {};
};

struct RunnerReply {
  double cost = std::numeric_limits<double>::infinity();
  /// Empty if all went well. Otherwise it completes "the runner …".
  std::string failure = {};
  std::string error_output = {};
};

/// Used by one thread. Whatever it started ends with it, or with a failure.
class RunnerCalls {
 public:
  /// `program` must outlive it.
  explicit RunnerCalls(const RunnerProgram& program) : program_(program) {}

  /// The first attempt that gives a cost, or else the last.
  RunnerReply call(const std::vector<std::string>& arguments, const Heartbeat& heartbeat);

  /// As `call`, but it also ends the input of a kept runner to see that no second cost follows.
  /// Later, such a line would pass for the cost of the next run.
  RunnerReply call_as_trial(const std::vector<std::string>& arguments, const Heartbeat& heartbeat);

 private:
  RunnerReply start_one(const std::vector<std::string>& arguments, const Heartbeat& heartbeat);
  RunnerReply ask_kept(const std::vector<std::string>& arguments, const Heartbeat& heartbeat);
  [[nodiscard]] RunnerReply timed_out(Conversation& runner) const;
  void end_processes();

  const RunnerProgram& program_;
  std::optional<Reaper> reaper_;
  std::optional<Conversation> kept_;
  FlushWatch flush_watch_;
};

}  // namespace cmatune
