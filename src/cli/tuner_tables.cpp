#include "cli/tuner_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.hpp"
#include "base/statistics.hpp"
#include "cli/units.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

using Part = std::optional<Comparison> Summary::*;

/// Of the complete repetitions of one tuner.
struct TunerRow {
  std::vector<double> observed;
  std::vector<double> validated;
  std::vector<double> defaults;
  std::vector<double> seconds;
  /// Over several repetitions, its interval allows for luck in tuning too.
  Comparison comparison;
};

TunerRow tuner_row(std::span<const Summary> summaries, Part cases) {
  TunerRow row;
  for (const Summary& summary : summaries) {
    if (!(summary.*cases) || !summary.answer) continue;
    row.comparison = (summary.*cases).value();
    row.observed.push_back(summary.answer->observed_auc);
    row.validated.push_back(row.comparison.tuned_auc);
    row.defaults.push_back(row.comparison.default_auc);
    row.seconds.push_back(summary.model_seconds + summary.scoring_seconds);
  }
  if (row.validated.size() > 1) row.comparison = compare(row.validated, row.defaults);
  return row;
}

std::string p_value_cell(const TunerRow& row, const TunerRow& best) {
  if (&row == &best) return "best";
  return p_value_text(mann_whitney_greater(best.validated, row.validated));
}

std::string tuner_table(const Experiment& experiment, std::span<const Summary> summaries,
                        Part cases) {
  const int each = experiment.repetitions;
  std::vector<TunerRow> rows;
  for (std::size_t i = 0; i < summaries.size(); i += each) {
    rows.push_back(tuner_row(summaries.subspan(i, each), cases));
  }
  const TunerRow& best = *std::ranges::max_element(rows, {}, [](const TunerRow& row) {
    return row.validated.empty() ? -1 : row.comparison.tuned_auc;
  });
  const bool with_p = rows.size() > 1 && each > 1;
  std::string text = fmt::format("  {:<14} {:>11} {:>9} {:>10} {:>8} {:>10} {:>8} {:>10}{}\n",
                                 cases == &Summary::test ? "held-out cases" : "medians",
                                 "repetitions", "observed", "validated", "default", "mean gain",
                                 "95%", "core time", with_p ? "  p-value" : "");
  std::string in_vain;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const TunerRow& row = rows[i];
    const Comparison& c = row.comparison;
    text += fmt::format("  {:<14} {:>11}", experiment.tuners[i],
                        fmt::format("{}/{}", row.validated.size(), each));
    if (!row.validated.empty()) {
      text +=
          fmt::format(" {:>9.4f} {:>10.4f} {:>8.4f} {:>+10.4f} {:>8} {:>10}", median(row.observed),
                      c.tuned_auc, c.default_auc, c.gain,
                      std::isnan(c.gain_low) ? "" : fmt::format("+-{:.4f}", c.gain - c.gain_low),
                      duration_text(median(row.seconds)));
      if (with_p) text += fmt::format(" {:>8}", p_value_cell(row, best));
      if (c.gain_low <= 0) in_vain += (in_vain.empty() ? "" : ", ") + experiment.tuners[i];
    }
    text += '\n';
  }
  return in_vain.empty() ? text : text + fmt::format("  Tuning did not help with {}.\n", in_vain);
}

}  // namespace

std::string tuner_tables(const Experiment& experiment, const TuningProblem& entry,
                         std::span<const Summary> summaries) {
  return tuner_table(experiment, summaries, &Summary::validation) +
         (entry.test ? tuner_table(experiment, summaries, &Summary::test) : "");
}

}  // namespace cmatune
