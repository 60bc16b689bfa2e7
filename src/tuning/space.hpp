// Which settings a tuner may propose.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cma/obstacles.hpp"
#include "cmatune/settings.hpp"

namespace cmatune {

struct SpaceEntry {
  Domain domain;
  /// Unless each of these holds its own parameter's value, this parameter takes its default.
  /// No parameter depends on itself, by these or by `obstacles`.
  std::vector<Domain> when;

  bool operator==(const SpaceEntry&) const = default;
};

/// One entry per parameter, in the order of `parameters()`.
std::vector<SpaceEntry> default_entries();
std::vector<SpaceEntry> paper_entries();
std::vector<SpaceEntry> extended_entries();
/// What studies of format version 1 ran with under that name.
std::vector<SpaceEntry> format_1_extended_entries();

struct Space {
  std::vector<SpaceEntry> entries = paper_entries();
  /// Every tuner scores these before its own proposals. They may lie outside the entries.
  std::vector<Settings> first;
  /// Those to which the user, and not the base, gave one value.
  std::vector<const Parameter*> fixed;

  bool operator==(const Space& other) const {
    return entries == other.entries && first == other.first;
  }
};

/// Whether the parameter has an effect and its `when` holds.
bool is_active(const Space& space, const Parameter& parameter, const Settings& settings);

/// With each parameter that is not active at its default.
Settings without_inactive(const Space& space, Settings settings);

/// Somewhere in the space.
bool can_be_active(const Space& space, const Parameter& parameter);
bool can_be_inactive(const Space& space, const Parameter& parameter);

/// Those that have several values and can be active, in the order of `parameters()`.
std::vector<const Parameter*> tuned_parameters(const Space& space);

/// As an experiment file would spell it, such as "{ min = 4, max = 200, log = true }".
std::string describe(const Domain& domain);
std::string describe(const SpaceEntry& entry);
std::string toml_value(const Parameter& parameter, Value value);

}  // namespace cmatune
