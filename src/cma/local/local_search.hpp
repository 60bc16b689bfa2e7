#pragma once

#include <optional>

#include "cma/local/probes.hpp"
#include "cma/region.hpp"
#include "cma/restarts.hpp"

namespace cmatune {

/// A segment that is not a CMA-ES's: a quasi-Newton descent and, where the objective is separable,
/// a search along the coordinates. These branch at every step and cost next to nothing, so each run
/// has its own, and only their points are evaluated in lanes.
class LocalSearch {
 public:
  /// The settings and the region must outlive it. `value_scale` is as in `SearchSpec`.
  LocalSearch(const Settings& effective, const Region& region, const Segment& segment,
              std::int64_t budget, std::optional<double> value_scale);

  /// Points one after another. Empty once the segment has ended.
  [[nodiscard]] std::span<const double> ask() const;
  void tell(std::span<const double> values) { probes_.tell(values); }

  [[nodiscard]] std::int64_t used() const { return segment_.used + probes_.count(); }
  [[nodiscard]] SegmentEnd end() const;

 private:
  Routine search();
  [[nodiscard]] Point first_point() const;
  [[nodiscard]] Point first_spreads() const;

  const Settings& settings_;
  const Region& region_;
  Segment segment_;
  std::int64_t budget_;
  StallTolerance tolerance_;
  Probes probes_;
  bool settled_ = false;
  std::vector<Point> unfinished_steps_;
  Routine routine_;
};

}  // namespace cmatune
