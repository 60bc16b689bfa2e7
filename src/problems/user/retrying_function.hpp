#pragma once

#include <map>
#include <memory>
#include <vector>

#include "problems/objective.hpp"
#include "problems/user/function.hpp"

namespace cmatune {

/// A user's objective with its `retries` and `failures` applied. Used by one thread.
class RetryingFunction {
 public:
  /// `objective` must outlive it.
  explicit RetryingFunction(const UserObjective& objective) : objective_(objective) {}

  /// Gives every point a value, and returns those that rank last because they kept failing. Throws
  /// an error that names the point if failures stop the job, or if every point fails.
  std::vector<FailedPoint> evaluate(const Evaluations& batch,
                                    const std::function<void()>& heartbeat);

 private:
  struct InstanceState {
    /// One that was answered; empty until then.
    std::vector<double> good_point;
    int failed_in_a_row = 0;
  };

  void note_answer(int instance, std::span<const double> point);
  /// Of the batch's first point, after its last attempt.
  void note_failure(const Evaluations& batch, const Failure& failure,
                    const std::function<void()>& heartbeat);
  /// Returns at the first answer from anywhere in the box, and throws if there is none.
  void require_an_answer(int instance, const std::function<void()>& heartbeat);

  const UserObjective& objective_;
  std::unique_ptr<UserFunction> function_;
  std::map<int, InstanceState> instances_;
};

}  // namespace cmatune
