#include "analysis/report/study_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/page/provenance.hpp"
#include "analysis/report/answer_card.hpp"
#include "analysis/report/overview.hpp"
#include "analysis/report/tuner_ranking.hpp"
#include "base/units.hpp"

namespace cmatune {
namespace {

/// Of the whole file, whatever was selected.
void add_state(const Results& results, Page& page) {
  const std::vector<Summary>& all = results.overview().summaries;
  std::int64_t runs = 0;
  for (const Summary& summary : all) runs += summary.inner_runs;
  const std::string text = fmt::format(
      "{} of {} complete, after {} inner runs", std::ranges::count_if(all, &Summary::complete),
      counted(std::ssize(all), "repetition"), fmt::group_digits(runs));
  if (is_complete(results.experiment(), results.overview())) return page.aside(text + ".");
  page.notice(
      fmt::format("Unfinished: {}. The job {}.", text,
                  results.running() ? "was still running" : "has stopped, and can be resumed"));
}

void add_selection(const Experiment& experiment, Findings problems, Page& page) {
  const std::vector<TunerFindings>& tuners = problems[0].tuners;
  const Summaries& repetitions = tuners[0].summaries;
  std::vector<std::string> parts;
  if (problems.size() < experiment.problems.size())
    parts.push_back("the problem " + problems[0].entry->name);
  if (tuners.size() < experiment.tuners.size()) parts.push_back("the tuner " + tuners[0].name);
  if (std::ssize(repetitions) < experiment.repetitions)
    parts.push_back(fmt::format("repetition {}", repetitions[0]->id.number));
  if (parts.empty()) return;
  page.notice(
      fmt::format("This page shows only {} of them: {}. Its tuned settings are the best of those.",
                  problems.size() * tuners.size() * repetitions.size(), fmt::join(parts, ", ")));
}

/// With many problems, what has a part for each is folded away.
void add_per_problem(Findings problems, std::string_view summary, Page& page,
                     const std::function<void()>& fill) {
  if (problems.size() <= kManyProblems) return fill();
  page.folded(summary, false, fill);
}

void add_figures(Findings problems, const std::vector<plot::Figure>& figures, Page& page) {
  if (problems.size() <= kManyProblems) return page.add(figures);
  for (const plot::Figure& figure : figures)
    page.folded(figure.title, false, [&] { page.add(figure); });
}

void add_answers(const Experiment& experiment, Findings problems, Page& page) {
  page.section("answer", std::ranges::all_of(problems, &ProblemFindings::is_complete)
                             ? "Tuned settings"
                             : "Tuned settings so far");
  add_per_problem(problems, "The settings of each problem", page, [&] {
    page.add_html("<div class='cards'>\n");
    for (const ProblemFindings& problem : problems) page.add_html(answer_card(experiment, problem));
    page.add_html("</div>\n");
  });
  std::vector<std::string> meanings;
  for (const ProblemFindings& problem : problems) {
    if (std::ranges::count(meanings, problem.measure.meaning) == 0)
      meanings.push_back(problem.measure.meaning);
  }
  page.aside(fmt::format(
      "{} {} observed while tuning, and validated on fresh runs. Gains here are from runs that "
      "played no part in choosing the settings. {}Bold values differ from the default.",
      fmt::join(meanings, " "), meanings.size() > 1 ? "Each is" : "It is",
      experiment.target->automatic(*experiment.problems.front().own)
          ? "Auto is what minimize uses without tuning, and a gain is over the better of auto and "
            "the default. "
          : ""));
}

/// Says which analyses were not run, and how to get them.
void add_omissions(const Experiment& experiment, Findings problems, Page& page) {
  struct Omission {
    std::vector<std::string> problems;
    std::int64_t runs = 0;
    double seconds = 0;
  };
  std::map<std::string, Omission> omissions;
  for (const ProblemFindings& problem : problems) {
    if (problem.best == nullptr || (problem.ablation && !problem.ecdfs_from_tuning)) continue;
    const Summary& best = *problem.best;
    const CaseSet& cases = *problem.entry->own;
    const char* const what = problem.ablation ? "the ECDF of fresh runs is"
                             : problem.ecdfs_from_tuning
                                 ? "the ablation path and the ECDF of fresh runs are"
                                 : "the ablation path is";
    const char* const why = !cases.runs_users_code ? "it would take long"
                            : problem.measure.has_costs
                                ? "a report does not run your program unasked"
                                : "a report does not run your objective unasked";
    Omission& omission = omissions[fmt::format("{} left out, since {}", what, why)];
    const std::int64_t runs =
        (problem.ablation ? 0 : ablation_runs(experiment, best, kAblationScores)) +
        (problem.ecdfs_from_tuning ? ecdf_runs(experiment, best) : 0);
    omission.problems.push_back(problem.entry->name);
    omission.runs += runs;
    omission.seconds += expected_core_seconds(best, runs);
  }
  for (const auto& [text, omission] : omissions) {
    page.notice(fmt::format(
        "For {}, {}. With --run-objective, the report makes up to {} runs for that, which takes "
        "about {} on one core.",
        omission.problems.size() > 4 ? counted(std::ssize(omission.problems), "problem")
                                     : fmt::to_string(fmt::join(omission.problems, ", ")),
        text, fmt::group_digits(omission.runs), duration_text(omission.seconds)));
  }
}

/// Of the best repetition of each tuner. All but the first winner are folded away.
void add_movements(const Experiment& experiment, Findings problems, Page& page) {
  page.section("movement", "Where the tuners looked");
  const bool many = problems.size() > kManyProblems;
  if (many && problems[0].tuners.size() > 1) {
    page.aside(
        "With so many problems, only the tuner that found the tuned settings is shown. A report "
        "with --problem has all.");
  }
  add_per_problem(problems, "Each problem", page, [&] {
    for (const ProblemFindings& problem : problems) {
      for (const TunerFindings& tuner : problem.tuners) {
        const bool is_winner = tuner.movement && tuner.movement->summary == problem.best;
        if (!tuner.movement || (many && !is_winner)) continue;
        page.folded(fmt::format("{}: {}{}", problem.entry->name, tuner.name,
                                is_winner ? ", which found the tuned settings" : ""),
                    is_winner && &problem == &problems[0],
                    [&] { page.add(movement_figure(experiment, *tuner.movement)); });
      }
    }
  });
}

}  // namespace

Report make_report(const StoredStudy& study, Findings problems) {
  const Experiment& experiment = study.experiment();
  Page page(fmt::format("Tuning {}: {}", experiment.target->measure().subject,
                        study.path().filename().string()));
  add_state(study.results(), page);
  add_selection(experiment, problems, page);
  if (problems.size() > 2) add_overview(page, problems);
  add_answers(experiment, problems, page);
  if (std::ranges::any_of(problems, [](const auto& one) { return one.best != nullptr; })) {
    page.section("tuners",
                 problems[0].tuners.size() > 1 ? "The tuners compared" : "How tuning went");
    add_per_problem(problems, "A table for each problem", page,
                    [&] { add_tuner_tables(page, problems); });
    add_figures(problems, comparison_figures(problems), page);
    add_figures(problems, progress_figures(problems), page);
    page.section("settings", "What the tuned settings do");
    add_omissions(experiment, problems, page);
    add_figures(problems, settings_figures(problems), page);
    add_movements(experiment, problems, page);
  }
  add_provenance(page, study.results().overview().jobs, experiment.text);
  return std::move(page).finish();
}

}  // namespace cmatune
