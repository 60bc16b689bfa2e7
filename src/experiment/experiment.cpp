#include "experiment/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/text.hpp"
#include "cma_target/cma_target.hpp"
#include "input/limits.hpp"
#include "runner/runner_target.hpp"
#include "tuning/tuner.hpp"

namespace cmatune {
namespace {

TargetSetup read_target(const Field& root, const std::filesystem::path& folder, int format) {
  const Field& field = root.require("problem", "one [[problem]] table or more");
  const std::span<const Field> tables = field.items();
  if (std::ssize(tables) > kMostProblems) {
    field.fail(fmt::format("is given {} times; allowed: {}", tables.size(), kMostProblems));
  }
  const bool has_runner = std::ranges::any_of(
      tables, [](const Field& table) { return table.find("runner") != nullptr; });
  TargetSetup setup =
      has_runner
          ? read_runner_target(
                tables, root.require("space", "a [space] table with the runner's parameters"),
                folder)
          : read_cma_target(tables, root.find("space"), folder, format);
  std::set<std::string> names;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (names.insert(setup.problems[i].name).second) continue;
    const Field* name = tables[i].find("name");
    (name ? *name : tables[i])
        .fail(fmt::format("repeats the name {}; allowed: a name of its own for each problem",
                          in_quotes(setup.problems[i].name)));
  }
  return setup;
}

std::vector<std::string> read_tuners(const Field& field) {
  std::vector<std::string_view> names;
  for (const TunerKind& kind : tuner_kinds()) names.push_back(kind.name);
  std::vector<std::string> tuners;
  for (const Field& item : field.items()) {
    const std::string_view name = names[item.one_of(names)];
    if (std::ranges::count(tuners, name) > 0) field.refuse("each tuner once");
    tuners.emplace_back(name);
  }
  return tuners;
}

void read_tuning(const Field& table, Experiment& experiment) {
  table.allow_keys({"tuners", "evaluations", "repetitions", "validations", "traces"});
  if (const Field* field = table.find("tuners")) experiment.tuners = read_tuners(*field);
  if (const Field* field = table.find("evaluations")) {
    experiment.evaluations = field->whole(1, kMostEvaluations);
    for (const std::string& tuner : experiment.tuners) {
      if (find_tuner(tuner)->model_based && experiment.evaluations > kMostModelEvaluations) {
        field->refuse(fmt::format("{} at most with the tuner {}", kMostModelEvaluations, tuner));
      }
    }
  }
  if (const Field* field = table.find("repetitions")) {
    experiment.repetitions = static_cast<int>(field->whole(1, kMostRepetitions));
    const std::int64_t pairs = std::ssize(experiment.problems) * std::ssize(experiment.tuners);
    if (pairs * experiment.repetitions > kMostRepetitionsInAll) {
      field->refuse(fmt::format("{} at most with these problems and tuners, or {} in all",
                                kMostRepetitionsInAll / pairs, kMostRepetitionsInAll));
    }
  }
  if (const Field* field = table.find("validations")) {
    experiment.validations = static_cast<int>(field->whole(1, kMostValidations));
  }
  if (const Field* field = table.find("traces")) {
    experiment.traces = static_cast<Traces>(field->one_of({"runs", "candidates"}));
  }
}

}  // namespace

Experiment experiment_from(const Field& root, const std::filesystem::path& file, int format) {
  root.allow_keys({"seed", "problem", "tuning", "space"});
  Experiment experiment{
      read_target(root, absolute(file).parent_path(), format), {}, absolute(file), format};
  if (const Field* seed = root.find("seed")) {
    experiment.seed = seed->whole(0, std::numeric_limits<std::int64_t>::max());
  }
  if (const Field* tuning = root.find("tuning")) read_tuning(*tuning, experiment);
  if (std::ssize(experiment.space.first) > experiment.evaluations) {
    root.find("space")->find("first")->fail(
        fmt::format("holds {} settings; allowed: as many as tuning.evaluations, which is {}",
                    experiment.space.first.size(), experiment.evaluations));
  }
  return experiment;
}

Experiment parse_experiment(std::string text, const std::filesystem::path& file, int format) {
  Experiment experiment = experiment_from(parse_toml(text, file), file, format);
  experiment.text = std::move(text);
  return experiment;
}

Experiment with_pilot(Experiment experiment, std::vector<PilotRun> runs) {
  std::map<std::pair<std::string, int>, std::vector<const PilotRun*>> by_instance;
  for (const PilotRun& run : runs) by_instance[{run.problem, run.instance}].push_back(&run);
  for (TuningProblem& problem : experiment.problems) {
    for (SharedCases* cases : {&problem.own, &problem.held_out}) {
      if (!*cases || !(*cases)->awaits_pilot) continue;
      PilotRunsByCase by_case;
      for (const int instance : (*cases)->instances)
        by_case.push_back(by_instance[{problem.name, instance}]);
      if (SharedCases piloted = (*cases)->with_pilot(by_case)) *cases = std::move(piloted);
    }
  }
  experiment.pilot = std::move(runs);
  return experiment;
}

Experiment read_experiment(const std::filesystem::path& file) {
  return parse_experiment(read_toml_text(file), file);
}

}  // namespace cmatune
