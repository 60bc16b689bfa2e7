#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/units.hpp"
#include "cma/parameters.hpp"
#include "minimize/report/wording.hpp"
#include "space/configuration_file.hpp"

namespace cmatune {
namespace {

std::int64_t failed_count(const EvaluationTable& table) {
  return std::ranges::count(table.failed, 1);
}

/// Answers such as NaN, which are no failures.
std::int64_t not_finite_count(const EvaluationTable& table) {
  return std::ranges::count_if(table.values, [](double value) { return !std::isfinite(value); }) -
         failed_count(table);
}

/// The count begins anew with each new search.
std::int64_t restart_count(const EvaluationTable& table) {
  std::int64_t count = 0;
  for (std::size_t row = 1; row < table.size(); ++row) {
    count += std::max<std::int64_t>(std::int64_t{table.restarts[row]} - table.restarts[row - 1], 0);
  }
  return count;
}

std::string noise_text(double error) {
  if (!std::isfinite(error))
    return "the value is of one further evaluation, so its error is not known";
  return fmt::format("the value is a mean, with a standard error of {:.2g}", error);
}

std::string settings_text(const Configuration& settings) {
  std::vector<std::string> changes;
  for (const Parameter& parameter : cma_schema().parameters) {
    const Value value = parameter.get(settings);
    if (value != parameter.default_value)
      changes.push_back(fmt::format("{} = {}", parameter.name, format_value(parameter, value)));
  }
  if (changes.empty()) return "default";
  return fmt::format("default, but {}", fmt::join(changes, ", "));
}

}  // namespace

std::string state_text(const Record& record) {
  std::string spent = counted(std::ssize(record.table.numbers), "evaluation");
  if (record.budget > std::ssize(record.table.numbers))
    spent += fmt::format(" of a budget of {}", *record.budget);
  switch (record.state) {
    case Record::State::running:
      return fmt::format("Running: {} so far.", spent);
    case Record::State::stopped:
      return fmt::format("Stopped after {}. The same minimize command resumes it.", spent);
    case Record::State::complete:
      return fmt::format("Complete, after {}.", spent);
    default:
      return fmt::format("Ended after {}. If it was stopped, the same minimize command resumes it.",
                         spent);
  }
}

std::vector<std::pair<std::string, std::string>> facts_of(const Record& record) {
  std::vector<std::pair<std::string, std::string>> facts;
  const auto say = [&](const char* label, std::string text) {
    facts.emplace_back(label, std::move(text));
  };
  const EvaluationTable& table = record.table;
  if (!record.header.problem.empty()) say("problem", record.header.problem);
  say("objective", fmt::format("{}; dimension {}, instance {}, seed {}", record.objective,
                               table.dimension, record.instance, record.seed));
  say("settings", record.has_auto_settings ? "auto" : settings_text(record.settings));
  const std::optional<BestPoint>& best = record.best;
  say("value", best ? fmt::to_string(best->value) : "none, since no value is finite");
  if (best && best->standard_error) say("noise", noise_text(*best->standard_error));
  if (best && record.optimum) {
    const double gap = best->value - *record.optimum;
    say("optimum", fmt::format("{}; the value is {:.3g} {} it", *record.optimum, std::abs(gap),
                               gap == 0 ? "from" : (gap > 0 ? "above" : "below")));
  }
  if (best) say("found at", fmt::format("evaluation {}", best->found_at));
  say("restarts", std::to_string(restart_count(table)));
  if (const std::int64_t count = failed_count(table); count > 0) {
    say("failed",
        fmt::format("{}; first, the objective {}", counted(count, "point"), table.failure));
  }
  if (const std::int64_t count = not_finite_count(table); count > 0)
    say("not finite", counted(count, "value"));
  return facts;
}

std::string summary_text(const Record& record) {
  std::string text = state_text(record) + "\n\n";
  for (const auto& [label, value] : facts_of(record))
    text += fmt::format("{:<13}{}\n", label, value);
  if (record.best) text += fmt::format("{:<13}{}\n", "x", fmt::join(record.best->x, " "));
  return text;
}

std::string summary_json(const Record& record) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const auto& optional) { return optional ? Json(*optional) : Json(); };
  const std::optional<BestPoint>& best = record.best;
  Json document;
  document["x"] = best ? Json(best->x) : Json();
  document["value"] = best ? Json(best->value) : Json();
  if (best && best->standard_error) document["stderr"] = *best->standard_error;
  document["evaluations"] = record.table.size();
  document["found_at"] = best ? Json(best->found_at) : Json();
  document["failed"] = failed_count(record.table);
  document["instance"] = record.instance;
  document["complete"] =
      record.state == Record::State::ended ? Json() : Json(record.state == Record::State::complete);
  document["running"] = record.state == Record::State::running;
  document["problem"] = record.header.problem.empty() ? Json() : Json(record.header.problem);
  document["dimension"] = record.table.dimension;
  document["maximize"] = record.maximize;
  document["seed"] = record.seed;
  document["budget"] = or_null(record.budget);
  document["optimum"] = or_null(record.optimum);
  document["restarts"] = restart_count(record.table);
  document["not_finite"] = not_finite_count(record.table);
  // TOML and JSON spell these values alike.
  for (const Parameter& parameter : cma_schema().parameters) {
    document["settings"][parameter.name] =
        Json::parse(toml_value(parameter, parameter.get(record.settings)));
  }
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace cmatune
