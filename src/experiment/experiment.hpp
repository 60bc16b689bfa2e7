#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "input/field.hpp"
#include "space/space.hpp"
#include "target/target.hpp"

namespace cmatune {

enum class Traces { runs, candidates };

/// Of results files and journals. A study keeps the version that it began in.
constexpr int kFormatVersion = 2;

/// A checked experiment file.
struct Experiment : TargetSetup {
  std::string text;
  /// Its folder is where relative paths start.
  std::filesystem::path origin;
  /// The format version by which the text is read, since named spaces grow.
  int format = kFormatVersion;
  std::uint64_t seed = 1;
  int repetitions = 1;
  Traces traces = Traces::runs;
  /// The runs that `with_pilot` has applied.
  std::vector<PilotRun> pilot = {};
};

/// `file` is named in messages, and its folder is where relative paths start. Throws InputError.
Experiment parse_experiment(std::string text, const std::filesystem::path& file,
                            int format = kFormatVersion);
Experiment read_experiment(const std::filesystem::path& file);

/// From the root table of such a file.
Experiment experiment_from(const Field& root, const std::filesystem::path& file,
                           int format = kFormatVersion);

/// Cases that await a pilot, and have all its runs among these, no longer do.
Experiment with_pilot(Experiment experiment, std::vector<PilotRun> runs);

/// Throws InputError, naming the key, unless `wanted` is `stored` or extends it: by more
/// evaluations or repetitions, or by further tuners or problems, in any order.
void check_extension(const Experiment& stored, const Experiment& wanted);

}  // namespace cmatune
