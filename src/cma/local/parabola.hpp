#pragma once

#include <algorithm>
#include <vector>

namespace cmatune {

/// A value at a place on a line.
struct Sample {
  double t;
  double value;
};

template <class T>
void insert_sorted(std::vector<T>& samples, const T& sample) {
  samples.insert(std::ranges::upper_bound(samples, sample.t, {}, &Sample::t), sample);
}

/// The lowest point of a parabola. There is none unless its curvature is positive.
struct Vertex {
  Sample at;
  double curvature;  ///< Half the second derivative.
};

/// Of the parabola through two samples, with this slope at the first.
inline Vertex vertex_of(Sample a, double slope, Sample b) {
  const double length = b.t - a.t;
  const double curvature = ((b.value - a.value) / length - slope) / length;
  const double move = -slope / (2 * curvature);
  return {{a.t + move, a.value + slope * move / 2}, curvature};
}

/// Of the parabola through three samples.
inline Vertex vertex_of(Sample a, Sample b, Sample c) {
  const double left = (b.value - a.value) / (b.t - a.t);
  const double right = (c.value - b.value) / (c.t - b.t);
  return vertex_of(b, (left * (c.t - b.t) + right * (b.t - a.t)) / (c.t - a.t), c);
}

}  // namespace cmatune
