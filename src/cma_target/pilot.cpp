#include "cma_target/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "cma/auto_settings.hpp"

namespace cmatune {
namespace {

/// Long runs have the auto settings and several budgets, to get further than tuned ones will.
constexpr int kLongRuns = 6;
constexpr int kBudgetsOfLongRun = 8;
/// The first so many cases of a problem get witnesses.
constexpr int kMostWitnessedCases = 64;
constexpr int kEarlyWitnesses = 3;
constexpr int kWitnessesOnPath = 6;
constexpr int kRepeatsOfBest = 4;
constexpr int kRepeatsOfWitness = 2;
/// Enough for a rank test to tell a shift of the noise's size.
constexpr std::size_t kRepeatsWithNoise = 20;

using Values = std::vector<double>;

/// Which of a run's points become witnesses.
enum class Witnessing { none, best_point, whole_path };

Witnessing witnessing_of(const Problem& problem, int case_index, int run) {
  // A callable's results are never stored.
  if (case_index >= kMostWitnessedCases || !problem.user ||
      problem.user->source.kind == ObjectiveSource::Kind::callable) {
    return Witnessing::none;
  }
  if (run == 0 || run == short_pilot_runs(problem)) return Witnessing::whole_path;
  return run > short_pilot_runs(problem) ? Witnessing::best_point : Witnessing::none;
}

std::int64_t budget_of(const Problem& problem, int run) {
  if (run < short_pilot_runs(problem)) return problem.budget;
  return std::min(problem.budget * kBudgetsOfLongRun, kLargestBudget);
}

/// Values here are those that get minimised.
struct Sample {
  Values x;
  double value = 0;
  Values repeats = {};
};

/// The points of a run that had a finite value.
struct Path {
  std::vector<Sample> early;
  std::vector<Sample> improvements;  ///< The first of them, and each that beat all before it.

  void add(std::span<const double> x, double value) {
    constexpr std::size_t kMostKept = 4096;
    if (!std::isfinite(value)) return;
    if (!improvements.empty() && std::ssize(early) < kEarlyWitnesses &&
        value >= improvements.back().value) {
      early.push_back({{x.begin(), x.end()}, value});
    }
    if (!improvements.empty() && value >= improvements.back().value) return;
    improvements.push_back({{x.begin(), x.end()}, value});
    if (improvements.size() > kMostKept) thin();
  }

  /// Keeps the first, and each that is four times closer to the last than the one kept before.
  void thin() {
    const double best = improvements.back().value;
    std::vector<Sample> kept;
    for (Sample& sample : improvements) {
      if (kept.empty() || sample.value - best <= (kept.back().value - best) / 4) {
        kept.push_back(std::move(sample));
      }
    }
    improvements = std::move(kept);
  }
};

/// Long runs take a batch of 1, which gets furthest, and differ so that they do not share a
/// weakness. Only one begins at the centre. Every other one does without models and gradients:
/// those may stall on rough or rounded values, and their leaps leave no witnesses near the optimum.
Settings pilot_settings(const Problem& problem, int run) {
  const int long_run = run - short_pilot_runs(problem);
  if (long_run < 0) return {};
  Settings settings = auto_settings(box_of(problem), budget_of(problem, run));
  settings.first_mean = long_run == 1 ? Placement::centre : Placement::random;
  if (long_run % 2 == 0) {
    settings.surrogate = Surrogate::none;
    settings.local_search = LocalSearches::none;
  }
  return settings;
}

Path search(const Problem& problem, int case_index, int run, Stream stream,
            const Evaluate& evaluate, bool until_finite = false) {
  MinimizerSpec spec =
      minimizer_spec(problem, case_index, pilot_settings(problem, run), stream.child(run));
  spec.budget = budget_of(problem, run);
  Minimizer minimizer(spec);
  const std::size_t d = problem.dimension;
  Path path;
  for (auto points = minimizer.ask(); !points.empty(); points = minimizer.ask()) {
    const std::size_t step = until_finite ? d : points.size();
    Values values;
    for (std::size_t next = 0; next < points.size(); next += step) {
      for (const double value : evaluate(points.subspan(next, step))) {
        path.add(points.subspan(values.size() * d, d), value);
        values.push_back(value);
      }
      if (until_finite && !path.improvements.empty()) return path;
    }
    minimizer.tell(values);
  }
  return path;
}

/// The best point first. An edit may change any region, so the others lie at all distances from it.
std::vector<Sample> points_to_repeat(const Path& path, Witnessing witnessing) {
  std::vector<Sample> samples{path.improvements.back()};
  if (witnessing != Witnessing::whole_path) return samples;
  const int others = static_cast<int>(path.improvements.size()) - 1;
  const int count = std::min(others, kWitnessesOnPath);
  for (int i = 0; i < count; ++i) samples.push_back(path.improvements[i * others / count]);
  samples.insert(samples.end(), path.early.begin(), path.early.end());
  return samples;
}

/// Returns whether any repeat differs from the value that the run saw.
bool repeat(std::vector<Sample>& samples, const Evaluate& evaluate) {
  bool is_noisy = false;
  const auto extend = [&](Sample& sample, std::size_t count) {
    Values points;
    for (std::size_t i = sample.repeats.size(); i < count; ++i) {
      points.insert(points.end(), sample.x.begin(), sample.x.end());
    }
    for (const double value : evaluate(points)) {
      sample.repeats.push_back(value);
      is_noisy = is_noisy || value != sample.value;
    }
  };
  for (Sample& one : samples)
    extend(one, &one == samples.data() ? kRepeatsOfBest : kRepeatsOfWitness);
  if (!is_noisy) return false;
  for (Sample& sample : samples) extend(sample, kRepeatsWithNoise);
  return true;
}

/// By quantiles, so that a stray value does not count.
void measure(const Sample& best, double sign, PilotRun& run) {
  Values values = best.repeats;
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) values.push_back(best.value);
  std::ranges::sort(values);
  const std::size_t tail = values.size() / 6;
  run.remeasured = sign * median(values);
  run.noise = values[values.size() - 1 - tail] / 2 - values[tail] / 2;
}

}  // namespace

