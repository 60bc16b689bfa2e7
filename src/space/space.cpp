#include "space/space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "space/configuration_file.hpp"

namespace cmatune {
namespace {

/// Whether something can be true, and whether it can be false, somewhere in a space.
struct Outcomes {
  bool can_hold = false;
  bool can_fail = false;
};

/// Enough of a domain's values to show whether it reaches into `other` and out of it.
std::vector<Value> witnesses(const Domain& domain, const Domain& other) {
  if (!domain.list.empty()) return domain.list;
  std::vector<Value> values = other.list;
  values.insert(values.end(), {domain.min, domain.max, other.min});
  std::erase_if(values, [&](Value value) { return !domain.contains(value); });
  return values;
}

/// Finds out which parameters can be active, each one once.
class Activity {
 public:
  explicit Activity(const Space& space) : space_(space), known_(space.entries.size()) {}

  Outcomes of(const Parameter& parameter) {
    std::optional<Outcomes>& known = known_[parameter.index];
    if (known) return *known;
    Outcomes active{.can_hold = true};
    for (const Domain& condition : space_.entries[parameter.index].when) {
      const Outcomes met = of(condition);
      active = {active.can_hold && met.can_hold, active.can_fail || met.can_fail};
    }
    for (const auto& [when, unless] : parameter.obstacles) {
      Outcomes met = of(when);
      if (unless) {
        const Outcomes lifted = of(*unless);
        met = {met.can_hold && lifted.can_fail, met.can_fail || lifted.can_hold};
      }
      active = {active.can_hold && met.can_fail, active.can_fail || met.can_hold};
    }
    known = active;
    return active;
  }

 private:
  Outcomes of(const Domain& condition) {
    const Parameter& parent = *condition.parameter;
    const Outcomes active = of(parent);
    std::vector<Value> values;
    if (active.can_hold) values = witnesses(space_.entries[parent.index].domain, condition);
    if (active.can_fail) values.push_back(parent.default_value);
    Outcomes met;
    for (const Value value : values)
      (condition.contains(value) ? met.can_hold : met.can_fail) = true;
    return met;
  }

  const Space& space_;
  std::vector<std::optional<Outcomes>> known_;
};

std::string describe_all(std::span<const Domain> conditions) {
  std::vector<std::string> parts;
  for (const Domain& condition : conditions)
    parts.push_back(fmt::format("{} = {}", condition.parameter->name, describe(condition)));
  return fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

}  // namespace

std::vector<Domain> SpaceEntry::conditions() const {
  std::vector<Domain> all = when;
  for (const Obstacle& obstacle : domain.parameter->obstacles) {
    all.push_back(obstacle.when);
    if (obstacle.unless) all.push_back(*obstacle.unless);
  }
  return all;
}

Space default_space(const Schema& schema) {
  Space space;
  for (const Parameter& parameter : schema.parameters) {
    space.entries.push_back({{&parameter, {parameter.default_value}}});
  }
  return space;
}

bool is_active(const Space& space, const Parameter& parameter, const Configuration& configuration) {
  return has_effect(parameter, configuration) &&
         std::ranges::all_of(space.entries[parameter.index].when, [&](const Domain& condition) {
           return condition.holds(configuration);
         });
}

Configuration without_inactive(const Space& space, const Configuration& given) {
  // Conditions form no circle, so each pass settles one more link of every chain.
  Configuration configuration = given;
  for (bool changed = true; changed;) {
    changed = false;
    for (const SpaceEntry& entry : space.entries) {
      const Parameter& parameter = *entry.domain.parameter;
      if (!given.change(parameter.index)) continue;
      const bool active = is_active(space, parameter, configuration);
      const Value wanted = active ? given.change(parameter.index) : Value();
      if (wanted == configuration.change(parameter.index)) continue;
      configuration.set_change(parameter.index, wanted);
      changed = true;
    }
  }
  return configuration;
}

const ForbiddenRule* broken_rule(const Space& space, const Configuration& configuration) {
  const auto applies = [&](const Domain& domain) {
    return domain.holds(configuration) && is_active(space, *domain.parameter, configuration);
  };
  for (const ForbiddenRule& rule : space.forbidden) {
    if (!std::ranges::all_of(rule.domains, applies)) continue;
    if (rule.orders.empty()) return &rule;
    const Value left = rule.domains[0].parameter->get(configuration);
    const Value right = rule.domains[1].parameter->get(configuration);
    if (rule.orders.find(left < right ? '<' : left > right ? '>' : '=') != std::string::npos)
      return &rule;
  }
  return nullptr;
}

bool can_be_active(const Space& space, const Parameter& parameter) {
  return Activity(space).of(parameter).can_hold;
}

bool can_be_inactive(const Space& space, const Parameter& parameter) {
  return Activity(space).of(parameter).can_fail;
}

std::vector<const Parameter*> tuned_parameters(const Space& space) {
  std::vector<const Parameter*> tuned;
  Activity activity(space);
  for (const SpaceEntry& entry : space.entries) {
    const Parameter* parameter = entry.domain.parameter;
    if (entry.domain.levels() != 1 && activity.of(*parameter).can_hold) tuned.push_back(parameter);
  }
  return tuned;
}

std::string describe(const Domain& domain) {
  if (domain.list.empty()) {
    return fmt::format("{{ min = {}, max = {}{} }}", domain.min, domain.max,
                       domain.log ? ", log = true" : "");
  }
  std::vector<std::string> values;
  values.reserve(domain.list.size());
  for (const Value value : domain.list) values.push_back(toml_value(*domain.parameter, value));
  return values.size() == 1 ? values[0] : fmt::format("[{}]", fmt::join(values, ", "));
}

std::string describe(const SpaceEntry& entry) {
  std::string domain = describe(entry.domain);
  if (entry.when.empty()) return domain;
  const std::string opening =
      entry.domain.list.empty() ? domain.substr(0, domain.size() - 2) : "{ values = " + domain;
  return fmt::format("{}, when = {} }}", opening, describe_all(entry.when));
}

std::string describe(const ForbiddenRule& rule) {
  if (rule.orders.empty()) return describe_all(rule.domains);
  return fmt::format("\"{} {} {}\"", rule.domains[0].parameter->name, rule.orders,
                     rule.domains[1].parameter->name);
}

}  // namespace cmatune
