#include "master/task_sizer.hpp"

#include <algorithm>

namespace cmatune {
namespace {

/// What a kill loses.
constexpr double kLongestChunk = 2;
constexpr double kLongestBatch = 20e-3;
/// Tasks grow with the number of workers, so that rank 0 handles a few thousand a second at most.
constexpr double kChunkSecondsPerWorker = 0.1e-3;
constexpr double kBatchSecondsPerWorker = 0.5e-3;
/// Bounds a worker's memory.
constexpr int kMostRunsInChunk = 16384;

}  // namespace

TaskSizer::TaskSizer(std::span<const SharedCases> problems, int workers) : workers_(workers) {
  for (const SharedCases& cases : problems) loads_.push_back({cases->runs_at_once});
}

void TaskSizer::record(int problem, std::int64_t runs, double seconds) {
  constexpr double kKept = 0.9;
  Load& load = loads_[problem];
  load.runs = kKept * load.runs + runs;
  load.seconds = kKept * load.seconds + std::max(seconds, 1e-7);
}

std::optional<double> TaskSizer::seconds(int problem, std::int64_t runs) const {
  const Load& load = loads_[problem];
  if (load.runs == 0) return std::nullopt;
  return load.seconds / load.runs * runs;
}

int TaskSizer::chunk(int problem, int runs) const {
  const int step = loads_[problem].runs_at_once;
  const std::optional<double> each = seconds(problem, 1);
  if (!each) return std::min(runs, step);
  const double shortest = std::max(kShortestChunk, workers_ * kChunkSecondsPerWorker);
  const double wanted = workers_ == 1 ? kLongestChunk : std::max(share_seconds(), shortest);
  const double fitting = std::min(std::min(wanted, kLongestChunk) / *each, 1.0 * kMostRunsInChunk);
  if (runs < 1.5 * fitting) return runs;
  return std::min(runs, std::max(1, static_cast<int>(fitting) / step) * step);
}

std::int64_t TaskSizer::batch(int problem) const {
  const std::optional<double> each = seconds(problem, 1);
  if (!each) return 0;
  const double longest = std::max(kLongestBatch, workers_ * kBatchSecondsPerWorker);
  return static_cast<std::int64_t>((workers_ == 1 ? longest : std::min(share_seconds(), longest)) /
                                   *each);
}

double TaskSizer::share_seconds() const {
  double waiting = 0;
  for (int problem = 0; problem < std::ssize(loads_); ++problem) {
    waiting += seconds(problem, loads_[problem].waiting).value_or(0);
  }
  return waiting / (2 * workers_);
}

}  // namespace cmatune
