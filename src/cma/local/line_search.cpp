#include "cma/local/line_search.hpp"

#include <algorithm>

namespace cmatune {
namespace {

constexpr int kMostRounds = 11;
constexpr int kMostAtOnce = 9;
constexpr double kLongestStretch = 4;
constexpr double kShortestShrink = 0.2;
/// Another trial is made if it promises this share of the gain so far, over the dimension.
constexpr double kWorthATrial = 0.3;

}  // namespace

Point ProjectedLine::at(double t) const {
  Point point = x;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const Coordinate& c = region.coordinates[j];
    if (direction[j] != 0) point[j] = std::clamp(x[j] + t * direction[j], c.lower, c.upper);
  }
  return point;
}

std::pair<double, double> ProjectedLine::room(double sign) const {
  double first = INFINITY;
  double last = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (direction[j] == 0) continue;
    const Coordinate& c = region.coordinates[j];
    const double t =
        std::abs(((sign * direction[j] > 0 ? c.upper : c.lower) - x[j]) / direction[j]);
    first = std::min(first, t);
    last = std::max(last, t);
  }
  return {first, last};
}

LineSearch::LineSearch(Probes& probes, const ProjectedLine& line, double value, double slope,
                       int batch)
    : probes_(probes),
      line_(line),
      slope_(slope),
      batch_(std::min(batch, kMostAtOnce)),
      // A little beyond, so that rounding cannot leave a coordinate short of its bound.
      last_t_(line.room().second * (1 + 1e-12)),
      samples_{{0, value}} {}

Routine LineSearch::run(double first_t) {
  std::optional<double> t = first_t;
  for (int round = 0; t && round < kMostRounds; ++round, t = next_trial()) {
    const std::vector<double> trials = trials_around(*t);
    if (trials.empty()) co_return;
    for (const double trial : trials) probes_.add(line_.at(trial));
    co_await probes_.evaluate();
    for (std::size_t i = 0; i < trials.size(); ++i) {
      insert_sorted(samples_, Sample{trials[i], probes_.values()[i]});
    }
  }
}

/// It and, for a batch, longer and shorter steps in turn; without those that are nothing new.
std::vector<double> LineSearch::trials_around(double t) const {
  const double ratio = samples_.size() == 1 ? 2 : 1.2;
  std::vector<double> trials;
  double factor = 1;
  for (int i = 0; i < batch_; ++i) {
    if (i % 2 == 1) factor *= ratio;
    const double trial = std::min(i % 2 == 1 ? t * factor : t / factor, last_t_);
    const bool is_new = std::ranges::count(samples_, trial, &Sample::t) == 0 &&
                        std::ranges::count(trials, trial) == 0 && line_.at(trial) != line_.x;
    if (is_new && std::isfinite(trial)) trials.push_back(trial);
  }
  return trials;
}

std::optional<double> LineSearch::next_trial() const {
  const auto best = std::ranges::min_element(samples_, {}, &Sample::value);
  const Vertex from_slope = vertex_of(samples_[0], slope_, samples_[1]);
  if (best == samples_.begin()) {
    return std::clamp(from_slope.at.t > 0 ? from_slope.at.t : 0, kShortestShrink * samples_[1].t,
                      0.5 * samples_[1].t);
  }
  const bool is_last = best + 1 == samples_.end();
  const Vertex vertex = samples_.size() == 2 ? from_slope
                        : is_last            ? vertex_of(best[-2], best[-1], best[0])
                                             : vertex_of(best[-1], best[0], best[1]);
  const double longest = kLongestStretch * best->t;
  if (!(vertex.curvature > 0 && std::isfinite(vertex.at.value))) {
    return is_last ? std::optional(longest) : std::nullopt;
  }
  const double worthwhile = kWorthATrial / line_.x.size() * (samples_[0].value - best->value);
  if (best->value - vertex.at.value < worthwhile) return {};
  return std::clamp(vertex.at.t, 0.1 * best->t, longest);
}

Sample LineSearch::best() const { return std::ranges::min(samples_, {}, &Sample::value); }

bool LineSearch::met_wall() const {
  const auto best = std::ranges::min_element(samples_, {}, &Sample::value);
  if (best + 1 == samples_.end()) return false;
  const bool was_falling = samples_[0].value - best->value >= -0.7 * slope_ * best->t;
  return was_falling && best[1].value - best->value > -1e4 * slope_ * best[1].t;
}

double LineSearch::roughness() const {
  const auto [lowest, highest] = std::ranges::minmax(samples_, {}, &Sample::value);
  const double straight = std::min(samples_.back().t, line_.room().first);
  return -slope_ * straight / (highest.value - lowest.value);
}

}  // namespace cmatune
