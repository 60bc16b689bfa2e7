#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "cmatune/settings.hpp"
#include "problems/problem.hpp"
#include "simd/isa.hpp"
#include "simd/stream.hpp"
#include "target/score.hpp"

namespace cmatune {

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
  std::vector<Generation> generations;  ///< Local searches have none.
  std::int64_t evaluations = 0;
  RunResults results;
};

/// Runs the CMA-ES on a problem, one run per SIMD lane. Run r draws from `stream.child(r)`, and
/// its result depends on nothing else: not on the range, its neighbours or the instruction set.
/// Used by one thread; keep it, since it holds the instances and buffers.
class CmaScorer {
 public:
  virtual ~CmaScorer() = default;

  /// `heartbeat` is called now and then during the work, a few thousand evaluations apart. It may
  /// throw to abandon the runs, and the scorer stays usable.
  virtual RunResults run(const Settings& settings, Stream stream, RunRange runs,
                         const std::function<void()>& heartbeat = {}) = 0;

  virtual RunTrace replay(const Settings& settings, Stream stream, int run) = 0;

  /// Those since the last call.
  virtual FailureCount take_failures() = 0;
};

std::unique_ptr<CmaScorer> make_scorer(const Problem& problem, Isa isa = active_isa());

CMATUNE_DECLARE_KERNELS(std::unique_ptr<CmaScorer> make_lane_scorer(const Problem& problem,
                                                                    Isa isa))

}  // namespace cmatune
