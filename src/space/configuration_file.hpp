// Configurations as `parameter = value` lines of TOML.
#pragma once

#include <functional>

#include "input/field.hpp"
#include "space/schema.hpp"

namespace cmatune {

/// One value of the parameter, or "default".
Value read_value(const Field& field, const Parameter& parameter);

/// `base`, changed by a table of such lines.
Configuration read_configuration(const Field& table, const Schema& schema, Configuration base = {});

std::string toml_value(const Parameter& parameter, Value value);

/// One line per parameter that is `wanted`, or for all. It reads back exactly.
std::string format_configuration(const Schema& schema, const Configuration& configuration,
                                 const std::function<bool(const Parameter&)>& wanted = {});

}  // namespace cmatune
