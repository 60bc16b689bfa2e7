#include "cma/local/quasi_newton.hpp"

#include <algorithm>
#include <limits>

#include "cma/local/line_search.hpp"

namespace cmatune {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
/// A difference step moves some coordinate by at least so many units of its last place.
constexpr double kLeastUlps = 1e3;
constexpr double kCoarse = 300;
constexpr int kMostWalls = 3;
/// Later, a line that looks rough is more likely to have met the end of the objective's digits.
constexpr std::size_t kIterationsOnTrial = 7;

}  // namespace

QuasiNewton::QuasiNewton(Probes& probes, const Settings& settings, const Region& region,
                         StallTolerance tolerance, double to_beat, const std::vector<Point>& steps)
    : probes_(probes),
      settings_(settings),
      region_(region),
      tolerance_(tolerance),
      to_beat_(to_beat),
      x_(probes.best_point()),
      values_{probes.best_value()},
      basis_(steps) {}

Routine QuasiNewton::descend() {
  for (bool released = true; released;) {
    ending_ = Ending::stalled;
    co_await iterate();
    released = false;
    if (ending_ != Ending::rough && values_.back() <= to_beat_) co_await doubt_bounds(released);
  }
}

// An optimum that is nearer to a bound than the difference step looks as if it lay on it. So each
// such step is shortened until its slope stays the same, or the value falls.
Routine QuasiNewton::doubt_bounds(bool& released) {
  constexpr double kShortening = 1e-3;
  for (auto& direction : basis_.directions) {
    while (direction.bound >= 0) {
      const double h = kShortening * difference_step(direction.s);
      const Point point = ProjectedLine{region_, x_, direction.s}.at(h);
      if (point == x_ || h < kLeastUlps * last_bit(direction.s)) break;
      probes_.add(point);
      co_await probes_.evaluate();
      const double rise = probes_.values()[0] - values_.back();
      if (std::abs(rise) <= tolerance_.at(values_.back()) || rise > 0.5 * h * direction.slope)
        break;
      for (double& entry : direction.s) entry *= kShortening;
      direction.slope = kShortening * rise / h;
      if (rise > 0) continue;
      x_ = point;
      values_.push_back(probes_.values()[0]);
      direction.bound = -1;
      released = true;
    }
  }
}

Routine QuasiNewton::iterate() {
  const double n = basis_.directions.size();
  int walls = 0;    // Met in a row.
  Point last_step;  // Empty if the basis cannot learn from it.
  while (iterations() < settings_.local_patience * (n + 10)) {
    const Point last_slopes = basis_.slopes();
    co_await measure_slopes();
    if (!last_step.empty()) basis_.update(last_step, last_slopes);
    if (iterations() == 0) basis_.scale_to_first_step();
    Point step = basis_.newton_step();
    const double square = dot(step, step);
    if (has_settled(square / 2)) {
      ending_ = Ending::settled;
      co_return;
    }

    const ProjectedLine line{region_, x_, basis_.combined(step)};
    LineSearch search(probes_, line, values_.back(), -square, settings_.batch);
    // The first trial expects about the last gain (Nocedal and Wright 2006, equation 3.60).
    const double first_t = iterations() == 0 ? 1 : std::min(1.0, 2.2 * recent_gain(1) / square);
    if (std::isnormal(square)) co_await search.run(first_t);
    // Values that did not change at all show an objective with few digits.
    const bool needs_longer_steps = coarseness_ == 1 && std::ranges::count(basis_.slopes(), 0) > 0;
    if (iterations() < kIterationsOnTrial && search.roughness() > settings_.roughness) {
      if (!needs_longer_steps) {
        ending_ = Ending::rough;
        co_return;
      }
      coarseness_ = kCoarse;
      last_step.clear();
      continue;
    }

    // It would creep up to a wall for ever, since slopes do not tell which way the wall runs.
    walls = search.met_wall() ? walls + 1 : 0;
    if (walls == kMostWalls) {
      ending_ = Ending::rough;
      co_return;
    }

    const auto [t, value] = search.best();
    last_step.clear();
    if (t > 0) {
      x_ = line.at(t);
      values_.push_back(value);
      for (double& weight : step) weight *= t;
      if (t < line.room().first) last_step = std::move(step);
    } else if (iterations() > 0 && (square < 1e3 * tolerance_.at(value) ||
                                    100 * kLeastUlps * last_bit(line.direction) > 1)) {
      ending_ = Ending::settled;
      co_return;
    } else if (coarseness_ == 1) {
      coarseness_ = kCoarse;
    } else {
      co_return;
    }
  }
  ending_ = Ending::tired;
}

