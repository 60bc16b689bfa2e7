#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "logs/data_file.hpp"
#include "logs/ioh_format.hpp"
#include "logs/log_lines.hpp"

namespace cmatune {
namespace {

/// IOHexperimenter writes inf and nan, and we write 1e999. No JSON parser takes them all.
std::string with_nulls(std::string_view text) {
  std::string json;
  while (!text.empty()) {
    std::size_t end = 1;
    if (text[0] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else {
      end = std::max<std::size_t>(text.find_first_of("\",:[]{} \t\r\n"), 1);
    }
    const std::string_view token = text.substr(0, end);
    const bool is_finite = std::isfinite(parse_number(token).value_or(0)) && token != "1e999";
    json += is_finite ? token : "null";
    text.remove_prefix(token.size());
  }
  return json;
}

}  // namespace

FunctionName known_ioh_function(FunctionName function, bool is_maximised) {
  constexpr std::array<std::string_view, 24> kBbobNames{"Sphere",
                                                        "Ellipsoid",
                                                        "Rastrigin",
                                                        "BuecheRastrigin",
                                                        "LinearSlope",
                                                        "AttractiveSector",
                                                        "StepEllipsoid",
                                                        "Rosenbrock",
                                                        "RosenbrockRotated",
                                                        "EllipsoidRotated",
                                                        "Discus",
                                                        "BentCigar",
                                                        "SharpRidge",
                                                        "DifferentPowers",
                                                        "RastriginRotated",
                                                        "Weierstrass",
                                                        "Schaffers10",
                                                        "Schaffers1000",
                                                        "GriewankRosenbrock",
                                                        "Schwefel",
                                                        "Gallagher101",
                                                        "Gallagher21",
                                                        "Katsuura",
                                                        "LunacekBiRastrigin"};
  if (is_maximised) return {kUnknownSuite, function.number, function.name};
  if (function.suite == kUnknownSuite && function.name == kMixtureName)
    function.suite = kMixtureSuite;
  const auto named = std::ranges::find(kBbobNames, function.name);
  if (function.suite == kUnknownSuite && named != kBbobNames.end() &&
      named - kBbobNames.begin() + 1 == function.number)
    function.suite = kBbobSuite;
  return function;
}

OptimiserLog read_ioh_index(const std::filesystem::path& index) try {
  std::string text;
  for (LogLines lines(index); lines.advance(); text += '\n') text += lines.text();
  const auto json = nlohmann::json::parse(with_nulls(text));
  const FunctionName function =
      known_ioh_function({json.at("suite"), json.at("function_id"), json.at("function_name")},
                         json.value("maximization", false));
  OptimiserLog log{json.at("algorithm").at("name")};
  for (const auto& scenario : json.at("scenarios")) {
    const std::filesystem::path path = data_path(index, scenario.at("path"));
    std::vector<LoggedRun> runs = read_data_file(path);
    const auto& listed = scenario.at("runs");
    // A run that was interrupted has rows, but is not listed.
    if (runs.size() < listed.size()) {
      throw InputError(fmt::format("{} lists {} runs in {}, which holds {}", index.string(),
                                   listed.size(), path.string(), runs.size()));
    }
    runs.resize(listed.size());
    for (std::size_t i = 0; i < runs.size(); ++i) {
      runs[i].instance = listed.at(i).at("instance");
      runs[i].evaluations = std::max<std::int64_t>(runs[i].evaluations, listed.at(i).at("evals"));
    }
    log.add(function, scenario.at("dimension"), std::move(runs));
  }
  return log;
} catch (const nlohmann::json::exception& error) {
  throw InputError(
      fmt::format("{} is not an index of IOHprofiler: {}", index.string(), error.what()));
}

}  // namespace cmatune
