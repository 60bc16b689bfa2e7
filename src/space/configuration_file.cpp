#include "space/configuration_file.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace cmatune {

Value read_value(const Field& field, const Parameter& parameter) {
  // A choice may be named 2, true or "default".
  for (std::size_t i = 0; parameter.kind == ParameterKind::choice && i < parameter.choices.size();
       ++i) {
    if (field.children.empty() && same_word(trimmed(field.spelling), parameter.choices[i]))
      return i;
  }
  if (field.kind == Field::Kind::text && same_word(trimmed(field.spelling), "default")) {
    return parameter.default_value;
  }
  if (parameter.kind == ParameterKind::flag) return field.flag();
  if (parameter.kind == ParameterKind::choice)
    return field.one_of({parameter.choices.begin(), parameter.choices.end()});
  if (field.kind == Field::Kind::text && !parse_number(field.spelling)) {
    field.refuse(allowed_values(parameter) + ", or \"default\"");
  }
  if (parameter.kind == ParameterKind::real) return field.number(parameter.min, parameter.max);
  return field.whole(static_cast<int>(parameter.min), static_cast<int>(parameter.max));
}

Configuration read_configuration(const Field& table, const Schema& schema, Configuration base) {
  table.allow_keys(schema.names());
  for (const Field& field : table.children) {
    const Parameter& parameter = *schema.find(field.key);
    parameter.set(base, read_value(field, parameter));
  }
  return base;
}

std::string toml_value(const Parameter& parameter, Value value) {
  const std::string text = format_value(parameter, value);
  return !value || parameter.kind == ParameterKind::choice ? fmt::format("{:?}", text) : text;
}

std::string format_configuration(const Schema& schema, const Configuration& configuration,
                                 const std::function<bool(const Parameter&)>& wanted) {
  std::string text;
  for (const Parameter& parameter : schema.parameters) {
    if (wanted && !wanted(parameter)) continue;
    text += fmt::format("{} = {}\n", parameter.name,
                        toml_value(parameter, parameter.get(configuration)));
  }
  return text;
}

}  // namespace cmatune
