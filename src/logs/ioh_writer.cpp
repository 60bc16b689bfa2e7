#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "logs/data_file.hpp"
#include "logs/ioh_format.hpp"

namespace cmatune {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kLargestIohInstance = 65'535;

/// Both readers take this for "no value yet". They drop a row with NaN, and with the first row they
/// would lose the run.
std::string value_text(double value) {
  return std::isfinite(value) ? fmt::to_string(value) : "Inf";
}

/// JSON has no word for infinity, but both readers get it from a number that overflows.
std::string index_text(const Json& index) {
  const std::string text = index.dump(1, ' ', false, Json::error_handler_t::replace);
  return boost::replace_all_copy(text, "\"y\": null", "\"y\": 1e999") + '\n';
}

std::string ioh_rows(const LoggedRun& run) {
  std::string text = "evaluations raw_y\n";
  for (const auto& [evaluation, error] : rows_of(run))
    text += fmt::format("{} {}\n", evaluation, value_text(error));
  return text;
}

Json run_json(const LoggedRun& run, const IohInstances& instances) {
  return {{"instance", instances.number_of(run.instance)},
          {"true_instance", run.instance},
          {"evals", run.evaluations},
          {"best",
           {{"evals", run.improved_at.back()}, {"y", run.errors.back()}, {"x", run.best_point}}}};
}

}  // namespace

IohInstances::IohInstances(const std::set<int>& instances) {
  int free = kLargestIohInstance;
  for (auto it = instances.rbegin(); it != instances.rend() && *it > kLargestIohInstance; ++it) {
    while (instances.contains(free)) --free;
    stand_ins_[*it] = free--;
  }
}

int IohInstances::number_of(int instance) const {
  const auto found = stand_ins_.find(instance);
  return found == stand_ins_.end() ? instance : found->second;
}

std::string IohInstances::warning(std::string_view owner) const {
  if (stand_ins_.empty()) return "";
  return fmt::format(
      "iohinspector takes no instance above {}, so those of {} have other numbers, such as {} for "
      "{}; true_instance in the JSON files is each run's own",
      kLargestIohInstance, owner, stand_ins_.begin()->second, stand_ins_.begin()->first);
}

void add_ioh_files(const OptimiserLog& log, const IohInstances& instances,
                   const std::filesystem::path& folder, std::vector<FolderFile>& files) {
  std::map<std::string, Json> indexes;
  for (const auto& [function, dimension, runs] : log.functions) {
    const std::string stem = fmt::format("f{}_{}", function.number, file_name_part(function.name));
    const std::string rows_path =
        fmt::format("data_{}/IOHprofiler_f{}_DIM{}.dat", stem, function.number, dimension);
    std::string rows;
    Json scenario{{"dimension", dimension}, {"path", rows_path}};
    for (const LoggedRun& run : runs) {
      rows += ioh_rows(run);
      scenario["runs"].push_back(run_json(run, instances));
    }
    files.push_back({folder / rows_path, std::move(rows)});
    const Json empty_index{{"version", "0.3.3"},
                           {"suite", function.suite},
                           {"function_id", function.number},
                           {"function_name", function.name},
                           {"maximization", false},
                           {"algorithm", {{"name", log.name}, {"info", log.info}}},
                           {"attributes", Json::array({"evaluations", "raw_y"})}};
    indexes.try_emplace(stem, empty_index)
        .first->second["scenarios"]
        .push_back(std::move(scenario));
  }
  for (const auto& [stem, index] : indexes)
    files.push_back({folder / fmt::format("IOHprofiler_{}.json", stem), index_text(index)});
}

}  // namespace cmatune
