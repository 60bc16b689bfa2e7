#pragma once

#include <functional>
#include <map>
#include <vector>

#include "parallel/mailbox.hpp"
#include "parallel/work.hpp"

namespace cmatune {

/// Decides which worker holds which task. It knows neither threads nor MPI, and reads no clock.
///
/// A distant worker holds a second task, so that it never waits for rank 0. A worker with nothing
/// to do takes over such a task, or else repeats one that is overdue; the first reply counts.
/// The tasks of a silent worker go to the others, even those that are not repeatable.
class Dispatcher {
 public:
  struct Link {
    std::function<void(int worker, Ticket, const Bytes& request)> start;
    std::function<void(int worker, Ticket)> cancel;
  };

  /// The first `local` of the workers are threads of this process. Tickets follow `last_ticket`.
  Dispatcher(Coordinator& coordinator, Link link, int workers, int local, Ticket& last_ticket);

  /// Hands out all that can be handed out.
  void fill(double now);

  /// Ignores a reply that is no longer wanted.
  void finish(int worker, Ticket ticket, std::string_view reply, double now);

  /// Gives the worker no new task before that time.
  void rest(int worker, double until) { workers_[worker].rests_until = until; }

  /// A silent worker gets no task. Should it still reply first, that counts.
  void set_silent(int worker, bool silent);

 private:
  struct WorkerState {
    Ticket current = 0;
    Ticket waiting = 0;
    double started = 0;
    double seconds = 0;  ///< Expected for the current task.
    double rests_until = 0;
    int times_overtaken = 0;  ///< Since it last finished a task in time.
    bool silent = false;
  };
  struct OpenTask {
    Task task;
    std::vector<int> holders;
  };

  Ticket open_next_task();
  Ticket take_waiting(int worker);
  Ticket take_from_silent();
  Ticket take_from_another(double now);
  void give(int worker, Ticket ticket, double now);
  void release(int worker, Ticket ticket, double now);
  void note_overtaken(int worker, double now);

  Coordinator& coordinator_;
  Link link_;
  int local_;
  Ticket& last_ticket_;
  std::vector<WorkerState> workers_;
  /// The last to fall idle is served first, since it is still awake.
  std::vector<int> idle_;
  std::vector<int> silent_;
  std::map<Ticket, OpenTask> open_;
};

}  // namespace cmatune
