// Runs as the log files of COCO and IOHprofiler hold them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cmatune {

constexpr const char* kBbobSuite = "BBOB";
constexpr const char* kMovedSuite = "BBOB-anywhere";
constexpr const char* kMixtureSuite = "MA-BBOB";
constexpr const char* kUnknownSuite = "unknown_suite";

/// IOHexperimenter's name for MA-BBOB, which is its function 0.
constexpr const char* kMixtureName = "ManyAffine";

struct LoggedRun {
  int instance = 0;
  std::int64_t evaluations = 0;
  /// Evaluations that improved on all before them, and their distances from the optimum. There is
  /// one at least.
  std::vector<std::int64_t> improved_at;
  std::vector<double> errors;
  std::vector<double> best_point = {};  ///< Empty if it is unknown.
};

struct FunctionName {
  std::string suite;
  int number = 0;
  std::string name;
};

/// As in "f8 Rosenbrock"; a user's objective has only its name.
std::string function_title(const FunctionName& function);

/// The runs on one function in one dimension.
struct LoggedFunction {
  FunctionName function;
  int dimension = 0;
  std::vector<LoggedRun> runs;
};

struct OptimiserLog {
  std::string name;
  std::string info;
  std::vector<LoggedFunction> functions;

  /// Joins them to any others on that function and dimension.
  void add(const FunctionName& function, int dimension, std::vector<LoggedRun> runs);
};

}  // namespace cmatune
