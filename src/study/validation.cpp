#include "study/validation.hpp"

#include <algorithm>
#include <array>

#include "base/statistics.hpp"

namespace cmatune {
namespace {

void add_trials(std::vector<Trial>& trials, int count, Contender contender,
                const Configuration& configuration, const TuningProblem& problem, CaseKind kind) {
  const SharedCases& cases = kind == CaseKind::tuning ? problem.own : problem.held_out;
  for (int i = 0; cases && i < count; ++i) {
    trials.push_back(
        {contender, kind, {configuration, {0, cases->runs_per_candidate()}, trials.size()}});
  }
}

/// Where they would take longer than the tuning, there are a tenth as many.
int auto_validations(const Experiment& experiment, const CaseSet& cases) {
  constexpr int kFewest = 5;
  const int all = experiment.validations;
  return experiment.automatic_is_dear && !cases.runs_users_code
             ? std::min(all, std::max(kFewest, all / 10))
             : all;
}

/// `mean` is that of `count` − 1 curves, and becomes that of these and `one`.
void add_to_mean(std::vector<double>& mean, const std::vector<double>& one, std::size_t count) {
  mean.resize(one.size());
  for (std::size_t i = 0; i < one.size(); ++i) mean[i] += (one[i] - mean[i]) / count;
}

}  // namespace

std::string_view name_of(Contender contender) {
  constexpr std::array<std::string_view, 3> kNames{"tuned", "default", "auto"};
  return kNames.at(static_cast<std::size_t>(contender));
}

std::vector<Trial> validation_trials(const Experiment& experiment, const TuningProblem& problem,
                                     const Configuration& tuned) {
  std::vector<Trial> trials;
  for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
    add_trials(trials, experiment.validations, Contender::tuned, tuned, problem, kind);
    add_trials(trials, experiment.validations, Contender::defaults, {}, problem, kind);
  }
  return trials;
}

std::vector<Trial> confirmation_trials(const Experiment& experiment, const TuningProblem& problem,
                                       const Configuration& tuned) {
  std::vector<Trial> trials;
  for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
    const SharedCases& cases = kind == CaseKind::tuning ? problem.own : problem.held_out;
    if (const auto automatic = cases ? experiment.target->automatic(*cases) : std::nullopt)
      add_trials(trials, auto_validations(experiment, *cases), Contender::automatic, *automatic,
                 problem, kind);
  }
  const auto add = [&](Contender contender, const Configuration& configuration) {
    for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
      add_trials(trials, experiment.validations, contender, configuration, problem, kind);
    }
  };
  if (!is_contest(experiment)) return trials;
  add(Contender::defaults, {});
  add(Contender::tuned, tuned);
  return trials;
}

std::int64_t runs_of(std::span<const Trial> trials) {
  std::int64_t runs = 0;
  for (const Trial& trial : trials) runs += trial.candidate.runs.count;
  return runs;
}

FreshDimensionScores& scores_in(FreshScores& scores, int dimension) {
  auto& all = scores.by_dimension;
  const auto found = std::ranges::find(all, dimension, &FreshDimensionScores::dimension);
  return found != all.end() ? *found : all.emplace_back(FreshDimensionScores{dimension});
}

FreshScores within(const FreshScores& scores, std::span<const int> dimensions) {
  std::vector<const FreshDimensionScores*> parts;
  for (const FreshDimensionScores& part : scores.by_dimension) {
    if (std::ranges::count(dimensions, part.dimension) > 0) parts.push_back(&part);
  }
  FreshScores means;
  for (const FreshDimensionScores* part : parts) {
    for (const Contender contender : kContenders) {
      const std::vector<double>& values = scores_of(*part, contender);
      std::vector<double>& sums = scores_of(means, contender);
      sums.resize(values.size());
      for (std::size_t i = 0; i < values.size(); ++i) sums[i] += values[i] / parts.size();
    }
  }
  return means;
}

Validation validation_of(const Target& target, std::span<const Trial> trials,
                         std::span<const Row> rows) {
  Validation validation;
  const bool has_costs = target.measure().has_costs;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto& [contender, kind, candidate] = trials[i];
    scores_of(validation, contender, kind).push_back(rows[i].score.value);
    FreshScores& scores = kind == CaseKind::tuning ? validation.own : validation.held_out;
    add_to_mean(scores_of(scores.ecdfs, contender), rows[i].score.ecdf,
                scores_of(scores, contender).size());
    if (contender == Contender::tuned) scores.solved += rows[i].score.solved;
    for (const auto& [dimension, value] : rows[i].score.by_dimension)
      scores_of(scores_in(scores, dimension), contender).push_back(value);
    if (has_costs)
      (contender == Contender::tuned ? scores.tuned_costs : scores.default_costs)
          .push_back(rows[i].score.cost);
  }
  for (FreshScores* scores : {&validation.own, &validation.held_out}) {
    scores->solved /= std::max<std::size_t>(1, scores->tuned.size());
  }
  return validation;
}

std::optional<Comparison> compare(const FreshScores& scores) {
  if (scores.tuned.empty()) return {};
  const Interval gain = difference_interval(scores.tuned, scores.defaults);
  const auto mean_cost = [](const std::vector<double>& costs) {
    return costs.empty() ? 0 : mean(costs);
  };
  return Comparison{median(scores.tuned),
                    median(scores.defaults),
                    gain.mean,
                    gain.low,
                    gain.high,
                    scores.solved,
                    mean_cost(scores.tuned_costs),
                    mean_cost(scores.default_costs)};
}

}  // namespace cmatune
