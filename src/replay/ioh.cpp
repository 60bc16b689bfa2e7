// A study's validations as IOHprofiler data.
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "cma_target/cma_cases.hpp"
#include "logs/ioh_format.hpp"
#include "replay/case_names.hpp"
#include "replay/replay.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

IohInstances instances_of(const TuningProblem& entry) {
  std::set<int> instances;
  for (const SharedCases& cases : entry.case_sets())
    instances.insert(cases->instances.begin(), cases->instances.end());
  return IohInstances(instances);
}

/// The readers merge runs that share algorithm, function and dimension.
bool functions_recur(std::span<const ProblemSelection> problems) {
  std::map<std::pair<int, int>, const TuningProblem*> owners;
  bool recur = false;
  for (const auto& [entry, summaries] : problems) {
    for (const SharedCases& cases : entry->case_sets()) {
      for (const Problem& problem : cma_problems(*cases)) {
        for (int i = 0; i < case_count(problem); ++i) {
          const std::pair key(function_name_of(problem, i).number, problem.dimension);
          recur = recur || owners.try_emplace(key, entry).first->second != entry;
        }
      }
    }
  }
  return recur;
}

/// Adds the request's runs to the log, and gives their score.
double replay_into(OptimiserLog& log, const Experiment& experiment, Pool& pool,
                   const CaseSet& cases, CaseKind kind, const Request& request) {
  std::vector<double> scores;
  for (const auto& [problem, part] : requests_by_dimension(cases, request)) {
    const std::vector<ReplayedRun> runs = replay_runs(experiment, pool, *problem, kind, part);
    add_replayed(log, *problem, runs);
    RunResults all;
    for (const ReplayedRun& run : runs) all.append(run.results);
    scores.push_back(score_of(CmaCases(*problem), all).value);
  }
  return mean(scores);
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
    const int index = problem_index(experiment, summary.id);
    study.check_objective(index);
    const std::filesystem::path folder = file_name_part(fmt::format("{} {}", index + 1, name));
    const IohInstances instances = instances_of(*entry);
    if (std::string warning = instances.warning(in_quotes(name)); !warning.empty())
      warnings.push_back(std::move(warning));
    for (std::size_t part = 0, first = 0; first < trials.size();
         ++part, first += experiment.validations) {
      const auto& [contender, kind, candidate] = trials[first];
      const CaseSet& cases = kind == CaseKind::tuning ? *entry->own : *entry->held_out;
      const std::vector<double>& scores = scores_of(stored, contender, kind);
      const std::string info =
          part % 2 == 0 ? "CMA-ES of cmatune, tuned by " + origin_text(experiment, summary)
                        : "CMA-ES of cmatune, default settings";
      const std::string label =
          long_names ? fmt::format("{} ({})", kParts[part], name) : kParts[part];
      OptimiserLog log{label, info};
      const double score =
          replay_into(log, experiment, pool, cases, kind, request_for(stream, candidate));
      add_ioh_files(log, instances, folder / kParts[part], files);
      // Several dimensions are pooled with rounding.
      if (!scores.empty() && std::abs(score - scores[0]) > 1e-12) {
        warnings.push_back(fmt::format(
            "the {} runs on {} have a score of {}, but had {} in the validation; the objective is "
            "noisy or has changed, or another version of cmatune made the file",
            kParts[part], in_quotes(name), score, scores[0]));
      }
    }
  }
  output.write(files);
  return warnings;
}

}  // namespace cmatune
