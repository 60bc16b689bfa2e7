#include "cma/local/local_search.hpp"

#include <algorithm>

#include "cma/local/coordinate_search.hpp"
#include "cma/local/quasi_newton.hpp"
#include "simd/scalar.hpp"

namespace cmatune {

LocalSearch::LocalSearch(const Settings& effective, const Region& region, const Segment& segment,
                         std::int64_t budget, std::optional<double> value_scale)
    : settings_(effective),
      region_(region),
      segment_(segment),
      budget_(budget),
      tolerance_(stall_tolerance(effective, value_scale)),
      probes_(region.dimension()),
      routine_(search()) {
  routine_.await_ready();
}

std::span<const double> LocalSearch::ask() const {
  const std::span<const double> asked = probes_.asked();
  return asked.first(std::min<std::size_t>(asked.size(), (budget_ - used()) * region_.dimension()));
}

SegmentEnd LocalSearch::end() const {
  return {.used = used(),
          .last_best = probes_.best_value(),
          .best_value = probes_.best_value(),
          .best_point = probes_.best_point(),
          .steps = unfinished_steps_,
          .settled = settled_};
}

Point LocalSearch::first_point() const {
  if (!segment_.mean.empty()) return segment_.mean;
  Random random(segment_.stream.child(3));
  Point x;
  for (const Coordinate& c : region_.coordinates) {
    x.push_back(std::min(c.lowest() + (c.highest() - c.lowest()) * random.uniform(), c.highest()));
  }
  return x;
}

/// Those of a CMA-ES in its place, but 0 for discrete coordinates.
Point LocalSearch::first_spreads() const {
  const bool are_given = segment_.restarts == 0 && !region_.step.empty();
  Point spreads;
  for (int j = 0; j < region_.dimension(); ++j) {
    const Coordinate& c = region_.coordinates[j];
    spreads.push_back(c.levels > 0 ? 0 : are_given ? region_.step[j] : segment_.sigma * c.unit);
  }
  return spreads;
}

Routine LocalSearch::search() {
  probes_.add(first_point());
  co_await probes_.evaluate();
  if (std::isinf(probes_.best_value())) co_return;
  const Point spreads = first_spreads();
  // An infinite range cannot be searched from end to end.
  const bool is_closed = std::ranges::none_of(region_.coordinates, &Coordinate::open);
  if (settings_.coordinate_search && segment_.restarts == 0 && is_closed) {
    bool separable = false;
    co_await test_separability(probes_, region_, spreads, separable);
    if (separable) co_await search_coordinates(probes_, region_, spreads, tolerance_);
  }
  std::vector<Point> steps = segment_.steps;
  for (std::size_t j = 0; j < spreads.size() && segment_.steps.empty(); ++j) {
    if (spreads[j] > 0) steps.emplace_back(spreads.size())[j] = spreads[j];
  }
  if (steps.empty()) co_return;
  QuasiNewton descent(probes_, settings_, region_, tolerance_, segment_.to_beat, steps);
  co_await descent.descend();
  // Discrete coordinates have not moved, so for them the search has yet to begin.
  if (region_.discrete_count() > 0) co_return;
  settled_ = descent.ending() == QuasiNewton::Ending::settled;
  unfinished_steps_ = descent.unfinished_steps();
}

}  // namespace cmatune
