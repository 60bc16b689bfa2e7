#pragma once

#include <memory>

#include "parallel/liveness.hpp"
#include "parallel/mailbox.hpp"

namespace cmatune {

/// MPI, from its start to its end. One thread at a time may use it.
class MpiMailbox : public Mailbox {
 public:
  [[nodiscard]] virtual int own_rank() const = 0;

  /// Each rank's last call; rank 0's lets the others go. If a rank has failed, or does not answer,
  /// all are aborted with `status`.
  virtual void close(int status) = 0;
};

/// `report` is told of ranks that go silent.
std::unique_ptr<MpiMailbox> start_mpi(Liveness::Report report = [](const std::string&) {});

}  // namespace cmatune
