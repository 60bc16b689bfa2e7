#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "problems/user/user_objective.hpp"

namespace cmatune {

/// Points in the user's units, and room for their values.
struct Evaluations {
  const double* points;
  double* values;
  int count;
  int dimension;
  int instance;

  [[nodiscard]] std::span<const double> point(int i) const {
    return {points + i * dimension, static_cast<std::size_t>(dimension)};
  }
  [[nodiscard]] Evaluations part(int first, int length) const {
    return {point(first).data(), values + first, length, dimension, instance};
  }
};

struct Failure {
  /// The first point without a value.
  int index = 0;
  /// Completes "the objective …".
  std::string what;
  /// The end of its error output.
  std::string details;
  /// A sentence on how to mend it, if one is known.
  std::string advice;
  /// False if a later point of the batch may be the cause, or the way that it was asked.
  bool certain = true;
  /// Whether it would have happened with any point.
  bool at_start = false;
};

/// A user's objective. Used by one thread.
class UserFunction {
 public:
  virtual ~UserFunction() = default;

  /// Calls `heartbeat` while it waits, and lets its exceptions pass. It throws for faults that no
  /// other point or attempt would avoid.
  virtual std::optional<Failure> evaluate(const Evaluations& batch,
                                          const std::function<void()>& heartbeat) = 0;
};

/// These, or the first evaluation, throw InputError if the objective cannot be started or loaded.
std::unique_ptr<UserFunction> open_command(const ObjectiveSource& source);
std::unique_ptr<UserFunction> open_command_per_point(const ObjectiveSource& source);
std::unique_ptr<UserFunction> open_library(const ObjectiveSource& source);
std::unique_ptr<UserFunction> open_function(const ObjectiveSource& source);

/// For messages: the command, or the library's path.
std::string describe(const ObjectiveSource& source);

/// A line of the protocol: the shortest numbers that read back exactly.
void append_point(std::string& text, std::span<const double> point);

}  // namespace cmatune
