#include "cma/local/coordinate_search.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "cma/local/parabola.hpp"

namespace cmatune {
namespace {

struct Known : Sample {
  double error = 0;  ///< Of rounding.
};

/// What is known of one coordinate's function. Values count from the lowest.
class Profile {
 public:
  Profile(const Coordinate& c, double x)
      : lowest_(std::min(x, c.lowest())), highest_(std::max(x, c.highest())), samples_{{{x, 0}}} {}

  /// Moving to `t` has taken the objective from `before` to `after`.
  void add(double t, double before, double after, double tolerance) {
    const double error = std::numeric_limits<double>::epsilon() * std::abs(before);
    const double gain = std::max(0.0, before - after);
    insert_sorted(samples_, Known{{t, after - before}, error});
    for (Known& one : samples_)
      one = {{one.t, one.value + gain}, gain > 0 ? one.error + error : one.error};
    idle_ = gain > tolerance ? 0 : idle_ + 1;
    // While other coordinates made the objective huge, its rounding hid this one's small changes.
    std::erase_if(samples_, [&](const Known& one) {
      return one.value > 0 && one.value < one.error && one.error > 1e3 * error;
    });
  }

  /// Gains under `worthwhile` are not looked for. Empty once it has long found nothing.
  [[nodiscard]] std::optional<double> next(double worthwhile) const {
    constexpr int kPatience = 200;
    if (idle_ > kPatience) return {};
    if (samples_.front().t > lowest_) return lowest_;
    if (samples_.back().t < highest_) return highest_;
    const std::optional<double> t = lowest_vertex(worthwhile);
    return t ? t : easiest_interval(worthwhile);
  }

  /// The second lowest sample, or the only one.
  [[nodiscard]] Known runner_up() const {
    return std::ranges::min(samples_, {},
                            [](const Known& one) { return one.value > 0 ? one.value : INFINITY; });
  }

 private:
  /// Of the parabolas through each dip.
  [[nodiscard]] std::optional<double> lowest_vertex(double worthwhile) const {
    std::optional<double> t;
    double lowest = -worthwhile;
    for (auto b = samples_.begin() + 1; b + 1 < samples_.end(); ++b) {
      if (b->value > b[-1].value || b->value > b[1].value) continue;
      const Sample vertex = vertex_of(b[-1], *b, b[1]).at;
      if (!(vertex.value < lowest) || vertex.t == b->t) continue;
      if (!(vertex.t > b[-1].t && vertex.t < b[1].t)) continue;
      lowest = vertex.value;
      t = vertex.t;
    }
    return t;
  }

  /// STEP (Swarzberg, Seront and Bersini 1994): where the least curvature would give a gain.
  [[nodiscard]] std::optional<double> easiest_interval(double worthwhile) const {
    constexpr double kLeastShare = 0.27;
    std::optional<double> t;
    double easiest = INFINITY;
    for (auto a = samples_.begin(); a + 1 < samples_.end(); ++a) {
      const double left = std::sqrt(a->value + worthwhile);
      const double right = std::sqrt(a[1].value + worthwhile);
      const double difficulty = (left + right) / (a[1].t - a->t);
      const double share = std::clamp(left / (left + right), kLeastShare, 1 - kLeastShare);
      const double inside = a->t + (a[1].t - a->t) * share;
      if (!(difficulty < easiest && inside > a->t && inside < a[1].t)) continue;
      easiest = difficulty;
      t = inside;
    }
    return t;
  }

