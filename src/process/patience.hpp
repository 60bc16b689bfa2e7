#pragma once

#include <limits>

namespace cmatune {

/// What is done when a user's code is slow or fails, on a point of an objective or a run of a
/// runner.
struct Patience {
  /// Seconds for one.
  double timeout = std::numeric_limits<double>::infinity();
  int retries = 2;
  /// Whether one that keeps failing ranks last, instead of ending the job.
  bool failures_rank_last = false;

  /// Whether results that were made with this would be the same with `other`. Those that were made
  /// with failures = "stop" hold no failure, so they suit any.
  [[nodiscard]] bool results_suit(const Patience& other) const {
    return !failures_rank_last || (other.failures_rank_last && timeout == other.timeout);
  }
};

}  // namespace cmatune
