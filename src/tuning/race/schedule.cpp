#include "tuning/race/schedule.hpp"

#include <algorithm>
#include <numeric>
#include "simd/isa.hpp"

namespace cmatune {
namespace {

/// More points with fewer runs each would tell a little more, and cost the model as much more.
constexpr int kUsualPoints = 3000;
constexpr int kMostGenerations = 16;
constexpr int kFewestPerGeneration = 8;

constexpr int kCheckPercent = 2;
constexpr int kFinalPercent = 4;
/// Only the final can tell whether the search has beaten the first settings.
constexpr int kFinalPercentWithFirst = 16;

std::int64_t nearest_multiple(std::int64_t value, std::int64_t step) {
  return (value + step / 2) / step * step;
}

}  // namespace

Schedule::Schedule(const TunerSpec& spec)
    : runs_per_round(std::min(spec.cases, spec.runs_per_candidate)),
      rounds_per_candidate(spec.runs_per_candidate / runs_per_round),
      first_settings(std::min<std::int64_t>(std::ssize(spec.space.first), spec.evaluations)) {
  const std::int64_t rounds = (spec.evaluations - first_settings) * rounds_per_candidate;
  final_rounds = rounds * (first_settings > 0 ? kFinalPercentWithFirst : kFinalPercent) / 100;
  const std::int64_t search = rounds * (100 - kCheckPercent) / 100 - final_rounds;

  rounds_per_point = std::max<std::int64_t>(1, (search + kUsualPoints / 2) / kUsualPoints);
  const int full_vectors = kMostLanes / std::gcd(kMostLanes, runs_per_round);
  if (rounds_per_point > full_vectors) {
    rounds_per_point = nearest_multiple(rounds_per_point, full_vectors);
  }
  points = search / rounds_per_point;
  generations = std::min(points, std::clamp(points / kFewestPerGeneration, 1, kMostGenerations));
  check_rounds = rounds - final_rounds - points * rounds_per_point;
}

int Schedule::points_in(int generation) const {
  return points / generations + (generation < points % generations ? 1 : 0);
}

}  // namespace cmatune