void QuasiNewton::isolate_bounds() {
  for (int j = 0; j < region_.dimension(); ++j) {
    const Coordinate& c = region_.coordinates[j];
    if (x_[j] == c.lower || x_[j] == c.upper) basis_.isolate(j, x_[j] == c.lower ? 1 : -1);
  }
}

/// The multiple of s that is just enough to change x.
double QuasiNewton::last_bit(const Point& s) const {
  double t = INFINITY;
  for (std::size_t j = 0; j < s.size(); ++j) {
    if (s[j] != 0) t = std::min(t, kEpsilon * std::abs(x_[j] / s[j]));
  }
  return t;
}

/// Short beside the last step, so that curvature does not matter, but long enough for rounding not
/// to. It is negative where the box leaves more room that way.
double QuasiNewton::difference_step(const Point& s) const {
  // With curvature 1, a step that gains g is about √g long.
  const double last_length = iterations() == 0 ? 0.05 : std::sqrt(recent_gain(1));
  const double rounding = iterations() == 0 ? 0 : std::sqrt(kEpsilon * std::abs(values_.back()));
  const double h = coarseness_ * std::max({settings_.difference_step * last_length, 4 * rounding,
                                           kLeastUlps * last_bit(s)});
  const ProjectedLine line{region_, x_, s};
  const double ahead = std::min(h, line.room(1).first);
  const double behind = std::min(h, line.room(-1).first);
  return ahead >= behind ? ahead : -behind;
}

Routine QuasiNewton::measure_slopes() {
  isolate_bounds();
  Point h;
  for (const auto& direction : basis_.directions) {
    h.push_back(difference_step(direction.s));
    probes_.add(ProjectedLine{region_, x_, direction.s}.at(h.back()));
  }
  co_await probes_.evaluate();
  for (std::size_t k = 0; k < h.size(); ++k) {
    const double slope = (probes_.values()[k] - values_.back()) / h[k];
    basis_.directions[k].slope = std::isfinite(slope) ? slope : 0;
  }
}

/// `promise` is the gain that the Newton step should bring.
bool QuasiNewton::has_settled(double promise) const {
  const double value = values_.back();
  if (iterations() > 1 && 10 * (promise + recent_gain(2)) < value - to_beat_) return true;
  return iterations() > 0 && promise + 1e-4 * recent_gain(1) <= tolerance_.at(value);
}

double QuasiNewton::recent_gain(std::size_t last_iterations) const {
  return values_[iterations() - std::min(last_iterations, iterations())] - values_.back();
}

std::vector<Point> QuasiNewton::unfinished_steps() const {
  const std::size_t n = basis_.directions.size();
  if (ending_ != Ending::tired || iterations() < n + 2 || values_.back() > to_beat_) return {};
  // A CMA-ES is slow to widen its steps, so it gets the spread of many iterations.
  ConjugateBasis basis = basis_;
  basis.stretch(2.5 * std::sqrt(recent_gain(3 * n / 2 + 2) / n));
  std::vector<Point> steps;
  for (auto& direction : basis.directions) steps.push_back(std::move(direction.s));
  return steps;
}

}  // namespace cmatune
