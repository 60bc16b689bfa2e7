#include <fmt/compile.h>
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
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
  explicit ConfigurationCells(const Schema& schema)
      : schema_(schema), cells_(schema.parameters.size()) {}

  void append(const Configuration& configuration, std::string& text) {
    auto cell = cells_.begin();
    for (const Parameter& parameter : schema_.parameters) {
      const Value value = parameter.get(configuration);
      if (cell->text.empty() || value != cell->value)
        *cell = {value, format_value(parameter, value)};
      text += cell++->text;
      text += ',';
    }
  }

 private:
  struct Cell {
    Value value;
    std::string text;
  };
  const Schema& schema_;
  std::vector<Cell> cells_;
};

}  // namespace

void export_candidates(StoredStudy& study, const Selection& selection, OutputFile& output) {
  const std::vector<ProblemSelection> problems = study.select(selection);
  std::string text = "problem,tuner,repetition,candidate,generation,";
  const Schema& schema = study.experiment().target->schema();
  for (const Parameter& parameter : schema.parameters) text += fmt::format("{},", parameter.name);
  // `score` passes columns of these names on, and they differ from those that it adds.
  output.write(text + "candidate_first_run,candidate_runs,observed_auc,observed_stderr\n");
  ConfigurationCells cells(schema);
  for (const ProblemSelection& problem : problems) {
    for (const Summary* summary : problem.summaries) {
      const RepetitionId& id = summary->id;
      const std::string start = fmt::format("{},{},{}", csv_cell(id.problem), id.tuner, id.number);
      text.clear();
      std::int64_t number = 0;
      for (const auto& [candidate, generation, score] : study.read(*summary).rows) {
        text += start;
        text += fmt::format(FMT_COMPILE(",{},{},"), number++, generation);
        cells.append(candidate.configuration, text);
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{},{},{}\n"), candidate.runs.first,
                       candidate.runs.count, score.value, score.standard_error);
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
  if (shows_gain(evidence)) {
    const PrintedGain gain = printed_gain(evidence.own.tuned, evidence.own.defaults);
    text += fmt::format("# Validated AUC {:.4f}; with the default settings {:.4f}.\n# {}\n",
                        gain.tuned, gain.rival, verdict(evidence));
  } else if (evidence.flattered) {
    text += fmt::format("# {}\n", kUnconfirmed);
  }
  const Target& target = *study.experiment().target;
  const Advice advice = advice_from(evidence, target);
  if (!advice.note.empty()) text += fmt::format("# {}\n", advice.note);
  const std::string tuned = format_configuration(target.schema(), tuned_configuration(summary));
  if (!advice.lost_to) return text + tuned;
  // Whoever loads the file does not see its comments.
  return fmt::format("{}# So these are the {} settings.\n{}\n# The tuned settings:\n# {}\n", text,
                     name_of(advice.choice),
                     format_configuration(target.schema(), advice.configuration),
                     boost::replace_all_copy(std::string(trimmed(tuned)), "\n", "\n# "));
}

}  // namespace cmatune
