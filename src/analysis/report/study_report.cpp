#include "analysis/report/study_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/page/provenance.hpp"
#include "analysis/report/tables.hpp"

namespace cmatune {
namespace {

std::string state_html(const Results& results, Findings problems) {
  std::int64_t planned = 0;
  std::int64_t complete = 0;
  std::int64_t runs = 0;
  for (const ProblemFindings& problem : problems) {
    for (const TunerFindings& tuner : problem.tuners) {
      planned += std::ssize(tuner.summaries);
      complete += std::ranges::count_if(tuner.summaries, &Summary::complete);
      for (const Summary* summary : tuner.summaries) runs += summary->inner_runs;
    }
  }
  const std::string text = fmt::format("{} of {} repetitions complete, after {} inner runs",
                                       complete, planned, fmt::group_digits(runs));
  if (complete == planned) return fmt::format("<p class='aside'>{}.</p>\n", text);
  return fmt::format("<p class='notice'><b>Unfinished:</b> {}. The job {}.</p>\n", text,
                     results.running() ? "was still running" : "has stopped, and can be resumed");
}

void add_answer(const Experiment& experiment, Findings problems, Page& page) {
  page.section("answer", "Tuned settings");
  page.add_html("<div class='cards'>\n");
  for (const ProblemFindings& problem : problems) page.add_html(answer_card(experiment, problem));
  page.add_html(fmt::format(
      "</div>\n<p class='aside'>{} It is observed while tuning, and validated on fresh runs. Gains "
      "here are from runs that played no part in choosing the settings. {}Bold values differ from "
      "the default.</p>\n",
      experiment.target->measure().meaning,
      experiment.target->automatic() ? "Auto is what minimize uses without tuning. " : ""));
}

/// Of the best repetition of each tuner. All but the first winner are folded away.
void add_movements(const Experiment& experiment, Findings problems, Page& page) {
  page.section("movement", "Where the tuners looked");
  for (const ProblemFindings& problem : problems) {
    for (const TunerFindings& tuner : problem.tuners) {
      if (!tuner.movement) continue;
      const bool is_winner = tuner.movement->summary == problem.best;
      page.folded(fmt::format("{}: {}{}", problem.entry->name, tuner.name,
                              is_winner ? ", which found the tuned settings" : ""),
                  is_winner && &problem == &problems[0],
                  [&] { page.add(movement_figure(experiment, *tuner.movement)); });
    }
  }
}

}  // namespace

Report make_report(const StoredStudy& study, Findings problems) {
  const Experiment& experiment = study.experiment();
  Page page(fmt::format("Tuning {}: {}", experiment.target->measure().subject,
                        study.path().filename().string()));
  page.add_html(state_html(study.results(), problems));
  add_answer(experiment, problems, page);
  if (std::ranges::any_of(problems, [](const auto& one) { return one.best != nullptr; })) {
    page.section("tuners",
                 problems[0].tuners.size() > 1 ? "The tuners compared" : "How tuning went");
    page.add_html(tuners_html(problems));
    page.add(progress_figures(problems));
    page.add(comparison_figures(problems));
    page.section("settings", "What the tuned settings do");
    page.add_html(omissions_html(experiment, problems));
    page.add(settings_figures(problems));
    add_movements(experiment, problems, page);
  }
  add_provenance(page, study.results().overview().jobs, experiment.text);
  return std::move(page).finish();
}

}  // namespace cmatune
