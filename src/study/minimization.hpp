#pragma once

#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "parallel/work.hpp"
#include "problems/problem.hpp"

namespace cmatune {

/// Points and values are in the user's units and sign.
struct Evaluation {
  std::int64_t number = 0;  ///< From 1.
  int restarts = 0;
  std::vector<double> x;
  double value = 0;
};
void fields(auto& wire, Evaluation& e) { wire(e.number, e.restarts, e.x, e.value); }

/// Where a minimisation keeps its evaluations. This one keeps nothing.
class EvaluationLog {
 public:
  virtual ~EvaluationLog() = default;

  /// Fills in the value if an earlier job made this evaluation.
  virtual bool recall(Evaluation& /*evaluation*/) { return false; }
  virtual void add(const Evaluation& /*evaluation*/) {}
};

/// One run of the CMA-ES on one case, with each generation spread over workers from
/// `make_evaluation_worker`. It ends with its budget, or with the generation that hits the
/// problem's last target if there is one.
class Minimization final : public Coordinator {
 public:
  /// Is called at each tick, and returns whether to go on.
  using Watcher = std::function<bool(const Minimization&)>;

  Minimization(const Problem& problem, int case_index, const Settings& settings, Stream stream,
               EvaluationLog& log, Watcher watcher);

  std::optional<Task> next_task() override;
  [[nodiscard]] bool finished() const override { return complete_ || stopped_; }
  void tick() override { stopped_ = stopped_ || !watcher_(*this); }
  [[nodiscard]] bool tasks_are_repeatable() const override { return false; }

  [[nodiscard]] bool complete() const { return complete_; }
  /// Of the generations that have ended.
  [[nodiscard]] std::int64_t evaluations() const { return evaluations_; }
  /// Empty while no value was finite.
  [[nodiscard]] const std::optional<Evaluation>& best() const { return best_; }

 private:
  void advance();
  void ask();
  void tell();
  [[nodiscard]] std::size_t points_per_task() const;
  void take(std::span<const std::size_t> indices, std::string_view reply);

  double sign_;
  std::optional<Goal> goal_;
  Minimizer search_;
  EvaluationLog& log_;
  Watcher watcher_;
  std::vector<Evaluation> batch_;
  std::deque<std::size_t> unsent_;
  std::size_t missing_ = 0;
  std::optional<double> seconds_per_point_;
  std::int64_t evaluations_ = 0;
  std::optional<Evaluation> best_;
  bool complete_ = false;
  bool stopped_ = false;
};

std::unique_ptr<Worker> make_evaluation_worker(const Problem& problem, int case_index);

}  // namespace cmatune
