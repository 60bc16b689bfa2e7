#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "problems/problem.hpp"
#include "simd/isa.hpp"
#include "target/score.hpp"

namespace cmatune {

/// Points of several runs, one run per lane. The arrays are aligned for vector loads.
struct PointBatch {
  const double* x;  ///< [point][coordinate][lane], in the user's units
  double* values;   ///< [point][lane]
  int points;
  /// [lane]: how many leading points the lane needs, a whole number that may be under 0 or over
  /// `points`. The other points are padding: their coordinates and values may be anything.
  const double* needed;
  /// A slow objective calls it while it works, and lets its exceptions pass. May be null or empty.
  const std::function<void()>* heartbeat = nullptr;
};

/// The function to minimise, for `lane_count(isa)` runs at once. Used by one thread.
class Objective {
 public:
  virtual ~Objective() = default;

  /// From now on the lane's points belong to this case.
  virtual void assign(int lane, int case_index) = 0;

  /// A value depends on its point and case alone. It is not finite if a coordinate is not.
  virtual void evaluate(const PointBatch& batch) = 0;

  /// Those of the latest batch, once, by their position in `PointBatch::values`.
  virtual std::vector<FailedPoint> take_failures() { return {}; }
};

/// An objective that is a long-lived command keeps a process for so many instances, the latest.
constexpr int kMostProcesses = 2 * kMostLanes;

/// Whether the order of runs matters: coming back to an instance may mean starting a process.
bool swaps_processes(const Problem& problem);

std::unique_ptr<Objective> make_objective(const Problem& problem, Isa isa);

}  // namespace cmatune
