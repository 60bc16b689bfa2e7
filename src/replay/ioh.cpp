// IOHprofiler's format, as IOHanalyzer and iohinspector read it.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "cma_target/cma_cases.hpp"
#include "problems/bbob/suite.hpp"
#include "replay/replay.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

using Json = nlohmann::ordered_json;

/// A case as IOHprofiler names it.
struct CaseName {
  std::string suite;
  int function = 0;
  std::string function_name;
  int instance = 0;
};

CaseName case_name(const Problem& problem, int case_index) {
  if (problem.user) return {"unknown_suite", 1, problem.name, instance_of(problem, case_index)};
  const auto [function, instance] = bbob::case_of(problem.bbob, case_index);
  return {"BBOB", function, std::string(bbob::function_name(function)), instance};
}

struct IohAlgorithm {
  std::filesystem::path folder;
  std::string name;
  std::string info;
};

/// Both readers take this for "no value yet". They drop a row with NaN, and with the first row they
/// would lose the run.
std::string value_text(double value) {
  return std::isfinite(value) ? fmt::to_string(value) : "Inf";
}

/// JSON has no word for infinity, but both readers get it from a number that overflows.
std::string index_text(const Json& index) {
  return boost::replace_all_copy(index.dump(1), "\"y\": null", "\"y\": 1e999") + '\n';
}

/// iohinspector holds an instance's number in 16 bits.
constexpr int kLargestIohInstance = 65'535;

/// For each instance beyond that, the highest number that is free.
std::map<int, int> stand_in_instances(const TuningProblem& entry) {
  std::set<int> instances;
  for (const SharedCases& cases : entry.case_sets())
    instances.insert(cases->instances.begin(), cases->instances.end());
  std::map<int, int> stand_ins;
  int free = kLargestIohInstance;
  for (auto it = instances.rbegin(); it != instances.rend() && *it > kLargestIohInstance; ++it) {
    while (instances.contains(free)) --free;
    stand_ins[*it] = free--;
  }
  return stand_ins;
}

std::string ioh_rows(const ReplayedRun& run) {
  std::string text = "evaluations raw_y\n";
  for (std::size_t i = 0; i < run.values.size(); ++i) {
    text += fmt::format("{} {}\n", run.improved_at[i], value_text(run.values[i]));
  }
  // IOHanalyzer takes the length of a run from its last row.
  const std::int64_t length = run.results.evaluations.at(0);
  if (length > run.improved_at.back()) {
    text += fmt::format("{} {}\n", length, value_text(run.values.back()));
  }
  return text;
}

void add_algorithm(const Problem& problem, const IohAlgorithm& algorithm,
                   const std::vector<ReplayedRun>& runs, const std::map<int, int>& stand_ins,
                   std::vector<FolderFile>& files) {
  struct Function {
    CaseName name;
    std::string rows;
    std::vector<Json> runs;
  };
  std::map<int, Function> functions;
  for (int i = 0; i < std::ssize(runs); ++i) {
    const ReplayedRun& run = runs[i];
    const CaseName name = case_name(problem, i % case_count(problem));
    Function& function = functions[name.function];
    function.name = name;
    function.rows += ioh_rows(run);
    const auto stand_in = stand_ins.find(name.instance);
    function.runs.push_back(
        {{"instance", stand_in == stand_ins.end() ? name.instance : stand_in->second},
         {"true_instance", name.instance},
         {"evals", run.results.evaluations.at(0)},
         {"best",
          {{"evals", run.improved_at.back()}, {"y", run.values.back()}, {"x", run.best_point}}}});
  }
  for (const auto& [id, function] : functions) {
    const std::string stem = fmt::format("f{}_{}", id, file_name_part(function.name.function_name));
    const std::string rows_path =
        fmt::format("data_{}/IOHprofiler_f{}_DIM{}.dat", stem, id, problem.dimension);
    const Json scenario{
        {"dimension", problem.dimension}, {"path", rows_path}, {"runs", function.runs}};
    const Json index{{"version", "0.3.3"},
                     {"suite", function.name.suite},
                     {"function_id", id},
                     {"function_name", function.name.function_name},
                     {"maximization", false},
                     {"algorithm", {{"name", algorithm.name}, {"info", algorithm.info}}},
                     {"attributes", Json::array({"evaluations", "raw_y"})},
                     {"scenarios", Json::array({scenario})}};
    files.push_back({algorithm.folder / rows_path, function.rows});
    files.push_back(
        {algorithm.folder / fmt::format("IOHprofiler_{}.json", stem), index_text(index)});
  }
}

