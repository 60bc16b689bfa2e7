// Configurations as `parameter = value` lines of TOML.
#pragma once

#include "input/field.hpp"
#include "space/schema.hpp"

namespace cmatune {

/// One value of the parameter, or "default".
Value read_value(const Field& field, const Parameter& parameter);

/// `base`, changed by a table of such lines.
Configuration read_configuration(const Field& table, const Schema& schema, Configuration base = {});

std::string toml_value(const Parameter& parameter, Value value);

/// One line per parameter, which reads back exactly.
std::string format_configuration(const Schema& schema, const Configuration& configuration);

}  // namespace cmatune