std::vector<PilotStep> plan_pilot(const Problem& problem, int case_index) {
  std::vector<PilotStep> steps;
  const auto add = [&](int run, bool sets_targets) {
    const Witnessing witnessing = witnessing_of(problem, case_index, run);
    const int others =
        witnessing == Witnessing::whole_path ? kEarlyWitnesses + kWitnessesOnPath : 0;
    if (witnessing == Witnessing::none && !sets_targets) return;
    steps.push_back({run,
                     1.0 * budget_of(problem, run) + kRepeatsOfBest + others * kRepeatsOfWitness,
                     witnessing == Witnessing::none ? 0 : 1 + others, sets_targets});
  };
  // With given targets, one long run finds the witnesses.
  if (has_goals(problem)) add(short_pilot_runs(problem), false);
  for (int run = 0; !has_goals(problem) && run < short_pilot_runs(problem) + kLongRuns; ++run)
    add(run, true);
  return steps;
}

bool is_whole_pilot(std::span<const PilotRun* const> runs, const Problem& problem) {
  const bool is_format_1 = !runs.empty() && runs.front()->budget == 0;
  return std::ssize(runs) == short_pilot_runs(problem) + (is_format_1 ? 0 : kLongRuns);
}

bool finds_a_value(const Problem& problem, Stream stream, const Evaluate& evaluate) {
  for (int run = 0; run < short_pilot_runs(problem); ++run) {
    if (!search(problem, 0, run, stream, evaluate, true).improvements.empty()) return true;
  }
  return false;
}

PilotResults make_pilot_run(const Problem& problem, int case_index, int number, Stream stream,
                            const Evaluate& evaluate) {
  const Witnessing witnessing = witnessing_of(problem, case_index, number);
  Path path = search(problem, case_index, number, stream, evaluate);
  PilotResults results{{{.first = NAN,
                         .best = NAN,
                         .budget = budget_of(problem, number),
                         .remeasured = NAN,
                         .noise = NAN}}};
  if (path.improvements.empty()) return results;

  path.thin();
  const double sign = sign_of(problem);
  PilotRun& run = results.runs.front();
  for (const Sample& sample : path.improvements) run.improvements.push_back(sign * sample.value);
  run.first = run.improvements.front();
  run.best = run.improvements.back();

  std::vector<Sample> samples = points_to_repeat(path, witnessing);
  const bool is_noisy = repeat(samples, evaluate);
  measure(samples.front(), sign, run);
  if (witnessing == Witnessing::none) return results;
  for (Sample& sample : samples) {
    // With noise, the value that the run saw was chosen for its luck.
    if (!is_noisy) sample.repeats.push_back(sample.value);
    for (double& value : sample.repeats) value *= sign;
    results.witnesses.push_back({.x = std::move(sample.x), .values = std::move(sample.repeats)});
  }
  return results;
}

}  // namespace cmatune
