// The one table of the fields of Settings. Files, tuners and help texts all derive from it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmatune/settings.hpp"

namespace cmatune {

/// A parameter's value as a number: a flag is 0 or 1 and a choice is its index. Empty stands for
/// the default.
using Value = std::optional<double>;

enum class ParameterKind { real, integer, flag, choice };

struct Parameter {
  std::string_view name;
  std::string_view meaning;
  ParameterKind kind;
  /// The smallest and largest value allowed.
  double min;
  double max;
  /// The names of a flag's or a choice's values.
  std::vector<std::string_view> choices;
  /// Empty only where the default depends on the dimension and the population.
  Value (*get)(const Settings&);
  void (*set)(Settings&, Value);
};

/// The paper's parameters come first.
std::span<const Parameter> parameters();
constexpr int kPaperParameterCount = 15;

/// Its position in `parameters()`.
int index_of(const Parameter& parameter);

/// Ignores letter case. Null if there is none.
const Parameter* find_parameter(std::string_view name);

/// For messages, as in "a number from 0 to 1".
std::string allowed_values(const Parameter& parameter);

/// Throws InputError unless the parameter can take the value.
void check_value(const Parameter& parameter, Value value);
void check_settings(const Settings& settings);

/// Reads a value as people type it. An empty text or "default" is the default. Throws InputError.
Value parse_value(const Parameter& parameter, std::string_view text);

/// The shortest text that `parse_value` reads back exactly.
std::string format_value(const Parameter& parameter, Value value);

}  // namespace cmatune
