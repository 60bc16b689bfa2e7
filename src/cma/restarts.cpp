#include "cma/restarts.hpp"

#include <algorithm>
#include <numbers>

#include "cma/strategy.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

constexpr int kLargestLambdaToGrow = 512;
/// Of the last local search, over that of a restart.
constexpr double kPolishingSpread = 0.01;
constexpr double kRewardForPaying = 8;

double first_sigma(const Settings& settings) { return 2 * kBound * settings.sigma0; }

}  // namespace

void PopulationPlan::grow(const Settings& effective, std::int64_t spent, Segment& next) {
  if (effective.restart == Restart::bipop && has_grown_) {
    large_lead_ += (in_small_regime_ ? -1 : 1) * spent;
  }
  has_grown_ = true;
  if (!in_small_regime_) last_large_spent_ = spent;
  in_small_regime_ = large_lead_ > 0;
  if (effective.restart != Restart::same && !in_small_regime_ &&
      large_lambda_ <= kLargestLambdaToGrow) {
    large_lambda_ = static_cast<int>(std::lround(large_lambda_ * effective.growth));
  }
  next.lambda = large_lambda_;
  if (!in_small_regime_) return;
  Random random(next.stream.child(1));
  const double u = random.uniform();
  const double v = random.uniform();
  const double first = *effective.lambda;
  const int lambda = static_cast<int>(first * scalar::pow(large_lambda_ / (2 * first), u * u));
  next.lambda = std::max(2, lambda + lambda % 2);
  next.sigma *= scalar::exp(-2 * std::numbers::ln10 * v);
  if (effective.bipop_cap > 0) {
    next.last_evaluation = next.used + effective.bipop_cap * last_large_spent_;
  }
}

RestartPlan::RestartPlan(const Settings& effective, const Region& region, std::int64_t budget,
                         Stream run)
    : settings_(effective),
      region_(region),
      segment_{0, *effective.lambda, first_sigma(effective), 0, run},
      populations_(effective) {
  segment_.mean = region.start.empty() ? placed(effective.first_mean) : region.start;
  if (effective.local_last > 0)
    segment_.last_evaluation = polish_from_ = (1 - effective.local_last) * budget;
  if (effective.local_search == LocalSearches::first) {
    segment_.lambda = 0;
  } else if (!region.start.empty() && !is_one_plus_one(effective)) {
    // The (1+1)-CMA-ES evaluates its mean anyway.
    segment_.lambda = 1;
    segment_.sigma = 0;
  }
}

void RestartPlan::record(const SegmentEnd& end) {
  // A CMA-ES that finishes a local search's work counts as part of it.
  const bool continues_local = segment_.is_local() || !segment_.steps.empty();
  if (end.best_value < best_value()) {
    best_point_ = end.best_point;
    best_is_polished_ = segment_.is_local();
  }
  Record& own = continues_local ? local_ : cma_;
  own.spent += end.used - segment_.used;
  own.best_value = std::min(own.best_value, end.best_value);
  if (!continues_local && segment_.sigma > 0) {
    last_cma_spent_ = end.used - segment_.used;
    found_nothing_ = std::isinf(end.last_best);
  }
}

bool RestartPlan::advance(SegmentEnd end) {
  record(end);
  Segment next{segment_.restarts, populations_.large_lambda(), first_sigma(settings_), end.used,
               segment_.sigma == 0 ? segment_.stream : segment_.stream.child(0)};
  next.to_beat = best_value();
  if (!choose_next(end, next)) return false;
  next.last_evaluation = std::min(next.last_evaluation, polish_from_);
  segment_ = std::move(next);
  return true;
}

bool RestartPlan::choose_next(SegmentEnd& end, Segment& next) {
  if (end.used >= polish_from_) {
    polish_from_ = INFINITY;
    if (!best_is_polished_ && !best_point_.empty()) {
      next.lambda = 0;
      next.sigma *= kPolishingSpread;
      next.restarts += 1;
      next.mean = best_point_;
      if (end.best_value == best_value()) next.steps = std::move(end.steps);
      return true;
    }
  }
  if (segment_.is_local() && !end.steps.empty()) {
    next.lambda = *settings_.lambda;
    next.mean = std::move(end.best_point);
    next.steps = std::move(end.steps);
    return true;
  }
  if (!last_cma_spent_) {
    choose_first_cma(end, next);
    return true;
  }
  if (settings_.restart == Restart::none) return false;
  next.restarts += 1;
  if (has_local_search(settings_) && prefers_local()) {
    next.lambda = 0;
    return true;
  }
  next.mean = placed(settings_.restart_mean);
  // If nothing finite was found, a larger population would only be slower once something is.
  if (!(settings_.retreat && found_nothing_)) populations_.grow(settings_, *last_cma_spent_, next);
  return true;
}

void RestartPlan::choose_first_cma(const SegmentEnd& end, Segment& next) const {
  if (region_.start.empty() || end.settled) {
    next.restarts += end.settled ? 1 : 0;
    next.mean = placed(settings_.first_mean);
  } else {
    next.mean = end.best_point.empty() ? region_.start : end.best_point;
    next.start_value = end.last_best;
  }
}

/// Local searches get a share of the evaluations, and a larger one while no CMA-ES has beaten them.
bool RestartPlan::prefers_local() const {
  const bool pays = local_.best_value <= cma_.best_value + 1e-6 * std::abs(cma_.best_value);
  const double odds = settings_.local_share * (pays ? kRewardForPaying : 1);
  return local_.spent < odds * cma_.spent;
}

std::vector<double> RestartPlan::placed(Placement placement) const {
  if (placement == Placement::best) return best_point_;
  std::vector<double> mean;
  if (placement == Placement::random) return mean;
  for (const Coordinate& c : region_.coordinates) mean.push_back(c.centre);
  return mean;
}

}  // namespace cmatune
