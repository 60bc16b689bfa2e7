// Tests of the parts that take any target use the CMA-ES for one.
#pragma once

#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/named_spaces.hpp"

namespace cmatune {

constexpr int kPaperParameterCount = 15;

inline const Parameter* find_parameter(std::string_view name) { return cma_schema().find(name); }

inline Value value_in(const Settings& settings, const Parameter& parameter) {
  return parameter.get(configuration_of(settings));
}

inline void set_value(Settings& settings, const Parameter& parameter, Value value) {
  Configuration configuration = configuration_of(settings);
  parameter.set(configuration, value);
  settings = settings_of(configuration);
}

inline Space with_first(Space space, const std::vector<Settings>& first) {
  for (const Settings& settings : first) space.first.push_back(configuration_of(settings));
  return space;
}

}  // namespace cmatune
