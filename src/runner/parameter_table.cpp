#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "runner/tables.hpp"
#include "space/configuration_file.hpp"
#include "space/space_table.hpp"
#include "tuning/coordinates.hpp"

namespace cmatune {
namespace {

constexpr double kLargestReal = 1e300;
constexpr int kLargestWhole = 1'000'000'000;
constexpr std::size_t kLongestText = 1'000;

/// They stand beside the parameters in the results file and in exported tables.
constexpr std::array<std::string_view, 16> kColumnNames{"score",
                                                        "cost",
                                                        "stderr",
                                                        "solved",
                                                        "generation",
                                                        "first_run",
                                                        "runs",
                                                        "stream",
                                                        "problem",
                                                        "tuner",
                                                        "repetition",
                                                        "candidate",
                                                        "candidate_first_run",
                                                        "candidate_runs",
                                                        "observed_score",
                                                        "observed_stderr"};
/// Of an entry: those that say what the parameter is, and not which values are tried.
constexpr std::array<std::string_view, 5> kDeclaringKeys{"integer", "ordered", "default",
                                                         "optional", "switch"};

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::any_of(names, [&](std::string_view one) { return same_word(one, name); });
}

bool declares_parameter(const Field& field) {
  return !same_word(field.key, "first") && !same_word(field.key, "forbidden");
}

bool is_set(const Field& entry, std::string_view key) {
  const Field* field = entry.find(key);
  return field != nullptr && field->flag();
}

void check_name(const Field& entry) {
  const auto is_letter = [](unsigned char one) {
    return std::isalnum(one) != 0 || one == '_' || one == '-';
  };
  const std::string& name = entry.key;
  if (!name.empty() && name.size() <= kLongestProblemName && name[0] != '-' &&
      std::ranges::all_of(name, is_letter) && !is_among(kColumnNames, name)) {
    return;
  }
  entry.fail(fmt::format(
      "cannot be a parameter's name; allowed: letters, digits, _ and -, other than {}. Choose "
      "another, and give the runner's own spelling as switch",
      fmt::join(kColumnNames, ", ")));
}

std::string text_of(const Field& field) {
  return field.kind == Field::Kind::text && field.spelling.empty()
             ? ""
             : field.line_of_text(kLongestText);
}

void declare_names(const Field& values, bool is_ordered, Parameter& parameter) {
  parameter.kind = ParameterKind::choice;
  parameter.ordered = is_ordered;
  const std::size_t most = is_ordered ? kMostListedValues : kMostCategories;
  if (values.items().size() > most) {
    values.refuse(fmt::format("{} names at most, or {} with ordered = true", kMostCategories,
                              kMostListedValues));
  }
  for (const Field& item : values.items()) {
    const bool is_bare = item.kind == Field::Kind::number || item.kind == Field::Kind::flag;
    const std::string name(trimmed(is_bare ? item.spelling : text_of(item)));
    if (is_among(std::vector<std::string_view>(parameter.choices.begin(), parameter.choices.end()),
                 name)) {
      values.refuse("values that differ by more than letter case");
    }
    parameter.choices.push_back(name);
  }
  parameter.max = static_cast<double>(parameter.choices.size() - 1);
}

void declare_numbers(std::span<const Field> numbers, bool is_whole, Parameter& parameter) {
  parameter.kind = is_whole ? ParameterKind::integer : ParameterKind::real;
  parameter.min = INFINITY;
  parameter.max = -INFINITY;
  for (const Field& field : numbers) {
    const double number = is_whole ? static_cast<double>(field.whole(-kLargestWhole, kLargestWhole))
                                   : field.number(-kLargestReal, kLargestReal);
    parameter.min = std::min(parameter.min, number);
    parameter.max = std::max(parameter.max, number);
  }
}

/// Its default is yet to be set.
Parameter declare(const Field& entry) {
  check_name(entry);
  const bool is_table = entry.kind == Field::Kind::table;
  if (is_table) {
    entry.allow_keys({"min", "max", "log", "step", "values", "when", "integer", "ordered",
                      "default", "optional", "switch"});
  }
  Parameter parameter{.name = entry.key};
  std::vector<Field> numbers;
  bool is_whole = is_set(entry, "integer");
  if (const Field* values = is_table ? entry.find("values") : &entry) {
    const std::span<const Field> items = values->items();
    const auto all_are = [&](Field::Kind kind) {
      return std::ranges::count(items, kind, &Field::kind) == std::ssize(items);
    };
    if (all_are(Field::Kind::flag) && !is_set(entry, "optional")) {
      return {
          .name = entry.key, .kind = ParameterKind::flag, .max = 1, .choices = {"false", "true"}};
    }
    const Field* ordered = entry.find("ordered");
    if (!all_are(Field::Kind::number) || (ordered != nullptr && !ordered->flag())) {
      declare_names(*values, is_set(entry, "ordered"), parameter);
      return parameter;
    }
    if (items.size() > kMostListedValues)
      values->refuse(fmt::format("{} values at most, or min and max", kMostListedValues));
    numbers.assign(items.begin(), items.end());
  } else {
    numbers = {entry.require("min", "min and max, or values"),
               entry.require("max", "min and max, or values")};
  }
  // A default may lie outside what is searched.
  if (const Field* stated = entry.find("default")) numbers.push_back(*stated);
  const auto spells_whole = [](const Field& one) {
    return std::abs(parse_whole(one.spelling).value_or(2LL * kLargestWhole)) <= kLargestWhole;
  };
  is_whole = is_whole || (!entry.find("min") && std::ranges::all_of(numbers, spells_whole));
  declare_numbers(numbers, is_whole, parameter);
  return parameter;
}

/// Unless it is stated: the first of a list, or the middle of a range.
Value read_default(const Field& entry, const Parameter& parameter) {
  const Field* stated = entry.find("default");
  if (is_set(entry, "optional")) {
    if (stated != nullptr)
      stated->fail(
          "stands beside optional, whose default is to leave the switch out; give only one");
    if (parse_value(parameter, "default"))
      entry.refuse("optional only if no value is named default");
    return {};
  }
  if (stated == nullptr) stated = entry.kind == Field::Kind::table ? entry.find("values") : &entry;
  if (stated != nullptr) return read_value(stated->items().front(), parameter);
  if (const Field* step = entry.find("step")) {
    if (parameter.kind != ParameterKind::integer)
      step->fail("needs integer = true; for other numbers, list the values");
    const auto stride = static_cast<double>(step->whole(1, kLargestWhole));
    return parameter.min + stride * std::floor((parameter.max - parameter.min) / stride / 2);
  }
  const bool is_log = is_set(entry, "log") && parameter.min > 0;
  return Axis({.parameter = &parameter, .min = parameter.min, .max = parameter.max, .log = is_log})
      .value_at(0.5);
}

/// A parameter that is left out has no value for a condition to hold for.
void inherit_conditions(Space& space) {
  for (SpaceEntry& entry : space.entries) {
    for (std::size_t i = 0; i < entry.when.size(); ++i) {
      for (const Domain& inherited : space.entries[entry.when[i].parameter->index].when) {
        if (std::ranges::count(entry.when, inherited) == 0) entry.when.push_back(inherited);
      }
    }
  }
}

}  // namespace

std::shared_ptr<const RunnerParameters> read_runner_parameters(const Field& table) {
  if (table.kind != Field::Kind::table) table.refuse("a table of the runner's parameters");
  if (const auto count = std::ranges::count_if(table.children, declares_parameter);
      count > kMostParameters) {
    table.fail(fmt::format("has {} parameters; allowed: {}", count, kMostParameters));
  }
  auto parameters = std::make_shared<RunnerParameters>();
  Field domains = table;
  for (Field& entry : domains.children) {
    if (!declares_parameter(entry)) continue;
    Parameter& parameter = parameters->schema.add(declare(entry));
    parameter.default_value = read_default(entry, parameter);
    const Field* lead = entry.find("switch");
    parameters->switches.push_back(lead != nullptr ? text_of(*lead) : "--" + entry.key + ' ');
    if (entry.kind != Field::Kind::table) continue;
    std::erase_if(entry.children,
                  [](const Field& key) { return is_among(kDeclaringKeys, key.key); });
  }
  parameters->space = read_space(domains, parameters->schema, default_space(parameters->schema), {},
                                 inherit_conditions);
  return parameters;
}

}  // namespace cmatune
