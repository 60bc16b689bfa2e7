#pragma once

#include "cma/kernel/cma.hpp"
#include "scoring/scorer.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// With the box as [−5, 5]^d, whatever the coordinates that the CMA-ES works in.
template <class Dim>
void trace_distribution(const Distribution<Dim>& distribution, const Region& region, int lane,
                        RunTrace::Generation& generation) {
  const int d = distribution.d;
  generation.covariance = full_covariance(distribution, lane);
  for (int j = 0; j < d; ++j) {
    const Coordinate& c = region.coordinates[j];
    generation.mean.push_back((at(distribution.mean[j], lane) - c.centre) / c.unit);
    const double stretch = at(distribution.scale[j], lane) / c.unit;
    for (int k = 0; k < d; ++k) {
      generation.covariance[j * d + k] *= stretch;
      generation.covariance[k * d + j] *= stretch;
    }
  }
}

/// Adds the improvements among the lane's points to the trace. The run had spent `used` before
/// them. Gives their best value.
inline double trace_points(const Population& population, Real used, const Frame& frame, int lane,
                           double offset, double last_target, RunTrace& trace) {
  const int d = frame.region().dimension();
  const auto user_point = [&](const Real* coordinates) {
    std::vector<double> x(d);
    for (int j = 0; j < d; ++j) x[j] = at(coordinates[j], lane);
    frame.to_user(x, x);
    return x;
  };
  auto evaluation = static_cast<std::int64_t>(at(used, lane));
  double best = kInfinity;
  for (int i = 0; i < at(population.count, lane) && !(best <= last_target); ++i) {
    const double value = at(population.values.data()[i], lane) - offset;
    ++evaluation;
    best = std::min(best, value);
    if (trace.improvements.empty() || value < trace.improvements.back().value) {
      trace.improvements.push_back({evaluation, value, user_point(population.x.data() + i * d)});
    }
  }
  trace.evaluations = evaluation;
  return best;
}

/// Adds the lane's generation to the trace, once its values are in and before it adapts.
template <class Dim>
HWY_NOINLINE void trace_generation(const Cma<Dim>& cma, const Frame& frame, int lane,
                                   const Segment& segment, double offset, double last_target,
                                   RunTrace& trace) {
  const double best =
      trace_points(cma.evaluated(), cma.used(), frame, lane, offset, last_target, trace);
  const Distribution<Dim>& distribution = cma.distribution();
  trace.generations.push_back({segment.restarts,
                               segment.lambda,
                               at(distribution.sigma, lane),
                               {},
                               {},
                               trace.evaluations,
                               best});
  trace_distribution(distribution, frame.region(), lane, trace.generations.back());
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
