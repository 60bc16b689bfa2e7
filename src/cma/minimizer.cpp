#include "cma/minimizer.hpp"

#include <algorithm>
#include <cmath>

namespace cmatune {
namespace {

/// Enough to choose among three points and to measure one.
constexpr std::int64_t kSmallestRunoff = 8;

std::int64_t runoff_size(std::int64_t evaluations, int percent) {
  return std::max(kSmallestRunoff, evaluations * percent / 100);
}

}  // namespace

Minimizer::Minimizer(const MinimizerSpec& spec)
    : dimension_(spec.box.dimension()),
      budget_(spec.budget),
      frame_(spec.box, spec.settings.precision),
      search_(make_search({.settings = spec.settings,
                           .region = frame_.region(),
                           .stream = spec.stream,
                           .budget = spec.budget - spec.spent + (spec.known_start ? 1 : 0),
                           .value_scale = spec.value_scale})),
      evaluations_(spec.spent),
      lowest_(spec.known_start),
      next_look_(spec.noise_checks_from) {
  frame_.to_user(frame_.region().start, start_);
  if (lowest_) search_->tell({&lowest_->value, 1});
  if (spec.first_point.empty() || evaluations_ >= budget_) {
    plan();
  } else {
    purpose_ = Purpose::first_point;
    points_ = spec.first_point;
  }
}

void Minimizer::tell(std::span<const double> values) {
  if (purpose_ == Purpose::first_point) note_lowest(values, lowest_);
  if (purpose_ == Purpose::search) tell_search(values);
  if (purpose_ == Purpose::noise_check) tell_noise_check(values[0]);
  if (purpose_ == Purpose::runoff) tell_runoff(values);
  evaluations_ += std::ssize(values);
  plan();
}

std::optional<BestPoint> Minimizer::best_with(std::span<const double> values) const {
  std::optional<BestPoint> lowest = best();
  if (purpose_ == Purpose::search && !noisy_) note_lowest(values, lowest);
  return lowest;
}

void Minimizer::note_lowest(std::span<const double> values,
                            std::optional<BestPoint>& lowest) const {
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (!std::isfinite(values[i]) || (lowest && values[i] >= lowest->value)) continue;
    BestPoint& best = lowest ? *lowest : lowest.emplace();
    best.x.assign(points_.begin() + i * dimension_, points_.begin() + (i + 1) * dimension_);
    best.value = values[i];
    best.found_at = evaluations_ + i + 1;
  }
}

void Minimizer::tell_search(std::span<const double> values) {
  note_lowest(values, lowest_);
  // The end of the budget has cut this generation short.
  if (points_.size() < search_->ask().size()) return;
  if (noisy_) {
    // A generation's mean value says how good its centre is, the more surely the larger it is.
    Repeats generation;
    for (const double value : values) generation.add(value);
    const double score = generation.mean + 3 * generation.standard_error();
    if (score <= best_mean_score_) {
      best_mean_score_ = score;
      frame_.to_user(search_->centre(), best_mean_);
    }
  }
  search_->tell(values);
}

void Minimizer::tell_noise_check(double value) {
  if (!lowest_) return;
  has_looked_ = true;
  noisy_ = differ_by_noise(lowest_->value, value);
  next_look_ = std::max<std::int64_t>(40, (noisy_ ? 1 : 4) * evaluations_);
  if (!noisy_) return;
  measured_ = BestPoint{lowest_->x, value, lowest_->found_at, NAN};
  search_->expect_noise();
}

void Minimizer::tell_runoff(std::span<const double> values) {
  if (!runoff_) return;
  runoff_->tell(values, evaluations_ + 1);
  if (!runoff_->ask().empty()) return;
  if (const std::optional<Repeats> winner = runoff_->winner()) {
    measured_ = BestPoint{winner->x, winner->mean, winner->found_at, winner->standard_error()};
  }
  runoff_.reset();
}

void Minimizer::begin_runoff(std::int64_t evaluations) {
  std::vector<Repeats> contenders;
  const auto enter = [&](const std::vector<double>& x, std::int64_t found_at) {
    if (x.empty() || std::ranges::count(contenders, x, &Repeats::x) > 0) return;
    contenders.push_back({x, found_at});
  };
  enter(best_mean_, 0);
  if (measured_) enter(measured_->x, measured_->found_at);
  if (lowest_) enter(lowest_->x, lowest_->found_at);
  enter(start_, 1);
  runoff_.emplace(std::move(contenders), std::min(evaluations, budget_ - evaluations_));
  lowest_.reset();
  best_mean_score_ = INFINITY;
}

// Runoffs at doubling intervals keep an honest answer ready for a run that is stopped early. The
// last and largest takes the end of the budget.
void Minimizer::plan_noise_work() {
  const std::int64_t left = budget_ - evaluations_;
  const std::int64_t last_size = runoff_size(budget_, 12);
  const std::int64_t generation = std::ssize(search_->ask()) / dimension_;
  if (!had_last_runoff_ && (generation == 0 || left - generation < last_size)) {
    had_last_runoff_ = true;
    begin_runoff(generation == 0 ? runoff_size(evaluations_, 12) : left);
  } else if (evaluations_ >= next_look_ && left > 3 * last_size) {
    begin_runoff(runoff_size(evaluations_, 6));
    next_look_ = 2 * evaluations_;
  }
}

void Minimizer::plan() {
  const std::int64_t left = budget_ - evaluations_;
  points_.clear();
  if (left <= 0) return;
  if (noisy_ && !runoff_) plan_noise_work();
  if (runoff_) {
    purpose_ = Purpose::runoff;
    points_.assign(runoff_->ask().begin(), runoff_->ask().end());
  } else if (!noisy_ && lowest_ && next_look_ && evaluations_ >= *next_look_) {
    purpose_ = Purpose::noise_check;
    points_ = lowest_->x;
  } else if (!had_last_runoff_) {
    purpose_ = Purpose::search;
    const std::span<const double> asked = search_->ask();
    frame_.to_user(asked.first(std::min<std::size_t>(asked.size(), left * dimension_)), points_);
  }
}

}  // namespace cmatune
