#pragma once

#include <initializer_list>

#include "space/space.hpp"
#include "support/cma_target.hpp"

namespace cmatune::test {

inline Domain range(std::string_view name, double min, double max, bool log = false) {
  return {find_parameter(name), {}, min, max, log};
}

inline Domain listed(std::string_view name, std::vector<Value> values) {
  return {find_parameter(name), std::move(values)};
}

inline SpaceEntry& entry(Space& space, std::string_view name) {
  return space.entries[find_parameter(name)->index];
}

/// Every other parameter is fixed at its default.
inline Space space_of(std::initializer_list<Domain> domains) {
  Space space = default_space(cma_schema());
  for (const Domain& domain : domains) entry(space, domain.parameter->name).domain = domain;
  return space;
}

}  // namespace cmatune::test
