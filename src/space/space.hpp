// Which configurations a tuner may propose.
#pragma once

#include <string>
#include <vector>

#include "space/schema.hpp"

namespace cmatune {

struct SpaceEntry {
  Domain domain;
  /// Unless each of these holds its own parameter's value, this parameter takes its default.
  /// No parameter depends on itself, by these or by obstacles.
  std::vector<Domain> when = {};

  /// Those, and both sides of the parameter's obstacles.
  [[nodiscard]] std::vector<Domain> conditions() const;
};

/// Values that must not come together. A rule does not apply while a parameter in it is not active.
struct ForbiddenRule {
  /// It is broken if all of these hold.
  std::vector<Domain> domains;
  /// If it has these, they compare the values of its two domains' parameters: "<", "=" or ">".
  std::string orders = {};
};

struct Space {
  /// One per parameter, in the schema's order.
  std::vector<SpaceEntry> entries;
  /// Every tuner scores these before its own proposals. They may lie outside the entries.
  std::vector<Configuration> first = {};
  /// Those to which the user, and not the base, gave one value.
  std::vector<const Parameter*> fixed = {};
  /// The default configuration breaks none.
  std::vector<ForbiddenRule> forbidden = {};
};

/// With every parameter fixed at its default.
Space default_space(const Schema& schema);

/// Whether the parameter has an effect and its `when` holds.
bool is_active(const Space& space, const Parameter& parameter, const Configuration& configuration);

/// With each parameter that is not active at its default.
Configuration without_inactive(const Space& space, const Configuration& given);

/// The first; null if it breaks none.
const ForbiddenRule* broken_rule(const Space& space, const Configuration& configuration);

/// Somewhere in the space.
bool can_be_active(const Space& space, const Parameter& parameter);
bool can_be_inactive(const Space& space, const Parameter& parameter);

/// Those that have several values and can be active, in the schema's order.
std::vector<const Parameter*> tuned_parameters(const Space& space);

/// As an experiment file would spell it, such as "{ min = 4, max = 200, log = true }".
std::string describe(const Domain& domain);
std::string describe(const SpaceEntry& entry);
std::string describe(const ForbiddenRule& rule);

}  // namespace cmatune
