#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "target/target.hpp"

namespace cmatune {

/// Chooses the size of tasks from the time that runs have taken and the work that is waiting.
/// A task is half of a worker's fair share of that work, so tasks shrink towards the end of a
/// generation and the workers finish together (guided self-scheduling).
class TaskSizer {
 public:
  /// Below this, splitting a candidate costs more than it gains.
  static constexpr double kShortestChunk = 2e-3;

  TaskSizer(std::span<const SharedCases> problems, int workers);

  /// `runs` is negative for those that leave the queue.
  void add_waiting(int problem, std::int64_t runs) { loads_[problem].waiting += runs; }
  void record(int problem, std::int64_t runs, double seconds);

  /// Empty until some have been recorded.
  [[nodiscard]] std::optional<double> seconds(int problem, std::int64_t runs) const;

  /// How many of a candidate's `runs` the next task should hold.
  [[nodiscard]] int chunk(int problem, int runs) const;
  /// How many runs a task of several candidates may hold.
  [[nodiscard]] std::int64_t batch(int problem) const;

 private:
  struct Load {
    int runs_at_once = 1;
    std::int64_t waiting = 0;
    // Sums in which older tasks fade.
    double runs = 0;
    double seconds = 0;
  };

  [[nodiscard]] double share_seconds() const;

  std::vector<Load> loads_;
  int workers_;
};

}  // namespace cmatune
