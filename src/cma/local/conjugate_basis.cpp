#include "cma/local/conjugate_basis.hpp"

#include <algorithm>
#include <numeric>

namespace cmatune {
namespace {

using Direction = ConjugateBasis::Direction;

/// to ← own·to + factor·other
void mix(Direction& to, double own, double factor, const Direction& other) {
  for (std::size_t j = 0; j < to.s.size(); ++j) to.s[j] = own * to.s[j] + factor * other.s[j];
  to.slope = own * to.slope + factor * other.slope;
}

}  // namespace

double dot(const Point& a, const Point& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

ConjugateBasis::ConjugateBasis(const std::vector<Point>& steps) {
  for (const Point& step : steps) directions.push_back({step});
}

Point ConjugateBasis::slopes() const {
  Point slopes;
  for (const Direction& direction : directions) slopes.push_back(direction.slope);
  return slopes;
}

Point ConjugateBasis::newton_step() {
  Point step;
  for (Direction& direction : directions) {
    if (direction.slope < 0) direction.bound = -1;
    step.push_back(direction.bound < 0 ? -direction.slope : 0);
  }
  return step;
}

Point ConjugateBasis::combined(const Point& step) const {
  Direction sum{Point(directions[0].s.size())};
  for (std::size_t k = 0; k < directions.size(); ++k) mix(sum, 1, step[k], directions[k]);
  return sum.s;
}

void ConjugateBasis::stretch(double factor) {
  for (Direction& direction : directions) mix(direction, factor, 0, direction);
}

void ConjugateBasis::scale_to_first_step() {
  const Point step = newton_step();
  const double ratio = step.size() / dot(step, step);
  if (std::isnormal(ratio)) stretch(std::sqrt(std::sqrt(ratio)));
}

void ConjugateBasis::isolate(int coordinate, double inwards) {
  const auto share = [&](const Direction& one) { return std::abs(one.s[coordinate]); };
  Direction& mover = *std::ranges::max_element(directions, {}, share);
  if (mover.bound == coordinate || share(mover) == 0) return;
  for (Direction& other : directions) {
    if (&other == &mover || share(other) == 0) continue;
    // A Givens rotation.
    const double tangent = other.s[coordinate] / mover.s[coordinate];
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    const Direction before = mover;
    mix(mover, cosine, cosine * tangent, other);
    mix(other, cosine, -cosine * tangent, before);
    other.s[coordinate] = 0;
  }
  const double length = share(mover);
  std::ranges::fill(mover.s, 0);
  mover.s[coordinate] = inwards * length;
  mover.bound = coordinate;
}

void ConjugateBasis::update(const Point& step, const Point& last_slopes) {
  Point change(step.size());
  Direction moved{combined(step)};
  for (std::size_t k = 0; k < step.size(); ++k) {
    if (directions[k].bound < 0) change[k] = directions[k].slope - last_slopes[k];
    moved.slope += step[k] * directions[k].slope;
  }
  const double sy = dot(step, change);
  const double ss = dot(step, step);
  if (!(sy > 1e-12 * std::sqrt(ss) * std::sqrt(dot(change, change)))) return;
  // BFGS soon shortens directions that are too long, but is slow to lengthen short ones. So all
  // are scaled up when the step was longer than expected (Al-Baali 1998).
  const double scale = std::sqrt(std::clamp(ss / sy, 1.0, 1e3));
  for (std::size_t k = 0; k < step.size(); ++k) {
    if (directions[k].bound >= 0) continue;
    const double share = step[k] / (std::sqrt(sy) * std::sqrt(ss)) - scale * change[k] / sy;
    mix(directions[k], scale, share, moved);
  }
}

}  // namespace cmatune
