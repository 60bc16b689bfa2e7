#include "minimize/minimization.hpp"

#include <algorithm>
#include <cmath>
#include "minimize/evaluate_points.hpp"

namespace cmatune {
namespace {

/// Whoever gives only an optimum has not said how small a difference of values is.
bool has_unscaled_targets(const Problem& problem) {
  return problem.user && has_goals(problem) && problem.targets == default_targets();
}

MinimizerSpec spec_of(const Problem& problem, int case_index, const Settings& settings,
                      Stream stream) {
  MinimizerSpec spec = minimizer_spec(problem, case_index, settings, stream);
  if (problem.user) spec.noise_checks_from = 0;
  if (has_unscaled_targets(problem)) spec.value_scale.reset();
  return spec;
}

FailureCount failures_up_to(const EvaluationTable& table, std::int64_t number) {
  FailureCount failures;
  for (std::size_t row = 0; row < table.size() && table.numbers[row] <= number; ++row) {
    failures.count += table.failed[row];
  }
  if (failures.count > 0) failures.reason = table.failure;
  return failures;
}

}  // namespace

Minimization::Minimization(const Problem& problem, int case_index, const Settings& settings,
                           Stream stream, EvaluationLog& log)
    : spec_(spec_of(problem, case_index, settings, stream)),
      sign_(sign_of(problem)),
      log_(log),
      case_index_(case_index),
      search_(continued(spec_, log.origin(), log.recorded(), sign_)),
      failures_(failures_up_to(log.recorded(), log.origin().spent)) {
  if (has_goals(problem)) goal_ = goal_of(problem, case_index);
  if (has_unscaled_targets(problem)) target_scale_ = 0;
  for (const double value : log.recorded().values) widen_target_scale(value);
}

std::vector<double> Minimization::minimised_values() const {
  std::vector<double> values(batch_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = sign_ * batch_[i].value;
  return values;
}

std::optional<BestPoint> Minimization::best() const {
  std::optional<BestPoint> best = search_.best_with(minimised_values());
  if (best) best->value *= sign_;
  return best;
}

FailureCount Minimization::failures() const {
  FailureCount failures = failures_;
  for (const Evaluation& evaluation : batch_) {
    if (!evaluation.failure.empty() && ++failures.count == 1) failures.reason = evaluation.failure;
  }
  return failures;
}

// A record is always taken in whole, and a hit counts only once noise has been looked for.
bool Minimization::is_on_target() const {
  const std::optional<BestPoint>& best = search_.best();
  if (!goal_ || !best) return false;
  constexpr double kClearHit = 6;  // In standard errors, which rest on few values.
  const double gap = best->value + kClearHit * best->standard_error.value_or(0) - goal_->offset;
  return gap <= target_scale_ * goal_->targets.back() &&
         search_.evaluations() >= log_.recorded().last_number() && !search_.doubts_best();
}

void Minimization::widen_target_scale(double value) {
  if (!goal_ || !std::isfinite(value)) return;
  target_scale_ = std::clamp(sign_ * value - goal_->offset, target_scale_, 1.0);
}

Routine Minimization::run(ScoringQueue& queue, int set) {
  const std::function<void(const Evaluation&)> receive = [this](const Evaluation& evaluation) {
    log_.add(evaluation);
    ++arrived_;
  };
  std::vector<Evaluation*> missing;
  while (true) {
    while (!ask()) begin_anew();
    if (batch_.empty()) co_return;
    missing.clear();
    for (Evaluation& evaluation : batch_) {
      if (!log_.recorded().row_of(evaluation.number)) missing.push_back(&evaluation);
    }
    co_await evaluate_points(queue, set, case_index_, missing, receive);
    tell();
  }
}

/// False if the record holds another point under this number.
bool Minimization::recall(Evaluation& evaluation) {
  const EvaluationTable& recorded = log_.recorded();
  const std::optional<std::size_t> row = recorded.row_of(evaluation.number);
  if (!row) return true;
  evaluation.value = recorded.values[*row];
  if (recorded.failed[*row] != 0) evaluation.failure = recorded.failure;
  ++arrived_;
  return std::ranges::equal(evaluation.x, recorded.point(*row));
}

/// False if the search has left the path of the record.
bool Minimization::ask() {
  const EvaluationTable& recorded = log_.recorded();
  const std::span<const double> points = is_on_target() ? std::span<const double>() : search_.ask();
  const std::size_t d = search_.dimension();
  batch_.resize(points.size() / d);
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    Evaluation& evaluation = batch_[i];
    evaluation.number = search_.evaluations() + static_cast<std::int64_t>(i) + 1;
    evaluation.restarts = search_.restarts();
    evaluation.x.assign(&points[i * d], &points[i * d] + d);
    evaluation.value = NAN;
    evaluation.failure.clear();
    if (!recall(evaluation)) return false;
  }
  const bool has_gaps = arrived_ < std::ssize(batch_) || batch_.empty();
  return !has_gaps || search_.evaluations() + std::ssize(batch_) >= recorded.last_number();
}

void Minimization::tell() {
  search_.tell(minimised_values());
  for (const Evaluation& evaluation : batch_) widen_target_scale(evaluation.value);
  failures_ = failures();
  arrived_ = 0;
}

void Minimization::begin_anew() {
  const std::int64_t spent = log_.recorded().last_number();
  log_.set_origin({spent, spent});
  search_ = Minimizer(continued(spec_, log_.origin(), log_.recorded(), sign_));
  failures_ = failures_up_to(log_.recorded(), spent);
  arrived_ = 0;
}

}  // namespace cmatune
