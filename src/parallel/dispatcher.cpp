#include "parallel/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace cmatune {
namespace {

/// After a longer task, the wait for the next one does not matter.
constexpr double kLongestTaskWithQueue = 0.2;

bool is_overdue(double elapsed, double expected) { return elapsed > 2.5 * expected + 2e-3; }

}  // namespace

Dispatcher::Dispatcher(Coordinator& coordinator, Link link, int workers, int local,
                       Ticket& last_ticket)
    : coordinator_(coordinator),
      link_(std::move(link)),
      local_(local),
      last_ticket_(last_ticket),
      workers_(workers) {
  for (int worker = workers - 1; worker >= 0; --worker) idle_.push_back(worker);
}

void Dispatcher::fill(double now) {
  const bool repeatable = coordinator_.tasks_are_repeatable();
  for (std::size_t i = idle_.size(); i-- > 0;) {
    const int worker = idle_[i];
    if (workers_[worker].rests_until > now || workers_[worker].silent) continue;
    Ticket ticket = take_from_silent();
    if (ticket == 0) ticket = open_next_task();
    if (ticket == 0 && repeatable) ticket = take_from_another(now);
    if (ticket == 0) return;
    idle_.erase(idle_.begin() + i);
    give(worker, ticket, now);
  }
  if (!repeatable) return;
  for (int worker = local_; worker < std::ssize(workers_); ++worker) {
    const WorkerState& state = workers_[worker];
    if (state.current == 0 || state.waiting != 0 || state.seconds > kLongestTaskWithQueue ||
        state.times_overtaken > 0 || state.silent) {
      continue;
    }
    const Ticket ticket = open_next_task();
    if (ticket == 0) return;
    give(worker, ticket, now);
  }
}

void Dispatcher::finish(int worker, Ticket ticket, std::string_view reply, double now) {
  const auto entry = open_.extract(ticket);
  if (!entry) return;
  const OpenTask& open = entry.mapped();
  if (open.holders.size() > 1 && open.holders.back() == worker) {
    note_overtaken(open.holders.front(), now);
  }
  if (!is_overdue(now - workers_[worker].started, open.task.seconds)) {
    workers_[worker].times_overtaken = 0;
  }
  for (const int holder : open.holders) {
    if (holder != worker) link_.cancel(holder, ticket);
    release(holder, ticket, now);
  }
  open.task.done(reply);
}

void Dispatcher::set_silent(int worker, bool silent) {
  if (std::exchange(workers_[worker].silent, silent) == silent) return;
  if (silent) {
    silent_.push_back(worker);
  } else {
    std::erase(silent_, worker);
  }
  // Workers were rested for being slower than others, and those have now changed.
  for (WorkerState& state : workers_) {
    state.rests_until = 0;
    state.times_overtaken = 0;
  }
}

Ticket Dispatcher::open_next_task() {
  std::optional<Task> task = coordinator_.next_task();
  if (!task) return 0;
  open_.emplace(++last_ticket_, OpenTask{std::move(*task)});
  return last_ticket_;
}

Ticket Dispatcher::take_waiting(int worker) {
  const Ticket ticket = std::exchange(workers_[worker].waiting, 0);
  if (ticket == 0) return 0;
  link_.cancel(worker, ticket);
  open_.at(ticket).holders.clear();
  return ticket;
}

Ticket Dispatcher::take_from_silent() {
  const auto is_silent = [&](int worker) { return workers_[worker].silent; };
  for (const int worker : silent_) {
    if (const Ticket ticket = take_waiting(worker)) return ticket;
    const Ticket ticket = workers_[worker].current;
    if (ticket != 0 && std::ranges::all_of(open_.at(ticket).holders, is_silent)) return ticket;
  }
  return 0;
}

Ticket Dispatcher::take_from_another(double now) {
  for (int worker = local_; worker < std::ssize(workers_); ++worker) {
    if (const Ticket ticket = take_waiting(worker)) return ticket;
  }
  for (const WorkerState& state : workers_) {
    if (state.current != 0 && is_overdue(now - state.started, state.seconds) &&
        open_.at(state.current).holders.size() == 1) {
      return state.current;
    }
  }
  return 0;
}

void Dispatcher::give(int worker, Ticket ticket, double now) {
  OpenTask& open = open_.at(ticket);
  open.holders.push_back(worker);
  WorkerState& state = workers_[worker];
  if (state.current == 0) {
    state.current = ticket;
    state.started = now;
    state.seconds = open.task.seconds;
  } else {
    state.waiting = ticket;
  }
  link_.start(worker, ticket, open.task.request);
}

void Dispatcher::release(int worker, Ticket ticket, double now) {
  WorkerState& state = workers_[worker];
  const Ticket next = std::exchange(state.waiting, 0);
  if (next == ticket) return;
  state.current = next;
  state.started = now;
  if (next == 0) {
    idle_.push_back(worker);
  } else {
    state.seconds = open_.at(next).task.seconds;
  }
}

// Once may be chance. A worker that is overtaken again and again rests ever longer, up to 62 times
// the delay it caused, so that it costs the others under 2% of their time.
void Dispatcher::note_overtaken(int worker, double now) {
  WorkerState& state = workers_[worker];
  state.times_overtaken = std::min(state.times_overtaken + 1, 6);
  state.rests_until = now + (now - state.started) * ((1 << state.times_overtaken) - 2);
}

}  // namespace cmatune
