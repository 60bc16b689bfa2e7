#include "analysis/report/findings.hpp"

#include <algorithm>
#include <cmath>

#include "study/plan.hpp"

namespace cmatune {
namespace {

/// With the runs of so many candidates between two of them, at least.
int curve_points(const ProblemFindings& problem, std::int64_t candidates, std::int64_t most) {
  const std::int64_t runs = candidates * problem.entry->own->runs_per_candidate();
  return std::clamp<std::int64_t>(problem.most_runs / runs, 1, most);
}

double spread_of(const SearchDistribution& distribution) {
  const std::size_t size = distribution.scale.size();
  double sum = 0;
  for (std::size_t i = 0; i < size && i * (size + 1) < distribution.covariance.size(); ++i) {
    sum += std::log(distribution.scale[i] * std::sqrt(distribution.covariance[i * (size + 1)]));
  }
  return distribution.sigma * std::exp(sum / size) / SearchDistribution::kWidth;
}

Movement movement_of(const Space& space, const Summary& summary, const RepetitionData& data) {
  constexpr std::int64_t kRowsPerPeriod = 6;
  const int periods = std::clamp<std::int64_t>(std::ssize(data.rows) / kRowsPerPeriod, 1, 30);
  Movement movement{&summary};
  const Coordinates coordinates(space);
  for (const Axis& axis : coordinates.axes()) {
    movement.axes.push_back(occupancy(data.rows, space, axis, periods));
  }
  for (const SearchDistribution& one : data.distributions)
    movement.spread.push_back(spread_of(one));
  return movement;
}

void add_validation(const Summary& summary, const Validation& scores, bool single,
                    TunerFindings& tuner) {
  if (single && summary.complete) {
    tuner.own = {scores.own.tuned, scores.own.defaults};
    tuner.held_out = {scores.held_out.tuned, scores.held_out.defaults};
    return;
  }
  if (summary.validation) {
    tuner.own.tuned.push_back(summary.validation->tuned);
    tuner.own.defaults.push_back(summary.validation->defaults);
  }
  if (summary.test) {
    tuner.held_out.tuned.push_back(summary.test->tuned);
    tuner.held_out.defaults.push_back(summary.test->defaults);
  }
}

void read_tuner(StoredStudy& study, const ProblemFindings& problem, TunerFindings& tuner) {
  const Summary* const best = best_of(tuner.summaries);
  for (const Summary* summary : tuner.summaries) {
    if (summary->candidates == 0) continue;
    const RepetitionData data = study.read(*summary);
    const int full_runs = problem.entry->own->runs_per_candidate();
    tuner.races |= summary->inner_runs / full_runs < summary->candidates;
    tuner.best_curves.push_back(
        best_observed(data.rows, full_runs, problem.most_runs, curve_points(problem, 1, 150)));
    tuner.mean_curves.push_back(
        mean_observed(data.rows, problem.most_runs, curve_points(problem, 20, 40)));
    add_validation(*summary, data.validation, problem.single, tuner);
    if (summary == best) tuner.movement = movement_of(study.experiment().space, *summary, data);
  }
}

ProblemFindings read_problem(StoredStudy& study, const ProblemSelection& selected,
                             std::int64_t model_rows) {
  const std::vector<std::string>& names = study.experiment().tuners;
  ProblemFindings problem{.entry = selected.entry,
                          .measure = study.experiment().target->measure_of(*selected.entry->own),
                          .best = best_of(selected.summaries)};
  for (const Summary* summary : selected.summaries) {
    const std::string& name = summary->id.tuner;
    if (problem.tuners.empty() || problem.tuners.back().name != name) {
      problem.tuners.push_back(
          {name, static_cast<int>(std::ranges::find(names, name) - names.begin())});
    }
    problem.tuners.back().summaries.push_back(summary);
    problem.most_runs = std::max(problem.most_runs, summary->inner_runs);
  }
  problem.single = problem.tuners.size() == selected.summaries.size();
  for (TunerFindings& tuner : problem.tuners) read_tuner(study, problem, tuner);
  if (problem.best != nullptr) {
    problem.origin = origin_text(study.experiment(), *problem.best);
    problem.evidence = study.evidence(selected.summaries);
  }
  problem.importance = importance_of(study, selected.summaries, model_rows);
  return problem;
}

}  // namespace

bool ProblemFindings::is_complete() const {
  return std::ranges::all_of(tuners, [](const TunerFindings& tuner) {
    return std::ranges::all_of(tuner.summaries, &Summary::complete);
  });
}

std::vector<ProblemFindings> gather_findings(StoredStudy& study, const Selection& selection,
                                             Pool& pool, bool asked_to_run) {
  const Experiment& experiment = study.experiment();
  const std::vector<ProblemSelection> selected = study.select(selection);
  const bool many = selected.size() > kManyProblems;
  std::vector<ProblemFindings> problems;
  problems.reserve(selected.size());
  for (const ProblemSelection& one : selected) {
    problems.push_back(read_problem(study, one, kMostModelRows / (many ? 10 : 1)));
  }
  double seconds_left = kReportCoreSeconds / (many ? 10 : 1);
  const auto afford = [&](const ProblemFindings& problem, std::int64_t runs) {
    if (asked_to_run) return true;
    const double seconds = expected_core_seconds(*problem.best, runs);
    if (problem.entry->own->runs_users_code || seconds > seconds_left) return false;
    seconds_left -= seconds;
    return true;
  };
  // The cheaper analysis of every problem comes first.
  for (ProblemFindings& problem : problems) {
    if (problem.best == nullptr || problem.entry->own->targets == 0) continue;
    problem.ecdfs_from_tuning = !afford(problem, ecdf_runs(experiment, *problem.best));
    problem.ecdfs = problem.ecdfs_from_tuning ? stored_ecdfs(study, *problem.best)
                                              : validation_ecdfs(study, *problem.best, pool);
  }
  for (ProblemFindings& problem : problems) {
    if (problem.best != nullptr && (asked_to_run || !many) &&
        afford(problem, ablation_runs(experiment, *problem.best, kAblationScores))) {
      problem.ablation = ablate(study, *problem.best, kAblationScores, pool);
    }
  }
  return problems;
}

}  // namespace cmatune
