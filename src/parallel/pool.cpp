// No thread is the master. Whichever holds the lock reads the mail, calls the coordinator and hands
// out tasks, so nobody waits for a thread to wake up. The thread that called `run` only steps in
// now and then, in case all others are deep in a task.
#include "parallel/pool.hpp"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <thread>
#include <utility>

#include "cmatune/error.hpp"
#include "parallel/dispatcher.hpp"
#include "parallel/liveness.hpp"
#include "parallel/polling.hpp"

namespace cmatune {

class Pool::Run {
 public:
  Run(Pool& pool, const Bytes& setup, Coordinator& coordinator)
      : pool_(pool),
        setup_(setup),
        coordinator_(coordinator),
        local_workers_(pool.threads_),
        dispatcher_(coordinator,
                    {std::bind_front(&Run::start, this), std::bind_front(&Run::cancel, this)},
                    pool.workers(), pool.threads_, pool.last_ticket_) {}

  void supervise() {
    std::vector<std::jthread> threads;
    std::unique_lock lock(pool_.mutex_);
    pool_.run_ = this;
    guarded([&] {
      tell_ranks(Subject::begin, setup_);
      for (int i = 0; i < pool_.threads_; ++i) threads.emplace_back([this, i] { work(i); });
    });
    for (step(); !over_; step()) ended_.wait_for(lock, Seconds(has_ranks() ? 2e-3 : kTick));
    pool_.run_ = nullptr;
    tell_ranks(Subject::end, {});
    if (error_) std::rethrow_exception(error_);
  }

  /// Needs the lock.
  void step() {
    guarded([&] {
      const double now = clock_seconds();
      if (now >= next_tick_) tick(now);
      if (has_ranks()) read_mail(now);
      if (!coordinator_.finished()) dispatcher_.fill(clock_seconds());
      if (coordinator_.finished()) end();
    });
  }

 private:
  static constexpr double kTick = 0.02;

  /// Where a thread finds its task.
  struct WorkerThread {
    std::optional<Bytes> request;
    std::atomic<Ticket> ticket = 0;
    std::condition_variable filled;
  };

  [[nodiscard]] bool has_ranks() const { return pool_.ranks() > 1; }
  [[nodiscard]] int rank_of(int worker) const { return worker - pool_.threads_ + 1; }
  [[nodiscard]] int worker_of(int rank) const { return rank + pool_.threads_ - 1; }

  void guarded(const auto& action) {
    if (over_) return;
    try {
      action();
    } catch (...) {
      error_ = std::current_exception();
      end();
    }
  }

  void end() {
    over_ = true;
    for (WorkerThread& thread : local_workers_) {
      thread.ticket = 0;
      thread.filled.notify_one();
    }
    ended_.notify_one();
  }

  void tell_ranks(Subject subject, const Bytes& body) {
    for (int rank = 1; rank < pool_.ranks(); ++rank) pool_.mailbox_->send({rank, subject, 0, body});
  }

  void start(int worker, Ticket ticket, const Bytes& request) {
    if (worker >= pool_.threads_) {
      return pool_.mailbox_->send({rank_of(worker), Subject::task, ticket, request});
    }
    local_workers_[worker].request = request;
    local_workers_[worker].ticket = ticket;
    local_workers_[worker].filled.notify_one();
  }

  void cancel(int worker, Ticket ticket) {
    if (worker >= pool_.threads_) {
      return pool_.mailbox_->send({rank_of(worker), Subject::cancel, ticket});
    }
    local_workers_[worker].request.reset();
    local_workers_[worker].ticket = 0;
  }

  void tick(double now) {
    // With so much mail, a task on rank 0 would crawl and hold up its generation.
    constexpr double kBusyShare = 0.25;
    const double share = std::exchange(mail_seconds_, 0) / (now - next_tick_ + kTick);
    mail_share_ += (share - mail_share_) / 4;
    if (mail_share_ > kBusyShare) dispatcher_.rest(0, now + 2 * kTick);
    next_tick_ = now + kTick;
    coordinator_.tick();
  }

