#include "space/schema.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cmatune/error.hpp"

namespace cmatune {
namespace {

constexpr std::uint8_t kNoMoreParameters = 255;

[[noreturn]] void refuse(const Parameter& parameter, std::string_view value) {
  throw InputError(
      fmt::format("{} is {}; allowed: {}", parameter.name, value, allowed_values(parameter)));
}

Value parse_flag(std::string_view text) {
  for (const auto* word : {"1", "1.0", "yes", "on"}) {
    if (same_word(text, word)) return 1;
  }
  for (const auto* word : {"0", "0.0", "no", "off"}) {
    if (same_word(text, word)) return 0;
  }
  return std::nullopt;
}

}  // namespace

void Configuration::set_change(int index, Value value) {
  constexpr int kUsualSize = 16;
  if (!value && index >= size()) return;
  values_.reserve(kUsualSize);
  while (index >= size()) values_.push_back(NAN);
  values_[index] = value.value_or(NAN);
  while (!values_.empty() && std::isnan(values_.back())) values_.pop_back();
}

bool Configuration::operator==(const Configuration& other) const {
  return std::ranges::equal(values_, other.values_, [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  });
}

void fields(Encoder& wire, Configuration& configuration) {
  for (int index = 0; index < configuration.size(); ++index) {
    if (const Value value = configuration.change(index))
      wire(static_cast<std::uint8_t>(index), *value);
  }
  wire(kNoMoreParameters);
}

void fields(Decoder& wire, Configuration& configuration) {
  configuration = {};
  for (std::uint8_t index = 0; (index = wire.read<std::uint8_t>()) != kNoMoreParameters;) {
    configuration.set_change(index, wire.read<double>());
  }
}

bool Domain::contains(Value value) const {
  if (!list.empty()) return std::ranges::binary_search(list, value);
  return value && *value >= min && *value <= max;
}

bool Domain::holds(const Configuration& configuration) const {
  return contains(parameter->get(configuration));
}

int Domain::levels() const {
  if (!list.empty()) return static_cast<int>(list.size());
  return parameter->kind == ParameterKind::real ? 0 : static_cast<int>(max - min) + 1;
}

bool Parameter::allows(Value value) const {
  return !value || (*value >= min && *value <= max &&
                    (kind == ParameterKind::real || *value == std::floor(*value)));
}

Parameter& Schema::add(Parameter parameter) {
  parameter.index = static_cast<int>(parameters.size());
  return parameters.emplace_back(std::move(parameter));
}

const Parameter* Schema::find(std::string_view name) const {
  for (const Parameter& parameter : parameters) {
    if (same_word(parameter.name, name)) return &parameter;
  }
  return nullptr;
}

std::vector<std::string_view> Schema::names() const {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  return names;
}

bool Schema::allows(const Configuration& configuration) const {
  if (configuration.size() > std::ssize(parameters)) return false;
  for (int i = 0; i < configuration.size(); ++i) {
    if (!parameters[i].allows(configuration.change(i))) return false;
  }
  return true;
}

bool has_effect(const Parameter& parameter, const Configuration& configuration) {
  return std::ranges::none_of(parameter.obstacles, [&](const Obstacle& obstacle) {
    return obstacle.when.holds(configuration) &&
           !(obstacle.unless && obstacle.unless->holds(configuration));
  });
}

std::string allowed_values(const Parameter& parameter) {
  if (!parameter.choices.empty()) return fmt::format("{}", fmt::join(parameter.choices, ", "));
  return fmt::format("{} from {} to {}",
                     parameter.kind == ParameterKind::real ? "a number" : "a whole number",
                     parameter.min, parameter.max);
}

void check_value(const Parameter& parameter, Value value) {
  if (!parameter.allows(value)) refuse(parameter, fmt::to_string(value.value_or(0)));
}

Value parse_value(const Parameter& parameter, std::string_view text) {
  text = trimmed(text);
  for (std::size_t i = 0; i < parameter.choices.size(); ++i) {
    if (same_word(text, parameter.choices[i])) return i;
  }
  if (text.empty() || same_word(text, "default")) return parameter.default_value;
  Value value;
  if (parameter.kind == ParameterKind::flag) value = parse_flag(text);
  if (parameter.choices.empty()) value = parse_number(text);
  if (!value) refuse(parameter, in_quotes(text));
  check_value(parameter, value);
  return value;
}

std::string format_value(const Parameter& parameter, Value value) {
  if (!value) return "default";
  if (parameter.choices.empty()) return fmt::to_string(*value);
  return parameter.choices.at(static_cast<std::size_t>(*value));
}

Domain words_of(const Parameter& parameter, std::initializer_list<std::string_view> words) {
  Domain domain{&parameter};
  for (const auto word : words) domain.list.push_back(parse_value(parameter, word));
  std::ranges::sort(domain.list);
  return domain;
}

}  // namespace cmatune