/// The readers merge runs that share algorithm, function and dimension.
bool functions_recur(std::span<const ProblemSelection> problems) {
  std::map<std::pair<int, int>, const TuningProblem*> owners;
  bool recur = false;
  for (const auto& [entry, summaries] : problems) {
    for (const SharedCases& cases : entry->case_sets()) {
      const Problem& problem = cma_problem(*cases);
      for (int i = 0; i < case_count(problem); ++i) {
        const std::pair key(case_name(problem, i).function, problem.dimension);
        recur = recur || owners.try_emplace(key, entry).first->second != entry;
      }
    }
  }
  return recur;
}

double auc_of(const CaseSet& cases, const std::vector<ReplayedRun>& runs) {
  RunResults all;
  for (const ReplayedRun& run : runs) all.append(run.results);
  return score_of(cases, all).value;
}

}  // namespace

std::vector<std::string> export_ioh(StoredStudy& study, const Selection& selection, Pool& pool,
                                    const OutputFolder& output) {
  constexpr const char* kParts[] = {"tuned", "default", "tuned-held-out", "default-held-out"};
  const Experiment& experiment = study.experiment();
  const std::vector<ProblemSelection> problems = study.select(selection);
  const bool long_names = functions_recur(problems);
  std::vector<std::string> warnings;
  std::vector<FolderFile> files;
  for (const auto& [entry, summaries] : problems) {
    const std::string& name = entry->name;
    const Summary& summary = study.tuned_repetition({name, selection.tuner, selection.repetition});
    const Validation stored = study.read(summary).validation;
    const std::vector<Trial> trials =
        validation_trials(experiment, *entry, tuned_configuration(summary));
    const Stream stream = phase_stream(experiment, summary.id, Phase::validation);
    const std::filesystem::path folder =
        file_name_part(fmt::format("{} {}", problem_index(experiment, summary.id) + 1, name));
    const std::map<int, int> stand_ins = stand_in_instances(*entry);
    if (!stand_ins.empty()) {
      warnings.push_back(fmt::format(
          "iohinspector takes no instance above {}, so those of {} have other numbers, such as {} "
          "for {}; true_instance in the JSON files is each run's own",
          kLargestIohInstance, in_quotes(name), stand_ins.begin()->second,
          stand_ins.begin()->first));
    }
    for (std::size_t part = 0, first = 0; first < trials.size();
         ++part, first += experiment.validations) {
      const auto& [contender, kind, candidate] = trials[first];
      const CaseSet& cases = kind == CaseKind::tuning ? *entry->own : *entry->held_out;
      const auto runs = replay_runs(study, pool, problem_index(experiment, summary.id), kind,
                                    request_for(stream, candidate));
      const std::vector<double>& scores = scores_of(stored, contender, kind);
      const std::string info =
          part % 2 == 0 ? "CMA-ES of cmatune, tuned by " + origin_text(experiment, summary)
                        : "CMA-ES of cmatune, default settings";
      const std::string label =
          long_names ? fmt::format("{} ({})", kParts[part], name) : kParts[part];
      add_algorithm(cma_problem(cases), {folder / kParts[part], label, info}, runs, stand_ins,
                    files);
      if (const double auc = auc_of(cases, runs); !scores.empty() && auc != scores[0]) {
        warnings.push_back(fmt::format(
            "the {} runs on {} have an AUC of {}, but had {} in the validation; the objective is "
            "noisy or has changed, or another version of cmatune made the file",
            kParts[part], in_quotes(name), auc, scores[0]));
      }
    }
  }
  output.write(files);
  return warnings;
}

}  // namespace cmatune
