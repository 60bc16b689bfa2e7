#include "experiment/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "experiment/limits.hpp"
#include "experiment/tables.hpp"
#include "tuning/tuner.hpp"

namespace cmatune {
namespace {

std::vector<TuningProblem> read_problems(const Field& field, const std::filesystem::path& folder) {
  if (std::ssize(field.items()) > kMostProblems) {
    field.fail(fmt::format("is given {} times; allowed: {}", field.items().size(), kMostProblems));
  }
  std::vector<TuningProblem> problems;
  for (const Field& table : field.items()) {
    TuningProblem next = read_problem(table, folder);
    for (const TuningProblem& earlier : problems) {
      if (earlier.problem.name != next.problem.name) continue;
      const Field* name = table.find("name");
      (name ? *name : table)
          .fail(fmt::format("repeats the name {}; allowed: a name of its own for each problem",
                            in_quotes(next.problem.name)));
    }
    problems.push_back(std::move(next));
  }
  return problems;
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

Experiment parse_experiment(std::string text, const std::filesystem::path& file, int format) {
  const Field root = parse_toml(text, file);
  root.allow_keys({"seed", "problem", "tuning", "space"});
  Experiment experiment{.text = std::move(text), .format = format};
  if (const Field* seed = root.find("seed")) {
    experiment.seed = seed->whole(0, std::numeric_limits<std::int64_t>::max());
  }
  experiment.problems = read_problems(root.require("problem", "one [[problem]] table or more"),
                                      absolute(file).parent_path());
  if (const Field* tuning = root.find("tuning")) read_tuning(*tuning, experiment);
  if (const Field* space = root.find("space")) {
    experiment.space = read_space(*space, format);
    if (std::ssize(experiment.space.first) > experiment.evaluations) {
      space->find("first")->fail(
          fmt::format("holds {} settings; allowed: as many as tuning.evaluations, which is {}",
                      experiment.space.first.size(), experiment.evaluations));
    }
  }
  return experiment;
}

Experiment read_experiment(const std::filesystem::path& file) {
  return parse_experiment(read_toml_text(file), file);
}

}  // namespace cmatune
