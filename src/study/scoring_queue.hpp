#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "parallel/work.hpp"
#include "study/scoring_worker.hpp"
#include "study/task_sizer.hpp"

namespace cmatune {

/// Requests on one problem, and where their outcomes go.
struct Order {
  int problem = 0;
  bool with_traces = false;
  std::vector<Request> requests;
  /// Gets the outcomes of consecutive requests, each once, in no fixed order.
  std::function<void(std::size_t first, std::vector<Outcome>, double seconds)> scored;
  /// If set, hears of each piece of a split request but the last, so that it can be saved.
  std::function<void(std::size_t request, const Piece&)> piece_scored;
  /// Pieces from an earlier job, for an order of one request. Some runs must be missing.
  std::vector<Piece> saved;
};

/// Turns requests into tasks for ScoringWorkers: quick ones travel in batches, and slow ones are
/// split by runs. No outcome depends on how. The lowest turn is served first, and equal turns in
/// the order they came.
class ScoringQueue {
 public:
  /// The workers hold the same problems.
  ScoringQueue(std::vector<Problem> problems, int workers);

  void add(Order order, double turn = 0);
  /// A task of another kind that waits its turn; it is made when that comes.
  void add(std::function<Task()> make_task, double turn);

  std::optional<Task> next_task();
  /// That of the latest task.
  [[nodiscard]] double turn() const { return turn_; }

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
  };

  void add_gaps(const std::shared_ptr<const Order>& order, double turn);
  [[nodiscard]] Entry& front() { return entries_.begin()->second; }
  void pop_front() { entries_.erase(entries_.begin()); }
  void split_first_request();
  [[nodiscard]] bool starts_too_many_processes(int problem, int runs) const;
  void split_by_instance();
  Task take_batch();
  Task take_piece();
  [[nodiscard]] double expected_seconds(int problem, std::int64_t runs) const;

  std::vector<Problem> problems_;
  TaskSizer sizer_;
  std::multimap<double, Entry> entries_;
  double turn_ = 0;
  bool backwards_ = false;
};

}  // namespace cmatune
