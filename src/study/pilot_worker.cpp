#include "study/pilot_worker.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "study/pilot_records.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

constexpr int kEarlyWitnesses = 3;
constexpr int kWitnessesOnPath = 6;
constexpr int kRepeatsOfBest = 4;
constexpr int kRepeatsOfWitness = 2;
/// Enough for a rank test to tell a shift of the noise's size.
constexpr std::size_t kRepeatsWithNoise = 20;

using Values = std::vector<double>;
using Evaluate = std::function<Values(std::span<const double> points)>;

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

Path search(const Problem& problem, const PilotOrder& order, const Evaluate& evaluate) {
  MinimizerSpec spec = minimizer_spec(problem, order.case_index, order.settings, order.stream);
  spec.budget = order.budget;
  Minimizer minimizer(spec);
  const std::size_t d = problem.dimension;
  Path path;
  for (auto points = minimizer.ask(); !points.empty(); points = minimizer.ask()) {
    const std::size_t step = order.until_finite ? d : points.size();
    Values values;
    for (std::size_t next = 0; next < points.size(); next += step) {
      for (const double value : evaluate(points.subspan(next, step))) {
        path.add(points.subspan(values.size() * d, d), value);
        values.push_back(value);
      }
      if (order.until_finite && !path.improvements.empty()) return path;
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

int most_witnesses(const PilotOrder& order) {
  if (order.witnessing == Witnessing::whole_path) return 1 + kEarlyWitnesses + kWitnessesOnPath;
  return order.witnessing == Witnessing::best_point ? 1 : 0;
}

int repeats_after(const PilotOrder& order) {
  return kRepeatsOfBest + std::max(0, most_witnesses(order) - 1) * kRepeatsOfWitness;
}

PilotWorker::PilotWorker(const Experiment& experiment) : problems_(scored_problems(experiment)) {}

Bytes PilotWorker::work(Decoder task, const Heartbeat& heartbeat, FailureTally& failures) {
  const auto order = task.read<PilotOrder>();
  const Problem& problem = problems_[order.scored_problem];
  const std::pair wanted(order.scored_problem, order.case_index);
  if (std::exchange(problem_and_case_, wanted) != wanted || !evaluator_) {
    evaluator_.emplace(problem, order.case_index, active_isa());
  }
  const Evaluate evaluate = [&, &evaluator = *evaluator_](std::span<const double> points) {
    Values values = evaluator(points, heartbeat);
    for (const FailedPoint& point : evaluator.take_failures()) {
      failures.add(problem.name, {1, point.reason});
    }
    return values;
  };
  Path path = search(problem, order, evaluate);
  PilotResults results{
      {{.first = NAN, .best = NAN, .budget = order.budget, .remeasured = NAN, .noise = NAN}}};
  if (path.improvements.empty()) return encode(results);

  path.thin();
  const double sign = sign_of(problem);
  PilotRun& run = results.runs.front();
  for (const Sample& sample : path.improvements) run.improvements.push_back(sign * sample.value);
  run.first = run.improvements.front();
  run.best = run.improvements.back();
  if (order.until_finite) return encode(results);

  std::vector<Sample> samples = points_to_repeat(path, order.witnessing);
  const bool is_noisy = repeat(samples, evaluate);
  measure(samples.front(), sign, run);
  if (order.witnessing == Witnessing::none) return encode(results);
  for (Sample& sample : samples) {
    // With noise, the value that the run saw was chosen for its luck.
    if (!is_noisy) sample.repeats.push_back(sample.value);
    for (double& value : sample.repeats) value *= sign;
    results.witnesses.push_back({.x = std::move(sample.x), .values = std::move(sample.repeats)});
  }
  return encode(results);
}

}  // namespace cmatune
