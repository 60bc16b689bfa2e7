#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "problems/problem.hpp"
#include "tuning/space.hpp"

namespace cmatune {

struct TuningProblem {
  Problem problem;
  /// From `test_functions` and `test_instances`: cases that tuning never sees.
  std::optional<Problem> test;
};

enum class Traces { runs, candidates };

/// Of results files and journals. A study keeps the version that it began in.
constexpr int kFormatVersion = 2;

/// A checked experiment file.
struct Experiment {
  std::string text;
  /// The format version by which the text is read, since named spaces grow.
  int format = kFormatVersion;
  std::uint64_t seed = 1;
  std::vector<TuningProblem> problems;
  std::vector<std::string> tuners{"cmawm"};
  std::int64_t evaluations = 3000;
  int repetitions = 1;
  int validations = 50;
  Traces traces = Traces::runs;
  Space space;
};

/// `file` is named in messages, and its folder is where relative paths start. Throws InputError.
Experiment parse_experiment(std::string text, const std::filesystem::path& file,
                            int format = kFormatVersion);
Experiment read_experiment(const std::filesystem::path& file);

/// The first key by which values that were stored for objective `a` may not serve `b`, or nothing.
std::string_view changed_key(const UserObjective& a, const UserObjective& b);

/// Throws InputError, naming the key, unless `wanted` is `stored` or extends it: by more
/// evaluations or repetitions, or by further tuners or problems, in any order.
void check_extension(const Experiment& stored, const Experiment& wanted);

}  // namespace cmatune
