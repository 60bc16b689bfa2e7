#include "storage/columns.hpp"

#include <cmath>
#include <limits>

#include "space/schema.hpp"

namespace cmatune {
namespace {

/// Whole numbers too, if 0 cannot stand for a value that is left to the target.
bool is_stored_as_real(const Parameter& p) {
  return p.kind == ParameterKind::real ||
         (p.kind == ParameterKind::integer && !p.default_value && p.min <= 0);
}

template <class T>
void write_parameter(const hdf5::Group& group, const Parameter& parameter,
                     std::span<const Configuration* const> configuration, const auto& to_stored) {
  std::vector<T> column;
  column.reserve(configuration.size());
  for (const Configuration* one : configuration) column.push_back(to_stored(parameter.get(*one)));
  group.write(parameter.name, column);
}

template <class T>
void read_parameter(const hdf5::Group& group, const Parameter& parameter,
                    std::span<Configuration* const> configuration, const auto& to_value) {
  const std::vector<T> column = group.read<T>(parameter.name, {configuration.size()});
  for (std::size_t i = 0; i < column.size(); ++i) {
    const Value value = to_value(column[i]);
    check_value(parameter, value);
    parameter.set(*configuration[i], value);
  }
}

}  // namespace

void write_configurations(const hdf5::Group& group, const Schema& schema,
                          std::span<const Configuration* const> configuration) {
  for (const Parameter& p : schema.parameters) {
    if (is_stored_as_real(p)) {
      write_parameter<double>(group, p, configuration, [](Value value) {
        return value.value_or(std::numeric_limits<double>::quiet_NaN());
      });
    } else if (p.kind == ParameterKind::integer) {
      write_parameter<int>(group, p, configuration, [](Value value) { return value.value_or(0); });
    } else if (p.kind == ParameterKind::flag) {
      write_parameter<hdf5::Flag>(group, p, configuration,
                                  [](Value value) { return hdf5::Flag(value == 1); });
    } else {
      write_parameter<std::string>(group, p, configuration,
                                   [&](Value value) { return format_value(p, value); });
    }
  }
}

void read_configurations(const hdf5::Group& group, const Schema& schema,
                         std::span<Configuration* const> configuration) {
  for (const Parameter& p : schema.parameters) {
    if (!group.has(p.name)) continue;
    if (is_stored_as_real(p)) {
      read_parameter<double>(group, p, configuration,
                             [](double number) { return std::isnan(number) ? Value() : number; });
    } else if (p.kind == ParameterKind::integer) {
      read_parameter<int>(group, p, configuration,
                          [&](int number) { return number == 0 && p.min > 0 ? Value() : number; });
    } else if (p.kind == ParameterKind::flag) {
      read_parameter<hdf5::Flag>(group, p, configuration,
                                 [](hdf5::Flag flag) { return static_cast<int>(flag); });
    } else {
      read_parameter<std::string>(group, p, configuration,
                                  [&](const std::string& name) { return parse_value(p, name); });
    }
  }
}

std::uint64_t length_of(const hdf5::Group& group, const std::string& column) {
  const hdf5::Shape shape = group.shape_of(column);
  if (shape.size() != 1 || shape[0] == 0) throw hdf5::Error(column + " has the wrong shape");
  return shape[0];
}

}  // namespace cmatune
