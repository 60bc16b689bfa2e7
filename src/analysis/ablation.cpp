#include "analysis/ablation.hpp"

#include <algorithm>
#include <numeric>

#include "study/plan.hpp"

namespace cmatune {
namespace {

using Parameters = std::vector<const Parameter*>;

Parameters changed_parameters(const Space& space, const Configuration& tuned) {
  Parameters changed;
  for (const SpaceEntry& entry : space.entries) {
    if (tuned.change(entry.domain.parameter->index)) changed.push_back(entry.domain.parameter);
  }
  return changed;
}

Configuration with_value_of(const Configuration& source, const Parameter& parameter,
                            Configuration configuration) {
  parameter.set(configuration, parameter.get(source));
  return configuration;
}

/// Choosing takes time with the square of the number of changes, and a near miss does no harm.
int choosing_scores(int scores) { return std::max(1, scores / 5); }

/// [settings][score]. All settings share their streams, which steadies their differences.
std::vector<std::vector<double>> score_each(std::span<const Configuration> all, Stream stream,
                                            int scores, int runs, const ScoreSource& source) {
  // Each only once, since a runner must not be given the same run twice at a time.
  std::vector<Configuration> distinct;
  std::vector<Request> requests;
  for (const Configuration& configuration : all) {
    if (std::ranges::count(distinct, configuration) > 0) continue;
    distinct.push_back(configuration);
    for (int i = 0; i < scores; ++i)
      requests.push_back({configuration, stream.child(i), {0, runs}});
  }
  const std::vector<double> values = source(std::move(requests));
  std::vector<std::vector<double>> each;
  for (const Configuration& configuration : all) {
    const auto first =
        values.begin() + (std::ranges::find(distinct, configuration) - distinct.begin()) * scores;
    each.emplace_back(first, first + scores);
  }
  return each;
}

Parameters greedy_order(const Space& space, const Configuration& tuned, Stream stream, int scores,
                        int runs, const ScoreSource& source) {
  Parameters order = changed_parameters(space, tuned);
  Configuration current;
  for (std::size_t done = 0; done + 1 < order.size(); ++done) {
    // A change that would be ignored or forbidden waits for the one that it depends on.
    const auto is_forbidden = [&](const Parameter& next) {
      return broken_rule(space, with_value_of(tuned, next, current)) != nullptr;
    };
    const auto waiting =
        std::stable_partition(order.begin() + done, order.end(), [&](const Parameter* next) {
          return is_active(space, *next, current) && !is_forbidden(*next);
        });
    std::vector<Configuration> options;
    for (auto next = order.begin() + done; next != waiting; ++next) {
      options.push_back(with_value_of(tuned, **next, current));
    }
    if (options.size() > 1) {
      const auto values = score_each(options, stream.child(done), scores, runs, source);
      const auto best = std::ranges::max_element(values, {}, [](const auto& some) {
        return std::accumulate(some.begin(), some.end(), 0.0);
      });
      std::swap(order[done], order[done + (best - values.begin())]);
    }
    current = with_value_of(tuned, *order[done], current);
  }
  return order;
}

}  // namespace

Ablation ablate(const Space& space, const Configuration& tuned, Stream stream, int scores, int runs,
                const ScoreSource& source) {
  const Parameters order =
      greedy_order(space, tuned, stream.child("choice"), choosing_scores(scores), runs, source);
  // The path, from the defaults to the tuned settings, then those with one change undone.
  std::vector<Configuration> all(1);
  for (const Parameter* parameter : order)
    all.push_back(with_value_of(tuned, *parameter, all.back()));
  for (const Parameter* parameter : order) all.push_back(with_value_of({}, *parameter, tuned));
  // What is forbidden is never run. A step into it takes effect with the next one, and a change
  // that cannot be undone alone shows no loss.
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (broken_rule(space, all[i]) != nullptr) all[i] = i <= order.size() ? all[i - 1] : tuned;
  }
  const auto measured = score_each(all, stream.child("measurement"), scores, runs, source);

  const std::size_t end = order.size();
  Ablation ablation{.default_score = mean_interval(measured[0]),
                    .gain = paired_interval(measured[end], measured[0]),
                    .runs = std::int64_t{scores} * runs};
  for (std::size_t i = 1; i <= end; ++i) {
    ablation.steps.push_back({order[i - 1], order[i - 1]->get(tuned), mean_interval(measured[i]),
                              paired_interval(measured[i], measured[i - 1]),
                              paired_interval(measured[end], measured[end + i])});
  }
  return ablation;
}

Ablation ablate(const StoredStudy& study, const Summary& summary, int scores, Pool& pool) {
  const Experiment& experiment = study.experiment();
  const Stream stream = phase_stream(experiment, summary.id, Phase::validation).child("ablation");
  const int runs = problem_of(experiment, summary.id).own->runs_per_candidate();
  return ablate(
      experiment.space, tuned_configuration(summary), stream, scores, runs,
      [&](std::vector<Request> requests) {
        std::vector<double> values;
        for (const Outcome& outcome : rerun(study, pool, summary.id, std::move(requests))) {
          values.push_back(outcome.score.value);
        }
        return values;
      });
}

std::int64_t ablation_runs(const Experiment& experiment, const Summary& summary, int scores) {
  const std::int64_t changes =
      std::ssize(changed_parameters(experiment.space, tuned_configuration(summary)));
  const std::int64_t options = std::max<std::int64_t>(changes * (changes + 1) / 2 - 1, 0);
  return (options * choosing_scores(scores) + (2 * changes + 1) * scores) *
         problem_of(experiment, summary.id).own->runs_per_candidate();
}

}  // namespace cmatune
