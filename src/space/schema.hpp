// What can be set in a target: its parameters, and which of them switch others off.
#pragma once

#include <cmath>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/wire.hpp"

namespace cmatune {

/// A parameter's value as a number: a flag is 0 or 1 and a choice is its index. Empty where the
/// target works the value out by itself.
using Value = std::optional<double>;

/// A value for each parameter of a schema, by its index. As it comes, all are at their defaults.
class Configuration {
 public:
  /// Empty for a parameter that is at its default.
  [[nodiscard]] Value change(int index) const {
    return index < size() && !std::isnan(values_[index]) ? Value(values_[index]) : Value();
  }
  void set_change(int index, Value value);
  /// No parameter from this index on has a change.
  [[nodiscard]] int size() const { return static_cast<int>(values_.size()); }

  bool operator==(const Configuration& other) const;

 private:
  std::vector<double> values_;  ///< NaN for no change.
};

void fields(Encoder& wire, Configuration& configuration);
void fields(Decoder& wire, Configuration& configuration);

/// An index takes one byte in messages and journals.
constexpr int kMostParameters = 250;

struct Parameter;

/// Some values of one parameter: a list, or else a range with both ends included.
struct Domain {
  const Parameter* parameter = nullptr;
  std::vector<Value> list;  ///< Sorted.
  double min = 0;
  double max = 0;
  bool log = false;

  [[nodiscard]] bool contains(Value value) const;
  /// Whether it contains its parameter's value.
  [[nodiscard]] bool holds(const Configuration& configuration) const;
  /// How many values it holds; 0 for a range of real numbers.
  [[nodiscard]] int levels() const;

  bool operator==(const Domain&) const = default;
};

/// A parameter is ignored when `when` holds and `unless` does not.
struct Obstacle {
  Domain when;
  std::optional<Domain> unless = {};
};

enum class ParameterKind { real, integer, flag, choice };

struct Parameter {
  std::string name;
  std::string meaning;
  ParameterKind kind = ParameterKind::real;
  /// The smallest and largest value allowed.
  double min = 0;
  double max = 0;
  /// The names of a flag's or a choice's values.
  std::vector<std::string> choices = {};
  Value default_value = {};
  int index = 0;
  std::vector<Obstacle> obstacles = {};
  /// Whether neighbouring choices are alike.
  bool ordered = false;

  [[nodiscard]] Value get(const Configuration& configuration) const {
    const Value change = configuration.change(index);
    return change ? change : default_value;
  }
  /// An empty value is the default.
  void set(Configuration& configuration, Value value) const {
    configuration.set_change(index, value == default_value ? Value() : value);
  }
  [[nodiscard]] bool allows(Value value) const;
};

/// Domains point into it, so it stays where it is.
struct Schema {
  Schema() = default;
  Schema(const Schema&) = delete;

  /// Gives it its index.
  Parameter& add(Parameter parameter);
  /// Ignores letter case. Null if there is none.
  [[nodiscard]] const Parameter* find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string_view> names() const;
  [[nodiscard]] bool allows(const Configuration& configuration) const;

  std::deque<Parameter> parameters;
};

/// Whether the target reads the parameter under this configuration.
bool has_effect(const Parameter& parameter, const Configuration& configuration);

/// For messages, as in "a number from 0 to 1".
std::string allowed_values(const Parameter& parameter);

/// Throws InputError unless the parameter can take the value.
void check_value(const Parameter& parameter, Value value);

/// Reads a value as people type it. An empty text or "default" is the default. Throws InputError.
Value parse_value(const Parameter& parameter, std::string_view text);

/// The shortest text that `parse_value` reads back exactly.
std::string format_value(const Parameter& parameter, Value value);

/// Values of the parameter, as a user would spell them.
Domain words_of(const Parameter& parameter, std::initializer_list<std::string_view> words);

}  // namespace cmatune
