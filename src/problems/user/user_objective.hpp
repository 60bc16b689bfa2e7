#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cma/box.hpp"
#include "process/patience.hpp"

namespace cmatune {

/// How a user's objective is reached.
struct ObjectiveSource {
  enum class Kind { command, command_per_point, library, callable };

  Kind kind = Kind::command;
  /// The program and its arguments, or the library's path.
  std::vector<std::string> words;
  /// Where relative paths start, and where a long-lived command runs.
  std::filesystem::path folder;
  std::function<double(std::span<const double> x, int instance)> callable;

  Patience patience = {};

  /// Whether they give the same values. A folder may move, and patience only matters where it
  /// decides a value.
  bool operator==(const ObjectiveSource& other) const {
    return kind == other.kind && words == other.words && patience.results_suit(other.patience) &&
           other.patience.results_suit(patience);
  }
};

/// Where a pilot put an instance's targets.
struct PilotTargets {
  double best = 0;
  std::vector<double> gaps;  ///< From `best`, falling. The last may be negative.
  /// As in `SearchSpec`.
  std::optional<double> value_scale = {};
};

/// Values here are those that get minimised: a maximised objective's are negated.
struct UserObjective {
  ObjectiveSource source;
  std::vector<int> instances;
  Box box;
  bool maximize = false;
  /// What `Problem::targets` are measured from, by case. Empty if a pilot is to find the targets.
  std::vector<double> offsets;
  /// By case, once the pilot has run.
  std::vector<PilotTargets> piloted;

  /// The user's values times this are what gets minimised.
  [[nodiscard]] double sign() const { return maximize ? -1 : 1; }
  [[nodiscard]] bool needs_pilot() const { return offsets.empty(); }

  /// What the user stated is the same.
  bool operator==(const UserObjective& other) const {
    return source == other.source && instances == other.instances && box == other.box &&
           maximize == other.maximize && offsets == other.offsets;
  }
};

}  // namespace cmatune
