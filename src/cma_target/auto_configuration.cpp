#include "cma_target/auto_configuration.hpp"

#include <algorithm>
#include <cmath>

#include "cma/parameters.hpp"

namespace cmatune {
namespace {

/// A value that is left to the CMA-ES has no neighbours, and gets the middle.
Value nearest_value(const Domain& domain, Value value) {
  if (domain.contains(value)) return value;
  if (domain.list.empty()) {
    const double middle = (domain.min + domain.max) / 2;
    const bool is_real = domain.parameter->kind == ParameterKind::real;
    return std::clamp(value.value_or(is_real ? middle : std::floor(middle)), domain.min,
                      domain.max);
  }
  if (!value) return domain.list[domain.list.size() / 2];
  return std::ranges::min(domain.list, {},
                          [&](Value one) { return std::abs(one.value_or(INFINITY) - *value); });
}

/// With each parameter that has no effect at its default.
Configuration as_tuners_spell(const Configuration& configuration) {
  static const Space unconditional = default_space(cma_schema());
  return without_inactive(unconditional, configuration);
}

}  // namespace

Configuration auto_configuration(std::span<const Problem> problems) {
  return as_tuners_spell(configuration_of(auto_settings(problems.back())));
}

Configuration configuration_in(const Problem& one, std::span<const Problem> problems,
                               const Configuration& configuration) {
  const bool is_auto = as_tuners_spell(configuration) == auto_configuration(problems);
  return is_auto ? auto_configuration({&one, 1}) : configuration;
}

Settings with_fixed_values(const Settings& settings, const Space& space) {
  Configuration fixed = configuration_of(settings);
  for (const Parameter* parameter : space.fixed)
    parameter->set(fixed, space.entries[parameter->index].domain.list.front());
  const Parameter* surrogate = cma_schema().find("surrogate");
  if (std::ranges::count(space.fixed, surrogate) > 0) return settings_of(fixed);
  Configuration plain = fixed;
  surrogate->set(plain, {});
  const bool is_in_the_way = std::ranges::any_of(space.fixed, [&](const Parameter* one) {
    return fixed.change(one->index) && !has_effect(*one, fixed) && has_effect(*one, plain);
  });
  return settings_of(is_in_the_way ? plain : fixed);
}

Space with_batch(Space space, int batch) {
  const Parameter* parameter = cma_schema().find("batch");
  Domain& domain = space.entries[parameter->index].domain;
  if (domain.list != std::vector{parameter->default_value} ||
      std::ranges::count(space.fixed, parameter) > 0)
    return space;
  domain.list = {batch};
  for (Configuration& first : space.first) {
    if (!first.change(parameter->index) && is_active(space, *parameter, first))
      parameter->set(first, batch);
  }
  return space;
}

Space starting_from_auto(Space space, const Space& base, std::span<const Problem> problems) {
  Configuration start = configuration_of(with_fixed_values(auto_settings(problems.back()), space));
  for (const SpaceEntry& entry : space.entries) {
    const Parameter& parameter = *entry.domain.parameter;
    if (entry.domain != base.entries[parameter.index].domain)
      parameter.set(start, nearest_value(entry.domain, parameter.get(start)));
  }
  start = without_inactive(space, start);
  if (broken_rule(space, start) == nullptr) space.first.insert(space.first.begin(), start);
  return space;
}

}  // namespace cmatune
