// The two sides of a parallel job. Tasks and replies are bytes (base/wire.hpp), so the same
// code runs on threads and on ranks.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/wire.hpp"

namespace cmatune {

/// Long work calls this every millisecond or so, also while it waits, and lets its exceptions pass:
/// that is how a task is abandoned.
using Heartbeat = std::function<void()>;

/// Each thread or rank has its own. An exception ends the whole job.
class Worker {
 public:
  virtual ~Worker() = default;

  virtual Bytes work(std::string_view request, const Heartbeat& heartbeat) = 0;
};

/// `setup` is what `Pool::run` was given.
using WorkerFactory = std::function<std::unique_ptr<Worker>(std::string_view setup)>;

struct Task {
  Bytes request;
  /// A guess. A task that takes several times as long counts as held up.
  double seconds = 1;
  /// Called once.
  std::function<void(std::string_view reply)> done;
};

/// Decides what is worked on. Its functions, and each `Task::done`, are called from various
/// threads of rank 0, one call at a time. Workers wait for them, so they should be quick.
class Coordinator {
 public:
  virtual ~Coordinator() = default;

  /// Empty if nothing is ready now.
  virtual std::optional<Task> next_task() = 0;

  /// Once this holds, tasks under way are abandoned.
  [[nodiscard]] virtual bool finished() const = 0;

  /// Called about 50 times a second.
  virtual void tick() {}

  /// Whether a task may be started on a second worker when the first is slow. That of a rank which
  /// has gone silent always is.
  [[nodiscard]] virtual bool tasks_are_repeatable() const { return true; }
};

}  // namespace cmatune
