#include "tuning/race/population.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cmatune {
namespace {

/// The temperature falls from this share of the scores' standard deviation to this multiple of the
/// standard error of the whole search: smaller differences cannot be told apart.
constexpr double kFirstTemperature = 0.15;
constexpr double kLastTemperature = 1.5;
constexpr int kSweeps = 5;

constexpr int kClimbs = 16;
constexpr int kCoolingSteps = 10;

/// The chance that a variation of a first setting keeps a parameter's value.
constexpr double kKeptShare = 0.8;

}  // namespace

Population::Population(const TunerSpec& spec, const Schedule& schedule)
    : schedule_(schedule),
      coordinates_(spec.space),
      regression_(coordinates_),
      random_(spec.stream),
      points_(finished() ? 1 : schedule.points_in(0)) {
  for (Point& point : points_) {
    for (const Axis& axis : coordinates_.axes()) point.push_back(random_position(axis, random_));
  }
  start_near(spec.space.first);
}

// Half of the points become variations of those settings that lie in the space.
void Population::start_near(std::span<const Configuration> first) {
  std::vector<Point> starts;
  for (const Configuration& configuration : first) {
    if (auto point = coordinates_.point_of(configuration)) starts.push_back(std::move(*point));
  }
  for (std::size_t i = 0; !starts.empty() && i < points_.size() / 2; ++i) {
    const Point& start = starts[i % starts.size()];
    for (std::size_t axis = 0; axis < start.size(); ++axis) {
      if (start[axis] == Coordinates::kInactive || random_.uniform() >= kKeptShare) continue;
      points_[i][axis] = start[axis];
    }
  }
}

Configuration Population::configuration_at(Point point) const {
  for (double& position : point) position = std::clamp(position, 0.0, 1.0);
  return coordinates_.configuration_at(point);
}

std::vector<Configuration> Population::configurations() const {
  std::vector<Configuration> all;
  all.reserve(points_.size());
  for (const Point& point : points_) all.push_back(configuration_at(point));
  return all;
}

double Population::temperature() const {
  const double first = kFirstTemperature * std::sqrt(regression_.score_variance());
  const double last = kLastTemperature * std::sqrt(regression_.noise() / schedule_.points);
  const double progress = (generation_ - 1.0) / std::max(1, schedule_.generations - 2);
  return first * scalar::pow(std::min(1.0, last / first), progress);
}

Answer Population::learn(std::span<const double> scores) {
  for (std::size_t i = 0; i < points_.size(); ++i) {
    scored_.push_back({configuration_at(points_[i]), scores[i]});
  }
  regression_.learn(points_, scores);
  const std::vector<double> merits = regression_.merits();
  Answer answer = scored_[std::ranges::max_element(merits) - merits.begin()];
  ++generation_;
  if (finished()) return answer;
  points_.resize(schedule_.points_in(generation_));
  const double now = temperature();
  for (Point& point : points_) regression_.surface().walk(point, now, kSweeps, random_);
  return answer;
}

Configuration Population::summit() {
  if (schedule_.generations == 0) return configuration_at(points_.front());
  Point best;
  double best_height = -std::numeric_limits<double>::infinity();
  for (int climb = 0; climb < kClimbs; ++climb) {
    Point point = points_[random_.below(std::ssize(points_))];
    double height = 0;
    for (int step = 0; step < kCoolingSteps; ++step) {
      height = regression_.surface().walk(point, temperature() / (1 << step), kSweeps, random_);
    }
    if (height <= best_height) continue;
    best_height = height;
    best = std::move(point);
  }
  return configuration_at(best);
}

std::vector<Configuration> Population::ranking() const {
  const std::vector<double> merits = regression_.merits();
  std::vector<int> order(merits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int i) { return merits[i]; });
  std::vector<Configuration> ranked;
  ranked.reserve(order.size());
  for (const int i : order) ranked.push_back(scored_[i].configuration);
  return ranked;
}

}  // namespace cmatune
