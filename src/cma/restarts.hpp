#pragma once

#include <cstdint>
#include <limits>

#include "cmatune/settings.hpp"
#include "simd/stream.hpp"

namespace cmatune {

/// The stretch of a run from one start or restart to the next.
struct Segment {
  int restarts = 0;
  int lambda = 0;
  double sigma = 0;
  std::int64_t used = 0;  ///< Evaluations that earlier segments spent.
  Stream stream;
  /// The value of the region's start, if the segment begins there and that is finite.
  double start_value = std::numeric_limits<double>::infinity();
  /// It ends with the generation in which the run has spent so many evaluations.
  double last_evaluation = std::numeric_limits<double>::infinity();
};

/// The segments of one run: IPOP (Auger and Hansen 2005), BIPOP (Hansen 2009) or neither.
class RestartPlan {
 public:
  /// A start is evaluated by a segment of its own, of one point and no spread.
  RestartPlan(const Settings& effective, Stream run, bool has_start = false);

  [[nodiscard]] const Segment& segment() const { return segment_; }

  /// Goes on to the next segment, the run having spent `used` evaluations. False if there is none.
  /// `last_best` is the best value of the last generation.
  bool advance(const Settings& effective, std::int64_t used, double last_best);

 private:
  Segment segment_;
  int large_lambda_;
  bool in_small_regime_ = false;
  /// Evaluations spent by large restarts less those spent by small ones.
  std::int64_t large_lead_ = 0;
  std::int64_t last_large_spent_ = 0;
};

}  // namespace cmatune