  double lowest_;
  double highest_;
  std::vector<Known> samples_;  ///< By rising t.
  int idle_ = 0;                ///< Samples since the last gain.
};

std::vector<std::size_t> movable_coordinates(const Point& spreads) {
  std::vector<std::size_t> movable;
  for (std::size_t j = 0; j < spreads.size(); ++j) {
    if (spreads[j] > 0) movable.push_back(j);
  }
  return movable;
}

/// Large effects can hide small interactions from the first test. Clears `separable` if moving
/// coordinates to their runners-up does not give the sum of their known effects. It moves those
/// whose effects are not far above `size`.
Routine test_profiles(Probes& probes, const std::vector<std::size_t>& movable,
                      const std::vector<Profile>& profiles, double size, bool& separable) {
  Point point = probes.best_point();
  const double before = probes.best_value();
  double rise = 0;
  double error = 0;
  for (std::size_t k = 0; k < movable.size(); ++k) {
    const Known known = profiles[k].runner_up();
    if (std::isinf(known.value) || known.value > 100 * size) continue;
    point[movable[k]] = known.t;
    rise += known.value;
    error += known.error;
  }
  if (rise == 0) co_return;
  probes.add(point);
  co_await probes.evaluate();
  separable = std::abs(probes.values()[0] - before - rise) <= 1e-4 * rise + 100 * error;
}

}  // namespace

Routine test_separability(Probes& probes, const Region& region, const Point& spreads,
                          bool& separable) {
  const Point x = probes.best_point();
  const double value = probes.best_value();
  const std::vector<std::size_t> movable = movable_coordinates(spreads);
  separable = true;
  if (movable.size() < 2) co_return;
  Point far = x;
  for (const std::size_t j : movable) {
    const Coordinate& c = region.coordinates[j];
    // Of different lengths, since the effects of equal steps can cancel.
    const double step = spreads[j] * (1.5 - 0.75 * j / x.size());
    far[j] = std::clamp(x[j] + (x[j] > c.centre ? -step : step), c.lower, c.upper);
  }
  probes.add(far);
  double together = 0;
  // Any two coordinates are on different sides of one of these splits.
  for (std::size_t bit = 1; separable && bit < movable.size(); bit *= 2) {
    for (const bool side : {false, true}) {
      Point half = x;
      for (std::size_t k = 0; k < movable.size(); ++k) {
        if (((k & bit) != 0) == side) half[movable[k]] = far[movable[k]];
      }
      probes.add(half);
    }
    co_await probes.evaluate();
    if (bit == 1) together = probes.values()[0] - value;
    const double first = probes.values().end()[-2] - value;
    const double second = probes.values().back() - value;
    // Against the smaller change, since a side that has no effect here shows nothing.
    const double allowed = 1e-6 * std::min(std::abs(first), std::abs(second));
    separable = std::abs(first + second - together) < allowed;
  }
}

Routine search_coordinates(Probes& probes, const Region& region, const Point& spreads,
                           StallTolerance tolerance) {
  const std::vector<std::size_t> movable = movable_coordinates(spreads);
  std::vector<Profile> profiles;
  profiles.reserve(movable.size());
  for (const std::size_t j : movable) {
    profiles.emplace_back(region.coordinates[j], probes.best_point()[j]);
  }
  // While the other coordinates gain much, it is too early to polish a dip.
  double worthwhile = 0;
  constexpr unsigned kMostRounds = 500;
  bool separable = true;
  for (unsigned round = 1; separable && round < kMostRounds; ++round) {
    const std::int64_t round_start = probes.count();
    const double first_value = probes.best_value();
    for (std::size_t k = 0; k < movable.size(); ++k) {
      const double before = probes.best_value();
      const std::optional<double> t = profiles[k].next(std::max(worthwhile, tolerance.at(before)));
      if (!t) continue;
      Point point = probes.best_point();
      point[movable[k]] = *t;
      probes.add(point);
      co_await probes.evaluate();
      profiles[k].add(*t, before, probes.values()[0], tolerance.at(before));
    }
    if (probes.count() == round_start) co_return;
    if (round % 8 == 0) {
      const double size = profiles[round / 8 % profiles.size()].runner_up().value;
      co_await test_profiles(probes, movable, profiles, size, separable);
    }
    const double mean_gain = (first_value - probes.best_value()) / movable.size();
    worthwhile = std::max(3e-3 * worthwhile, 5e-4 * mean_gain);
  }
}

}  // namespace cmatune
