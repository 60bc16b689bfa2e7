#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "master/task_sizer.hpp"
#include "parallel/work.hpp"
#include "worker/worker.hpp"

namespace cmatune {

/// Requests on one problem, and where their outcomes go.
struct Order {
  int problem = 0;
  bool with_traces = false;
  std::vector<Request> requests;
  /// Gets the outcomes of consecutive requests, each once, in no fixed order.
  std::function<void(std::size_t first, std::vector<Outcome>, double seconds)> scored;
  /// If set, hears of each chunk of a split request but the last, so that it can be saved.
  std::function<void(std::size_t request, const Chunk&)> chunk_scored;
  /// Pieces from an earlier job, for an order of one request. Some runs must be missing.
  std::vector<Chunk> saved;
  bool with_ecdfs = false;

  [[nodiscard]] bool needs_hitting_times() const { return with_traces || with_ecdfs; }
};

/// Turns requests into tasks for workers: quick ones travel in batches, and slow ones are
/// split by runs. No outcome depends on how. The lowest turn is served first, and equal turns in
/// the order they came.
class ScoringQueue {
 public:
  /// The workers hold the same sets. A `problem` is an index into them.
  ScoringQueue(std::vector<SharedCases> problems, int workers);

  void add(Order order, double turn = 0);
  /// A task of another kind that waits its turn; it is made when that comes.
  void add(int problem, std::function<Task()> make_task, double turn = 0);

  std::optional<Task> next_task();
  /// That of the latest task.
  [[nodiscard]] double turn() const { return turn_; }

  /// By set, of all the replies so far.
  [[nodiscard]] const std::vector<FailureCount>& failures() const { return failures_; }
  [[nodiscard]] TaskSizer& sizer() { return sizer_; }

 private:
  struct Split;
  /// The requests of an order from `next` on, or some runs of a split request, or another task.
  struct Entry {
    std::shared_ptr<const Order> order;
    std::size_t next = 0;
    std::shared_ptr<Split> split;
    RunRange runs;
    std::function<Task()> make_task;
    int problem = order ? order->problem : 0;
  };

  void add_gaps(const std::shared_ptr<const Order>& order, double turn);
  [[nodiscard]] Entry& front() { return entries_.begin()->second; }
  void pop_front() { entries_.erase(entries_.begin()); }
  Task take_front();
  void split_first_request();
  [[nodiscard]] bool starts_too_many_processes(int problem, int runs) const;
  void split_by_instance();
  Task take_batch();
  Task take_chunk();
  [[nodiscard]] double expected_seconds(int problem, std::int64_t runs) const;

  std::vector<SharedCases> problems_;
  std::vector<FailureCount> failures_;
  TaskSizer sizer_;
  std::multimap<double, Entry> entries_;
  double turn_ = 0;
  bool backwards_ = false;
};

}  // namespace cmatune
