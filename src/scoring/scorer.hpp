#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cmatune/settings.hpp"
#include "problems/problem.hpp"
#include "simd/isa.hpp"
#include "simd/stream.hpp"

namespace cmatune {

/// Some of a candidate's runs.
struct RunRange {
  int first = 0;
  int count = 0;

  bool operator==(const RunRange&) const = default;
};

/// One entry per run.
struct RunResults {
  /// Σ over the targets hit of budget − hitting time + 1.
  std::vector<std::int64_t> earned;
  /// Up to the last target or the budget.
  std::vector<std::int64_t> evaluations;
  /// [run][target]; 0 = never hit.
  std::vector<std::uint32_t> hitting_times;
  /// How many of the runs hit the last target.
  int solved = 0;
};

/// Everything that happened in one run.
struct RunTrace {
  struct Improvement {
    std::int64_t evaluation;
    double value;           ///< Less the goal's offset.
    std::vector<double> x;  ///< In the user's units.
  };
  /// The distribution that a generation was drawn from, with the box as [−5, 5]^d, and what came of
  /// it.
  struct Generation {
    int restarts;
    int lambda;
    double sigma;
    std::vector<double> mean;
    std::vector<double> covariance;  ///< d × d
    std::int64_t evaluations;        ///< Spent by the run at the generation's end.
    double best_value;               ///< Of this generation, less the goal's offset.
  };
  std::vector<Improvement> improvements;
  std::vector<Generation> generations;
  RunResults results;
};

/// Points on which a user's objective kept failing, and which ranked last.
struct FailureCount {
  std::int64_t count = 0;
  /// That of the first, as in `FailedPoint`.
  std::string reason;
};

/// Runs the CMA-ES on a problem, one run per SIMD lane. Run r draws from `stream.child(r)`, and
/// its result depends on nothing else: not on the range, its neighbours or the instruction set.
/// Used by one thread; keep it, since it holds the instances and buffers.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// `heartbeat` is called now and then during the work, a few thousand evaluations apart. It may
  /// throw to abandon the runs, and the scorer stays usable.
  virtual RunResults run(const Settings& settings, Stream stream, RunRange runs,
                         const std::function<void()>& heartbeat = {}) = 0;

  virtual RunTrace replay(const Settings& settings, Stream stream, int run) = 0;

  /// Those since the last call.
  virtual FailureCount take_failures() = 0;
};

std::unique_ptr<Scorer> make_scorer(const Problem& problem, Isa isa = active_isa());

CMATUNE_DECLARE_KERNELS(std::unique_ptr<Scorer> make_lane_scorer(const Problem& problem, Isa isa))

}  // namespace cmatune
