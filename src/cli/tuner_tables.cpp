#include "cli/tuner_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.hpp"
#include "base/statistics.hpp"
#include "base/units.hpp"

namespace cmatune {
namespace {

/// Of the complete repetitions of one tuner.
struct TunerRow {
  std::vector<double> observed;
  std::vector<double> seconds;
  /// One value per repetition, so that the interval allows for luck in tuning too; or the single
  /// validations, if the tuner has only one.
  std::vector<double> validated;
  std::vector<double> defaults;
};

TunerRow tuner_row(Results& results, std::span<const Summary> summaries, CaseKind cases) {
  TunerRow row;
  for (const Summary& summary : summaries) {
    const std::optional<Comparison>& comparison =
        cases == CaseKind::tuning ? summary.validation : summary.test;
    if (!comparison || !summary.answer) continue;
    row.observed.push_back(summary.answer->observed);
    row.seconds.push_back(summary.model_seconds + summary.scoring_seconds);
    row.validated.push_back(comparison->tuned);
    row.defaults.push_back(comparison->defaults);
    if (summaries.size() > 1) continue;
    const Validation both = results.read(summary).validation;
    const FreshScores& scores = cases == CaseKind::tuning ? both.own : both.held_out;
    row.validated = scores.tuned;
    row.defaults = scores.defaults;
  }
  return row;
}

std::string p_value_cell(const TunerRow& row, const TunerRow& best) {
  if (&row == &best) return "best";
  return p_value_text(mann_whitney_greater(best.validated, row.validated));
}

std::string tuner_table(Results& results, std::span<const Summary> summaries, CaseKind cases) {
  const Experiment& experiment = results.experiment();
  const int each = experiment.repetitions;
  std::vector<TunerRow> rows;
  for (std::size_t i = 0; i < summaries.size(); i += each) {
    rows.push_back(tuner_row(results, summaries.subspan(i, each), cases));
  }
  const TunerRow& best = *std::ranges::max_element(rows, {}, [](const TunerRow& row) {
    return row.validated.empty() ? -1 : mean(row.validated);
  });
  const bool with_p = rows.size() > 1 && each > 1;
  std::string text = fmt::format("  {:<14} {:>11} {:>9} {:>10} {:>8} {:>10} {:>8} {:>10}{}\n",
                                 cases == CaseKind::held_out ? "held-out cases" : "means",
                                 "repetitions", "observed", "validated", "default", "gain", "95%",
                                 "core time", with_p ? "  p-value" : "");
  std::string in_vain;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const TunerRow& row = rows[i];
    text += fmt::format("  {:<14} {:>11}", experiment.tuners[i],
                        fmt::format("{}/{}", row.observed.size(), each));
    if (!row.validated.empty()) {
      const auto [tuned, rival, gain] = printed_gain(row.validated, row.defaults);
      text += fmt::format(
          " {:>9.4f} {:>10.4f} {:>8.4f} {:>+10.4f} {:>8} {:>10}", mean(row.observed), tuned, rival,
          gain.mean,
          std::isnan(gain.low) ? "" : fmt::format("+-{:.4f}", (gain.high - gain.low) / 2),
          duration_text(mean(row.seconds)));
      if (with_p) text += fmt::format(" {:>8}", p_value_cell(row, best));
      if (gain.low <= 0) in_vain += (in_vain.empty() ? "" : ", ") + experiment.tuners[i];
    }
    text += '\n';
  }
  if (in_vain.empty()) return text;
  // The best repetition may still have helped, and the summary goes on to say so.
  return text + fmt::format("  On average, tuning did not help with {}.\n", in_vain);
}

}  // namespace

std::string tuner_tables(Results& results, const TuningProblem& entry,
                         std::span<const Summary> summaries) {
  return tuner_table(results, summaries, CaseKind::tuning) +
         (entry.held_out ? tuner_table(results, summaries, CaseKind::held_out) : "");
}

}  // namespace cmatune
