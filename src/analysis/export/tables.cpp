#include <fmt/compile.h>
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <iterator>

#include "analysis/export/exports.hpp"
#include "analysis/wording.hpp"
#include "base/text.hpp"
#include "input/csv.hpp"
#include "space/configuration_file.hpp"

namespace cmatune {
namespace {

/// Most cells repeat the one above, and formatting is what takes the time.
class ConfigurationCells {
 public:
  explicit ConfigurationCells(const Target& target)
      : target_(target), cells_(target.schema().parameters.size()) {}

  void append(const Configuration& configuration, std::string& text) {
    auto cell = cells_.begin();
    for (const Parameter& parameter : target_.schema().parameters) {
      const Value value = parameter.get(configuration);
      if (cell->text.empty() || value != cell->value) {
        // An empty cell keeps a column of numbers numeric, and `score` reads it as the default.
        const std::string spelled = value ? format_value(parameter, value) : "";
        *cell = {value, parameter.kind == ParameterKind::choice ? csv_cell(spelled) : spelled};
      }
      if (target_.is_given(parameter, configuration)) text += cell->text;
      ++cell;
      text += ',';
    }
  }

 private:
  struct Cell {
    Value value;
    std::string text;
  };
  const Target& target_;
  std::vector<Cell> cells_;
};

}  // namespace

std::string number_cell(double value) { return std::isnan(value) ? "" : fmt::to_string(value); }

void export_candidates(StoredStudy& study, const Selection& selection, OutputFile& output) {
  const std::vector<ProblemSelection> problems = study.select(selection);
  std::string text = "problem,tuner,repetition,candidate,generation,";
  const Schema& schema = study.experiment().target->schema();
  for (const Parameter& parameter : schema.parameters) text += fmt::format("{},", parameter.name);
  // `score` passes columns of these names on, and they differ from those that it adds.
  const Measure measure = study.experiment().target->measure();
  const auto measure_key = [&](const TuningProblem& one) {
    return study.experiment().target->measure_of(*one.own).key;
  };
  const bool has_mixed_measures = measure_key(*problems.front().entry) != measure.key;
  output.write(fmt::format("{}candidate_first_run,candidate_runs,observed_{},observed_stderr{}{}\n",
                           text, measure.key, measure.has_costs ? ",cost" : "",
                           has_mixed_measures ? ",problem_measure" : ""));
  ConfigurationCells cells(*study.experiment().target);
  for (const ProblemSelection& problem : problems) {
    const std::string end = has_mixed_measures ? ',' + measure_key(*problem.entry) + '\n' : "\n";
    for (const Summary* summary : problem.summaries) {
      const RepetitionId& id = summary->id;
      const std::string start = fmt::format("{},{},{}", csv_cell(id.problem), id.tuner, id.number);
      text.clear();
      std::int64_t number = 0;
      for (const auto& [candidate, generation, score] : study.read(*summary).rows) {
        text += start;
        text += fmt::format(FMT_COMPILE(",{},{},"), number++, generation);
        cells.append(candidate.configuration, text);
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{},{},{}"), candidate.runs.first,
                       candidate.runs.count, score.value, number_cell(score.standard_error));
        if (measure.has_costs) text += ',' + number_cell(score.cost);
        text += end;
      }
      output.write(text);
    }
  }
}

std::string tuned_settings_toml(StoredStudy& study, const Selection& selection) {
  const Summary& summary = study.tuned_repetition(selection);
  std::string text = fmt::format("# Tuned for {} by {}.\n", in_quotes(summary.id.problem),
                                 origin_text(study.experiment(), summary));
  const ProblemSelection selected = study.select(selection).front();
  const Evidence evidence = study.evidence(selected.summaries);
  const Target& target = *study.experiment().target;
  if (shows_gain(evidence)) {
    const PrintedGain gain = printed_gain(evidence.own);
    text += fmt::format("# Validated {} {:.4f}; with the {} settings {:.4f}.\n# {}\n",
                        target.measure_of(*selected.entry->own).name, gain.tuned,
                        name_of(rival_in(evidence.own)), gain.rival, verdict(evidence));
  } else if (evidence.flattered) {
    text += fmt::format("# {}\n", kUnconfirmed);
  }
  const Advice advice = advice_from(evidence, target);
  // `minimize` and `score` read this line, to warn of settings that are used far from home.
  if (!advice.lost_to && selected.entry->own->budget > 0)
    text += fmt::format("# Tuned in {}.\n", selected.entry->own->size_text);
  if (!advice.note.empty()) text += fmt::format("# {}\n", advice.note);
  if (const auto switches = target.switches(advice.configuration))
    text += fmt::format("# As switches: {}\n", *switches);
  const auto lines_of = [&](const Configuration& configuration) {
    return format_configuration(target.schema(), configuration, [&](const Parameter& one) {
      return target.is_given(one, configuration);
    });
  };
  const std::string tuned = lines_of(tuned_configuration(summary));
  if (!advice.lost_to) return text + tuned;
  // Whoever loads the file does not see its comments.
  return fmt::format("{}# So these are the {} settings.\n{}\n# The tuned settings:\n# {}\n", text,
                     name_of(advice.choice), lines_of(advice.configuration),
                     boost::replace_all_copy(std::string(trimmed(tuned)), "\n", "\n# "));
}

}  // namespace cmatune
