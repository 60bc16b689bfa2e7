#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "parallel/mailbox.hpp"

namespace cmatune {

/// Rank 0's record of which ranks answer. A quiet rank is pinged, and is silent once the ping has
/// gone unanswered for too long. Ranks answer from a thread of their own, so the length of a task
/// plays no part.
class Liveness {
 public:
  /// Takes a line for the user.
  using Report = std::function<void(const std::string&)>;

  /// `patience` is the seconds that a rank has to answer.
  Liveness(Mailbox& mailbox, Report report, double patience = 10);

  /// The mailbox's next message, whose sender then counts as alive.
  std::optional<Message> poll();

  /// Call this several times a second, when no message is waiting.
  void check(double now);

  [[nodiscard]] bool is_silent(int rank) const { return ranks_[rank].silent; }

  /// Ends `serve` on all other ranks. False if some are silent, or do not leave a task in time.
  bool dismiss_ranks();

 private:
  struct Rank {
    std::string host;
    double since = 0;  ///< Its last message, or the ping that it has yet to answer.
    bool pinged = false;
    bool silent = false;
    bool left = false;
  };

  void ping(int rank, Subject subject);
  void find_silent(double now);
  [[nodiscard]] std::string name_of(int rank) const;

  Mailbox& mailbox_;
  Report report_;
  double patience_;
  std::vector<Rank> ranks_;
  /// The seconds for which rank 0 has listened. No rank is blamed for rank 0's own absence.
  double listened_ = 0;
  double last_check_ = 0;
};

}  // namespace cmatune
