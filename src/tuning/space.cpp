#include "tuning/space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cmatune {
namespace {

Value default_of(const Parameter& parameter) { return parameter.get(Settings{}); }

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
    std::optional<Outcomes>& known = known_[index_of(parameter)];
    if (known) return *known;
    Outcomes active{.can_hold = true};
    for (const Domain& condition : space_.entries[index_of(parameter)].when) {
      const Outcomes met = of(condition);
      active = {active.can_hold && met.can_hold, active.can_fail || met.can_fail};
    }
    for (const auto& [when, unless] : obstacles(parameter)) {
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
    if (active.can_hold) values = witnesses(space_.entries[index_of(parent)].domain, condition);
    if (active.can_fail) values.push_back(default_of(parent));
    Outcomes met;
    for (const Value value : values)
      (condition.contains(value) ? met.can_hold : met.can_fail) = true;
    return met;
  }

  const Space& space_;
  std::vector<std::optional<Outcomes>> known_;
};

}  // namespace

bool is_active(const Space& space, const Parameter& parameter, const Settings& settings) {
  return has_effect(parameter, settings) &&
         std::ranges::all_of(space.entries[index_of(parameter)].when,
                             [&](const Domain& condition) { return condition.holds(settings); });
}

Settings without_inactive(const Space& space, Settings settings) {
  // Conditions form no circle, so each pass settles one more link of every chain.
  const Settings given = settings;
  for (bool changed = true; changed;) {
    const Settings before = settings;
    for (const Parameter& parameter : parameters()) {
      const bool active = is_active(space, parameter, settings);
      parameter.set(settings, active ? parameter.get(given) : std::nullopt);
    }
    changed = settings != before;
  }
  return settings;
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

std::string toml_value(const Parameter& parameter, Value value) {
  const std::string text = format_value(parameter, value);
  return !value || parameter.kind == ParameterKind::choice ? '"' + text + '"' : text;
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
  std::vector<std::string> conditions;
  conditions.reserve(entry.when.size());
  for (const Domain& condition : entry.when) {
    conditions.push_back(fmt::format("{} = {}", condition.parameter->name, describe(condition)));
  }
  const std::string opening =
      entry.domain.list.empty() ? domain.substr(0, domain.size() - 2) : "{ values = " + domain;
  return fmt::format("{}, when = {{ {} }} }}", opening, fmt::join(conditions, ", "));
}

}  // namespace cmatune
