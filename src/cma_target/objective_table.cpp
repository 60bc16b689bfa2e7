// The keys of a [[problem]] that describe a user's objective.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "cma/box.hpp"
#include "cma_target/tables.hpp"
#include "cmatune/error.hpp"
#include "process/command_keys.hpp"

namespace cmatune {
namespace {

constexpr double kLargestNumber = 1e300;

double read_real(const Field& field) { return field.number(-kLargestNumber, kLargestNumber); }

ObjectiveSource read_source(const Field& table, const std::filesystem::path& folder) {
  using Kind = ObjectiveSource::Kind;
  const Field* command = table.find("command");
  const Field* library = table.find("library");
  if (command != nullptr && library != nullptr)
    library->fail("stands beside command; give only one");
  ObjectiveSource source{.kind = library ? Kind::library : Kind::command, .folder = folder};
  if (library != nullptr) {
    source.words = {read_word(*library)};
    for (const char* key : {"per_point", "timeout"}) {
      if (const Field* field = table.find(key)) field->fail("is for a command, not for a library");
    }
  } else {
    source.words = read_words(*command);
  }
  if (const Field* field = table.find("per_point"); field && field->flag()) {
    source.kind = Kind::command_per_point;
  }
  source.patience = read_patience(table);
  return source;
}

/// One item for all variables, or one for each.
const Field& item_for(const Field& field, int variable, int dimension) {
  if (field.kind != Field::Kind::array) return field;
  if (std::ssize(field.children) != dimension) {
    field.refuse(
        fmt::format("one value for all variables, or a list of {}, the dimension", dimension));
  }
  return field.children[variable];
}

/// `infinity` is the one that is allowed too, if any.
std::vector<double> read_per_variable(const Field& field, int dimension, double infinity = 0) {
  std::vector<double> numbers(dimension);
  for (int j = 0; j < dimension; ++j) {
    const Field& item = item_for(field, j, dimension);
    const bool is_open =
        item.kind == Field::Kind::number && parse_number(item.spelling) == infinity;
    numbers[j] = is_open ? infinity : read_real(item);
  }
  return numbers;
}

Variable read_variable(const Field* kind, double lower, double upper) {
  if (kind == nullptr) return Variable::real(lower, upper);
  if (kind->kind != Field::Kind::array) {
    if (kind->kind != Field::Kind::text) kind->refuse(R"("real", "integer" or a list of numbers)");
    return {lower, upper, kind->one_of({"real", "integer"}) == 1};
  }
  std::vector<double> values;
  for (const Field& item : kind->items()) values.push_back(item.number(lower, upper));
  return Variable::listed(values);
}

Box read_box(const Field& table, int dimension) {
  const auto bound = [&](const char* key, double infinity) {
    const Field& field = table.require(key, "a number, or one for each variable");
    return read_per_variable(field, dimension, infinity);
  };
  const std::vector<double> lower = bound("lower", -INFINITY);
  const std::vector<double> upper = bound("upper", INFINITY);
  const Field* kinds = table.find("variables");
  Box box;
  for (int j = 0; j < dimension; ++j) {
    const Field* kind = kinds ? &item_for(*kinds, j, dimension) : nullptr;
    box.variables.push_back(read_variable(kind, lower[j], upper[j]));
  }
  if (const Field* start = table.find("start")) box.start = read_per_variable(*start, dimension);
  if (const Field* step = table.find("step")) box.step = read_per_variable(*step, dimension);
  try {
    check_box(box);
  } catch (const InputError& error) {
    table.fail(fmt::format("is wrong: {}", error.what()));
  }
  return box;
}

double read_optimum(const Field& field, int instance) {
  if (field.kind == Field::Kind::number) return read_real(field);
  if (field.kind != Field::Kind::table) {
    field.refuse("a number, or one for each instance, as in { 1 = 0.5, 2 = 0.7 }");
  }
  return read_real(field.require(std::to_string(instance), "the optimum of every instance"));
}

}  // namespace

std::span<const std::string_view> objective_keys() {
  static constexpr std::array<std::string_view, 13> kKeys{
      "command", "library",  "per_point", "lower",   "upper",   "variables", "start",
      "step",    "maximize", "optimum",   "timeout", "retries", "failures"};
  return kKeys;
}

UserObjective read_objective(const Field& table, int dimension, std::vector<int> instances,
                             const std::filesystem::path& folder) {
  UserObjective objective{read_source(table, folder), std::move(instances),
                          read_box(table, dimension)};
  if (const Field* field = table.find("maximize")) objective.maximize = field->flag();
  if (const Field* optimum = table.find("optimum")) {
    for (const int instance : objective.instances) {
      objective.offsets.push_back(objective.sign() * read_optimum(*optimum, instance));
    }
  } else if (table.find("targets") != nullptr) {
    objective.offsets.assign(objective.instances.size(), 0);
  }
  return objective;
}

}  // namespace cmatune
