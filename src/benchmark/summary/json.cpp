// JSON has no number for infinity, so an ERT that no run supports is null.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "benchmark/runtimes/ert_table.hpp"
#include "benchmark/runtimes/restarts.hpp"
#include "benchmark/runtimes/shares.hpp"
#include "benchmark/summary/summary.hpp"

namespace cmatune {
namespace {

using Json = nlohmann::ordered_json;

Json shares_json(const Section& section, const FunctionGroup& group, std::size_t optimiser,
                 std::span<const double> budgets, Restarts restarts) {
  const std::vector<double> shares = target_shares(section, group, optimiser, budgets, restarts);
  Json object = Json::object();
  for (std::size_t i = 0; i < budgets.size(); ++i) object[fmt::to_string(budgets[i])] = shares[i];
  return object;
}

void add_pooled(Json& object, const Section& section, const FunctionGroup& group,
                std::size_t optimiser) {
  if (!group.is_covered_by(optimiser)) return;
  const PooledScores scores = pooled_scores(section, group, optimiser);
  object.update(
      {{"auc", scores.auc},
       {"auc_stderr", scores.auc_error},
       {"log_auc", scores.log_auc},
       {"final", scores.final},
       {"solved", scores.solved},
       {"share", shares_json(section, group, optimiser, round_budgets(section), Restarts::none)},
       {"ecdf", shares_json(section, group, optimiser, kEcdfDecades, Restarts::simulated)}});
}

Json function_json(const Section& section, const FunctionRuns& function, std::size_t optimiser) {
  const ObservedRuns& runs = function.runs[optimiser];
  Json object{{"function", function.function.number},
              {"name", function.function.name},
              {"runs", runs.size()},
              {"median_final_error", median_final_error(runs)}};
  add_pooled(object, section, {"", {&function}}, optimiser);
  for (int t = section.first_target; t < section.target_count; ++t) {
    object["ert"].push_back(expected_runtime(runs, t));
    object["successes"].push_back(successes(runs, t));
  }
  return object;
}

/// By optimiser.
std::vector<Json> functions_json(const Runtimes& runtimes, const Section& section) {
  std::vector<Json> all(runtimes.optimisers.size(), Json::array());
  const std::vector<int> targets = table_targets(section);
  for (const FunctionRuns& function : section.functions) {
    for (const auto& [optimiser, cells] : ert_rows(runtimes, section, function)) {
      Json& object = all[optimiser].emplace_back(function_json(section, function, optimiser));
      for (std::size_t i = 0; i < cells.size(); ++i) {
        object["table"].push_back({{"target_index", targets[i] - section.first_target},
                                   {"ert", cells[i].ert},
                                   {"dispersion", cells[i].dispersion},
                                   {"best", cells[i].is_best},
                                   {"p_value", cells[i].p_value}});
      }
    }
  }
  return all;
}

Json targets_json(const Section& section) {
  const std::vector<double>& values = section.target_values;
  return values.empty() ? Json()
                        : Json(std::vector(values.begin() + section.first_target, values.end()));
}

}  // namespace

std::string benchmark_json(const Benchmark& benchmark, const Runtimes& runtimes) {
  constexpr const char* kOrigins[] = {"benchmark", "log", "reference"};
  Json results = Json::array();
  for (const Section& section : runtimes.sections) {
    const std::vector<Json> functions = functions_json(runtimes, section);
    for (std::size_t i = 0; i < functions.size(); ++i) {
      if (functions[i].empty()) continue;
      const auto& [name, origin] = runtimes.optimisers[i];
      Json result{{"settings", name},
                  {"origin", kOrigins[static_cast<int>(origin)]},
                  {"problem", section.problem},
                  {"held_out", section.held_out},
                  {"dimension", section.dimension},
                  {"budget", section.budget}};
      add_pooled(result, section, all_functions(section), i);
      if (origin == Optimiser::Origin::benchmark)
        result["parameters"] = benchmark.header.entries[section.entries[i]].parameters;
      result["targets"] = targets_json(section);
      result["groups"] = Json::array();
      for (const FunctionGroup& group : bbob_groups(section))
        add_pooled(result["groups"].emplace_back(Json{{"name", group.name}}), section, group, i);
      result["functions"] = functions[i];
      results.push_back(std::move(result));
    }
  }
  const Json document{{"kind", "benchmark"},
                      {"complete", benchmark.complete()},
                      {"running", benchmark.running},
                      {"progress", benchmark.progress()},
                      {"settings", benchmark.settings_names()},
                      {"results", std::move(results)}};
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace cmatune
