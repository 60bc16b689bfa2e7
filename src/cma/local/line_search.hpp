#pragma once

#include <optional>
#include <utility>

#include "cma/local/parabola.hpp"
#include "cma/local/probes.hpp"
#include "cma/region.hpp"

namespace cmatune {

/// The points x + t·direction, projected onto the box.
struct ProjectedLine {
  const Region& region;
  Point x;
  Point direction;

  [[nodiscard]] Point at(double t) const;
  /// How far t can go, upwards for a `sign` of 1 and downwards for −1, until the first coordinate
  /// meets a bound and until the last does.
  [[nodiscard]] std::pair<double, double> room(double sign = 1) const;
};

/// Looks for the lowest point on a line, by parabolas. A gradient costs many evaluations, so a few
/// more are well spent on making the most of it.
class LineSearch {
 public:
  /// `value` and `slope` are those at t = 0. Up to `batch` points are tried at once.
  LineSearch(Probes& probes, const ProjectedLine& line, double value, double slope, int batch);

  Routine run(double first_t);

  /// At t = 0 if nothing was lower.
  [[nodiscard]] Sample best() const;
  /// The fall that the slope promised over the stretch that was tried, divided by the range of the
  /// values there. For a parabola it is 4 at most; ripples and noise make it large.
  [[nodiscard]] double roughness() const;
  /// Whether the values were still falling steeply just before a jump, as at a penalty or a region
  /// without values.
  [[nodiscard]] bool met_wall() const;

 private:
  [[nodiscard]] std::vector<double> trials_around(double t) const;
  [[nodiscard]] std::optional<double> next_trial() const;

  Probes& probes_;
  const ProjectedLine& line_;
  double slope_;
  int batch_;
  double last_t_;
  std::vector<Sample> samples_;  ///< By rising t.
};

}  // namespace cmatune
