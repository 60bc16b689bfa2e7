#include "space/space_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "space/configuration_file.hpp"

namespace cmatune {
namespace {

Domain read_list(const Field& field, const Parameter& parameter) {
  Domain domain{&parameter};
  for (const Field& item : field.items()) domain.list.push_back(read_value(item, parameter));
  std::ranges::sort(domain.list);
  const auto repeated = std::ranges::adjacent_find(domain.list);
  if (repeated != domain.list.end()) {
    field.fail(fmt::format("is {}, which holds {} twice; allowed: each once", field.shown(),
                           toml_value(parameter, *repeated)));
  }
  return domain;
}

/// The end of a range, which is `otherwise` if `field` is null.
double read_end(const Field* field, const Parameter& parameter, double otherwise) {
  if (field == nullptr) return otherwise;
  const Value value = read_value(*field, parameter);
  if (!value) field->refuse(allowed_values(parameter));
  return *value;
}

Domain read_ends(const Field& table, const Parameter& parameter) {
  if (!parameter.choices.empty()) {
    table.refuse(fmt::format("one or a list of {}", allowed_values(parameter)));
  }
  Domain domain{.parameter = &parameter,
                .min = read_end(table.find("min"), parameter, parameter.min),
                .max = read_end(table.find("max"), parameter, parameter.max)};
  if (domain.min > domain.max) table.refuse("a min that is not above the max");
  if (domain.min == domain.max) return {&parameter, {domain.min}};
  return domain;
}

Domain read_range(const Field& table, const Parameter& parameter) {
  if (parameter.choices.empty() && (!table.find("min") || !table.find("max"))) {
    table.refuse("a table with min and max, or with values");
  }
  Domain range = read_ends(table, parameter);
  const Field* log = table.find("log");
  const Field* step = table.find("step");
  const bool log_scale = log != nullptr && log->flag();
  if (!range.list.empty()) return range;
  range.log = log_scale;
  if (range.log && range.min < 1e-300) table.refuse("log = true only with a min above 0");
  if (step == nullptr) return range;
  if (range.log || parameter.kind != ParameterKind::integer) {
    table.refuse("step only for whole numbers on a linear scale; list the values instead");
  }
  const auto stride = step->whole((range.levels() - 1) / kMostListedValues + 1, range.levels() - 1);
  Domain stepped{&parameter};
  for (std::int64_t i = 0; i < range.levels(); i += stride)
    stepped.list.emplace_back(range.min + i);
  return stepped;
}

std::vector<Domain> read_conditions(const Field& table, const Schema& schema) {
  table.allow_keys(schema.names());
  std::vector<Domain> conditions;
  for (const Parameter& parameter : schema.parameters) {
    const Field* field = table.find(parameter.name);
    if (field == nullptr) continue;
    const bool range = field->kind == Field::Kind::table;
    if (range) field->allow_keys({"min", "max"});
    conditions.push_back(range ? read_ends(*field, parameter) : read_list(*field, parameter));
  }
  return conditions;
}

SpaceEntry read_entry(const Field& field, const Parameter& parameter, const Schema& schema) {
  if (field.kind != Field::Kind::table) return {read_list(field, parameter)};
  field.allow_keys({"min", "max", "log", "step", "values", "when"});
  const Field* values = field.find("values");
  const Field* when = field.find("when");
  if (values != nullptr) field.allow_keys({"values", "when"});
  return {values != nullptr ? read_list(*values, parameter) : read_range(field, parameter),
          when != nullptr ? read_conditions(*when, schema) : std::vector<Domain>{}};
}

/// Marks each parameter whose value decides, at any remove, whether `parameter` is active.
void mark_parents(const Space& space, const Parameter& parameter, std::vector<bool>& marked) {
  for (const Domain& condition : space.entries[parameter.index].conditions()) {
    if (marked[condition.parameter->index]) continue;
    marked[condition.parameter->index] = true;
    mark_parents(space, *condition.parameter, marked);
  }
}

void refuse_circle(const Space& space, const Parameter& parameter, const Field& field) {
  std::vector<bool> parents(space.entries.size());
  mark_parents(space, parameter, parents);
  if (!parents[parameter.index]) return;
  field.refuse(fmt::format("a condition on parameters that do not depend on {}", parameter.name));
}

/// The user asked for something that cannot happen, and would not notice.
void refuse_if_idle(const Space& space, const Parameter& parameter, const Field& field) {
  const SpaceEntry& entry = space.entries[parameter.index];
  if ((entry.domain.levels() == 1 && entry.when.empty()) || can_be_active(space, parameter)) return;
  std::vector<std::string> needs;
  for (const Domain& condition : entry.when) {
    needs.push_back(fmt::format("{} is {}", condition.parameter->name, describe(condition)));
  }
  for (const auto& [when, unless] : parameter.obstacles) {
    const std::string clear = fmt::format("{} is not {}", when.parameter->name, describe(when));
    needs.push_back(!unless ? clear
                            : fmt::format("({} or {} is {})", clear, unless->parameter->name,
                                          describe(*unless)));
  }
  field.fail(fmt::format("is {}, but never matters in this space: it does only when {}",
                         field.shown(), fmt::join(needs, " and ")));
}

/// As in "mu > lambda".
ForbiddenRule read_comparison(const Field& field, const Schema& schema) {
  const std::string_view text = field.spelling;
  const std::size_t start = std::min(text.find_first_of("<>="), text.size());
  const std::size_t end = std::min(text.find_first_not_of("<>=", start), text.size());
  ForbiddenRule rule{.orders = std::string(text.substr(start, end - start))};
  for (const std::string_view name : {text.substr(0, start), text.substr(end)}) {
    const Parameter* parameter = schema.find(trimmed(name));
    if (parameter == nullptr || !parameter->choices.empty()) {
      field.refuse(
          R"(a table of values, as in { size = { max = 5 }, mode = "a" }, or two numeric parameters compared by <, <=, ==, >= or >, as in "parents > size")");
    }
    rule.domains.push_back({.parameter = parameter, .min = parameter->min, .max = parameter->max});
  }
  return rule;
}

void read_forbidden(const Field& field, const Schema& schema, Space& space) {
  if (field.kind == Field::Kind::array && field.children.empty()) return;
  if (field.items().size() > kMostForbiddenRules)
    field.refuse(fmt::format("{} rules at most", kMostForbiddenRules));
  for (const Field& item : field.items()) {
    space.forbidden.push_back(item.kind == Field::Kind::table
                                  ? ForbiddenRule{read_conditions(item, schema)}
                                  : read_comparison(item, schema));
  }
  if (const ForbiddenRule* rule = broken_rule(space, {})) {
    field.fail(
        fmt::format("holds {}, which forbids the default settings; those are what tuning is "
                    "measured against, so give defaults that are allowed",
                    describe(*rule)));
  }
}

std::vector<Configuration> read_first(const Field& field, const Schema& schema,
                                      const Space& space) {
  std::vector<Configuration> first;
  for (const Field& table : field.items()) {
    Configuration configuration = read_configuration(table, schema);
    for (const auto& [domain, when] : space.entries) {
      const Parameter& parameter = *domain.parameter;
      if (domain.levels() != 1 || table.find(parameter.name) != nullptr) continue;
      parameter.set(configuration, domain.list[0]);
    }
    // What the user wrote stays, active or not.
    first.push_back(read_configuration(table, schema, without_inactive(space, configuration)));
    if (const ForbiddenRule* rule = broken_rule(space, first.back())) {
      table.fail(fmt::format("holds settings that {} forbids", describe(*rule)));
    }
  }
  return first;
}

}  // namespace

Space read_space(const Field& table, const Schema& schema, Space base,
                 std::vector<std::string_view> own_keys, void (*settle)(Space&)) {
  own_keys.insert(own_keys.end(), {"first", "forbidden"});
  for (const Parameter& parameter : schema.parameters) own_keys.push_back(parameter.name);
  table.allow_keys(own_keys);
  Space space = std::move(base);
  for (const Field& field : table.children) {
    if (const Parameter* parameter = schema.find(field.key)) {
      const SpaceEntry& entry = space.entries[parameter->index] =
          read_entry(field, *parameter, schema);
      if (entry.domain.levels() == 1 && entry.when.empty()) space.fixed.push_back(parameter);
      refuse_circle(space, *parameter, field);
    }
  }
  if (settle != nullptr) settle(space);
  for (const Field& field : table.children) {
    if (const Parameter* parameter = schema.find(field.key)) {
      refuse_if_idle(space, *parameter, field);
    }
  }
  if (tuned_parameters(space).empty()) {
    table.fail("has nothing to tune; give a parameter a range or a list of values");
  }
  if (const Field* rules = table.find("forbidden")) read_forbidden(*rules, schema, space);
  if (const Field* first = table.find("first")) space.first = read_first(*first, schema, space);
  return space;
}

}  // namespace cmatune
