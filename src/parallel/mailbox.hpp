// What rank 0 and the other ranks say to each other.
#pragma once

#include <cstdint>
#include <optional>

#include "base/wire.hpp"

namespace cmatune {

/// Names a task, from 1 up.
using Ticket = std::uint64_t;

enum class Subject : std::uint8_t {
  // From rank 0.
  begin,    ///< The body is the setup.
  task,     ///< The body is the request.
  cancel,   ///< Drop the task, started or not.
  end,      ///< Drop all tasks and the worker.
  ping,     ///< Answer `alive`.
  quit,     ///< Answer `alive`, and `goodbye` once the worker is gone.
  release,  ///< All have said goodbye, so MPI can end.
  // To rank 0.
  hello,  ///< The body is a Place.
  alive,
  reply,
  bad_input,  ///< The body is an error's message, as for `failure`.
  failure,
  goodbye,
};

struct Message {
  int rank = 0;  ///< Of the other side.
  Subject subject = Subject::hello;
  Ticket ticket = 0;
  Bytes body;
};

class Liveness;

/// Never blocks. Messages from one rank arrive in order.
class Mailbox {
 public:
  virtual ~Mailbox() = default;

  [[nodiscard]] virtual int ranks() const = 0;
  virtual void send(const Message& message) = 0;
  virtual std::optional<Message> poll() = 0;

  /// Rank 0 reads its messages through this.
  virtual Liveness& liveness() = 0;
};

/// Where a worker runs.
struct Place {
  std::string host;
  std::string instruction_set;
};
void fields(auto& wire, Place& place) { wire(place.host, place.instruction_set); }

Place this_place();

/// What a heartbeat throws. It is no std::exception, so that no error handler takes it.
struct Abandoned {};

/// Seconds between looks at the mailbox during a task.
constexpr double kMailInterval = 50e-6;

}  // namespace cmatune
