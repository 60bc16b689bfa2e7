#include "parallel/serve.hpp"

#include <unistd.h>

#include <array>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "cmatune/error.hpp"
#include "parallel/polling.hpp"
#include "simd/isa.hpp"

namespace cmatune {
namespace {

class Server {
 public:
  Server(Mailbox& mailbox, const WorkerFactory& factory) : factory_(factory), mailbox_(mailbox) {}

  void run() {
    reporting([&] { send({0, Subject::hello, 0, encode(this_place())}); });
    const std::jthread reader([this](const std::stop_token& stop) { keep_reading_mail(stop); });
    double idle_since = clock_seconds();
    for (Orders orders = take_orders(); !orders.dismissed; orders = take_orders()) {
      if (orders.setup) {
        worker_.reset();
        setup_ = std::move(*orders.setup);
      }
      if (orders.task) {
        reporting([this, &task = *orders.task] { work(task); });
        idle_since = clock_seconds();
      } else {
        pause_after(clock_seconds() - idle_since);
      }
    }
    worker_.reset();
    send({0, Subject::goodbye});
    // mpirun can crash if a job is aborted while some of its ranks are in MPI_Finalize.
    for (const double start = clock_seconds(); !take_orders().released;) {
      pause_after(clock_seconds() - start);
    }
  }

 private:
  struct Orders {
    std::optional<Bytes> setup;  ///< If it has changed.
    std::optional<Message> task;
    bool dismissed = false;
    bool released = false;
  };

  void reporting(const auto& action) {
    try {
      action();
    } catch (const Abandoned&) {
      return;
    } catch (const InputError& error) {
      send({0, Subject::bad_input, 0, error.what()});
    } catch (const std::exception& error) {
      send({0, Subject::failure, 0, error.what()});
    }
  }

  void send(const Message& message) {
    const std::scoped_lock lock(mutex_);
    mailbox_.send(message);
  }

  Orders take_orders() {
    const std::scoped_lock lock(mutex_);
    if (reader_error_) std::rethrow_exception(reader_error_);
    read_mail();
    Orders orders{std::exchange(new_setup_, std::nullopt), std::nullopt, dismissed_, released_};
    if (tasks_.empty()) return orders;
    current_ = tasks_.front().ticket;
    orders.task = std::move(tasks_.front());
    tasks_.pop_front();
    return orders;
  }

  void work(const Message& task) {
    if (!worker_) worker_ = factory_(setup_);
    Bytes reply = worker_->work(task.body, [&, next_look = 0.0]() mutable {
      if (clock_seconds() < next_look) return;
      const std::scoped_lock lock(mutex_);
      read_mail();
      next_look = clock_seconds() + kMailInterval;
      if (current_ != task.ticket) throw Abandoned();
    });
    send({0, Subject::reply, task.ticket, std::move(reply)});
  }

  // A user's library may compute for minutes with no heartbeat, and pings must still be answered.
  void keep_reading_mail(const std::stop_token& stop) {
    constexpr Seconds kInterval(0.2);
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex_);
    try {
      while (!stopped.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
        read_mail();
      }
    } catch (...) {
      reader_error_ = std::current_exception();
    }
  }

  /// Needs the lock.
  void read_mail() {
    while (std::optional<Message> message = mailbox_.poll()) {
      if (message->subject == Subject::task) {
        tasks_.push_back(std::move(*message));
      } else if (message->subject == Subject::cancel) {
        if (current_ == message->ticket) current_ = 0;
        std::erase_if(tasks_, [&](const Message& task) { return task.ticket == message->ticket; });
      } else if (message->subject == Subject::ping) {
        mailbox_.send({0, Subject::alive});
      } else if (message->subject == Subject::release) {
        released_ = true;
      } else {
        tasks_.clear();
        current_ = 0;
        new_setup_ = std::move(message->body);
        dismissed_ = message->subject == Subject::quit;
        if (dismissed_) mailbox_.send({0, Subject::alive});
      }
    }
  }

  const WorkerFactory& factory_;
  Bytes setup_;
  std::unique_ptr<Worker> worker_;

  /// Guards all that follows.
  std::mutex mutex_;
  Mailbox& mailbox_;
  /// Mail is also read while the worker is busy, when it cannot be replaced.
  std::optional<Bytes> new_setup_;
  std::deque<Message> tasks_;
  Ticket current_ = 0;
  bool dismissed_ = false;
  bool released_ = false;
  std::exception_ptr reader_error_;
};

}  // namespace

Place this_place() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return {host.data(), std::string(isa_name(active_isa()))};
}

void serve(Mailbox& mailbox, const WorkerFactory& factory) { Server(mailbox, factory).run(); }

}  // namespace cmatune
