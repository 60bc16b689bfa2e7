#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "parallel/work.hpp"
#include "problems/problem.hpp"
#include "study/evaluation_table.hpp"

namespace cmatune {

/// Turns points into tasks for workers from `make_evaluation_worker`.
class EvaluationQueue {
 public:
  /// Is called as each value comes in, in no fixed order.
  using Receiver = std::function<void(const Evaluation&)>;

  explicit EvaluationQueue(Receiver receiver) : receiver_(std::move(receiver)) {}

  /// Fills in its value and failure, so it must stay where it is until then.
  void add(Evaluation& evaluation);
  std::optional<Task> next_task();
  /// Whether every value has come in.
  [[nodiscard]] bool is_done() const { return missing_ == 0; }

 private:
  [[nodiscard]] std::size_t points_per_task() const;
  void take(std::span<Evaluation* const> evaluations, std::string_view reply);

  Receiver receiver_;
  std::deque<Evaluation*> unsent_;
  std::size_t missing_ = 0;
  std::optional<double> seconds_per_point_;
};

std::unique_ptr<Worker> make_evaluation_worker(const Problem& problem, int case_index);

}  // namespace cmatune
