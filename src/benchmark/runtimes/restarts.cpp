#include "benchmark/runtimes/restarts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "simd/scalar.hpp"

namespace cmatune {
namespace {

double spent(const ObservedRun& run, int target) {
  return run.hit(target) ? run.hitting_times[target] : run.evaluations;
}

}  // namespace

// Every run comes first equally often, so only those that failed need draws.
std::vector<WeightedRuntime> simulated_restarts(const ObservedRuns& runs, int target) {
  constexpr int kSamples = 1000;
  const int count = static_cast<int>(runs.size());
  std::vector<WeightedRuntime> runtimes;
  std::vector<double> failures;
  for (const ObservedRun& run : runs) {
    if (run.hit(target)) {
      runtimes.push_back({spent(run, target), 1.0 / count});
    } else {
      failures.push_back(spent(run, target));
    }
  }
  if (runtimes.empty()) return {};
  const std::size_t samples = count <= kSamples ? failures.size() * (kSamples / count)
                                                : std::min<std::size_t>(failures.size(), kSamples);
  Random random(Stream(0).child("restarts").child(target));
  for (std::size_t i = 0; i < samples; ++i) {
    double sum = failures[i * failures.size() / samples];
    for (bool has_hit = false; !has_hit;) {
      const ObservedRun& next = runs[random.below(count)];
      sum += spent(next, target);
      has_hit = next.hit(target);
    }
    runtimes.push_back({sum, 1.0 * failures.size() / count / samples});
  }
  return runtimes;
}

double evaluations_towards(const ObservedRuns& runs, int target) {
  double sum = 0;
  for (const ObservedRun& run : runs) sum += spent(run, target);
  return sum;
}

int successes(const ObservedRuns& runs, int target) {
  return static_cast<int>(
      std::ranges::count_if(runs, [&](const ObservedRun& run) { return run.hit(target); }));
}

double expected_runtime(const ObservedRuns& runs, int target) {
  const int hits = successes(runs, target);
  return hits > 0 ? evaluations_towards(runs, target) / hits
                  : std::numeric_limits<double>::infinity();
}

double runtime_dispersion(const ObservedRuns& runs, int target) {
  std::vector<WeightedRuntime> runtimes = simulated_restarts(runs, target);
  if (runtimes.empty()) return NAN;
  std::ranges::sort(runtimes, {}, &WeightedRuntime::evaluations);
  const auto first_beyond = [&](double share) {
    double sum = 0;
    for (const auto& [evaluations, weight] : runtimes) {
      if ((sum += weight) > share) return evaluations;
    }
    return runtimes.back().evaluations;
  };
  // A percentile that falls between two runtimes is their mean.
  const auto percentile = [&](double share) {
    constexpr double kRounding = 1e-9;
    return (first_beyond(share - kRounding) + first_beyond(share + kRounding)) / 2;
  };
  return (percentile(0.9) - percentile(0.1)) / 2;
}

}  // namespace cmatune