  void read_mail(double start) {
    double now = start;
    while (now < start + kTick && !coordinator_.finished()) {
      const std::optional<Message> message = pool_.mailbox_->liveness().poll();
      if (!message) {
        if (now >= next_check_) check_ranks(now);
        break;
      }
      if (message->subject == Subject::bad_input) throw InputError(message->body);
      if (message->subject == Subject::failure) throw std::runtime_error(message->body);
      if (message->subject == Subject::hello) pool_.note(decode<Place>(message->body));
      if (message->subject == Subject::reply) {
        dispatcher_.finish(worker_of(message->rank), message->ticket, message->body, now);
        dispatcher_.fill(now);
      }
      last_event_ = now = clock_seconds();
    }
    mail_seconds_ += now - start;
  }

  void check_ranks(double now) {
    next_check_ = now + kTick;
    pool_.mailbox_->liveness().check(now);
    for (int rank = 1; rank < pool_.ranks(); ++rank) {
      dispatcher_.set_silent(worker_of(rank), pool_.mailbox_->liveness().is_silent(rank));
    }
  }

  void work(int index) {
    WorkerThread& thread = local_workers_[index];
    std::unique_ptr<Worker> worker;
    std::unique_lock lock(pool_.mutex_);
    while (!over_) {
      if (!thread.request) {
        wait(thread, lock);
        continue;
      }
      const Bytes request = *std::exchange(thread.request, std::nullopt);
      const Ticket ticket = thread.ticket;
      lock.unlock();
      try {
        if (!worker) worker = pool_.factory_(setup_);
        const Bytes reply = worker->work(request, heartbeat(thread, ticket));
        lock.lock();
        last_event_ = clock_seconds();
        guarded([&] { dispatcher_.finish(index, ticket, reply, last_event_); });
      } catch (const Abandoned&) {
        lock.lock();
      } catch (...) {
        lock.lock();
        guarded([] { throw; });
      }
      step();
    }
  }

  void wait(WorkerThread& thread, std::unique_lock<std::mutex>& lock) {
    if (!has_ranks()) return thread.filled.wait(lock);
    if (const Seconds pause = polling_pause(clock_seconds() - last_event_); pause.count() > 0) {
      thread.filled.wait_for(lock, pause);
    } else {
      lock.unlock();
      std::this_thread::yield();
      lock.lock();
    }
    step();
  }

  Heartbeat heartbeat(const WorkerThread& thread, Ticket ticket) {
    return [this, &thread, ticket, next_look = 0.0]() mutable {
      if (has_ranks() && clock_seconds() >= next_look) {
        const std::scoped_lock lock(pool_.mutex_);
        step();
        next_look = clock_seconds() + kMailInterval;
      }
      if (thread.ticket != ticket) throw Abandoned();
    };
  }

  Pool& pool_;
  const Bytes& setup_;
  Coordinator& coordinator_;
  std::vector<WorkerThread> local_workers_;
  Dispatcher dispatcher_;
  std::condition_variable ended_;
  bool over_ = false;
  std::exception_ptr error_;
  double next_tick_ = 0;
  double next_check_ = 0;
  double last_event_ = clock_seconds();
  double mail_seconds_ = 0;
  double mail_share_ = 0;
};

int available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::thread::hardware_concurrency());  // More than a cpu_set_t holds.
}

Pool::Pool(WorkerFactory factory, int threads, Mailbox* mailbox)
    : factory_(std::move(factory)), threads_(threads), mailbox_(mailbox) {
  note(this_place());
}

void Pool::run(const Bytes& setup, Coordinator& coordinator) {
  Run(*this, setup, coordinator).supervise();
}

void Pool::wake() {
  const std::scoped_lock lock(mutex_);
  if (run_ != nullptr) run_->step();
}

void Pool::note(const Place& place) {
  hosts_.insert(place.host);
  instruction_sets_.insert(place.instruction_set);
}

}  // namespace cmatune
