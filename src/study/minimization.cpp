#include "study/minimization.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "problems/point_evaluator.hpp"

namespace cmatune {
namespace {

class EvaluationWorker final : public Worker {
 public:
  EvaluationWorker(const Problem& problem, int case_index)
      : evaluate_(problem, case_index, active_isa()) {}

  Bytes work(std::string_view request, const Heartbeat& heartbeat) override {
    const double start = clock_seconds();
    const std::vector<double> values = evaluate_(decode<std::vector<double>>(request), heartbeat);
    return encode(values, clock_seconds() - start);
  }

 private:
  PointEvaluator evaluate_;
};

}  // namespace

Minimization::Minimization(const Problem& problem, int case_index, const Settings& settings,
                           Stream stream, EvaluationLog& log, Watcher watcher)
    : sign_(sign_of(problem)),
      search_(minimizer_spec(problem, case_index, settings, stream)),
      log_(log),
      watcher_(std::move(watcher)) {
  if (has_goals(problem)) goal_ = goal_of(problem, case_index);
  advance();
}

void Minimization::advance() {
  for (ask(); !complete_ && missing_ == 0; ask()) tell();
}

void Minimization::ask() {
  const std::span<const double> points = search_.ask();
  const bool on_target =
      goal_ && best_ && sign_ * best_->value - goal_->offset <= goal_->targets.back();
  complete_ = points.empty() || on_target;
  if (complete_) return;
  const std::size_t d = search_.dimension();
  batch_.resize(points.size() / d);
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    Evaluation& evaluation = batch_[i];
    evaluation.number = evaluations_ + static_cast<std::int64_t>(i) + 1;
    evaluation.restarts = search_.restarts();
    evaluation.x.assign(&points[i * d], &points[i * d] + d);
    if (!log_.recall(evaluation)) unsent_.push_back(i);
  }
  missing_ = unsent_.size();
}

void Minimization::tell() {
  std::vector<double> values;
  values.reserve(batch_.size());
  for (const Evaluation& evaluation : batch_) {
    const double value = values.emplace_back(sign_ * evaluation.value);
    if (std::isfinite(value) && (!best_ || value < sign_ * best_->value)) best_ = evaluation;
  }
  evaluations_ += std::ssize(batch_);
  search_.tell(values);
}

// Slow points go one by one, so that each is saved at once. Quick ones are not worth waking
// another worker for.
std::size_t Minimization::points_per_task() const {
  constexpr double kShortestTask = 2e-4;
  if (!seconds_per_point_) return 1;
  return static_cast<std::size_t>(std::clamp(kShortestTask / *seconds_per_point_, 1.0, 1e6));
}

std::optional<Task> Minimization::next_task() {
  if (unsent_.empty()) return {};
  const auto end = unsent_.begin() + static_cast<long>(std::min(points_per_task(), unsent_.size()));
  std::vector<std::size_t> indices(unsent_.begin(), end);
  unsent_.erase(unsent_.begin(), end);
  const std::size_t d = search_.dimension();
  std::vector<double> points;
  for (const std::size_t i : indices) {
    const std::span<const double> point = search_.ask().subspan(i * d, d);
    points.insert(points.end(), point.begin(), point.end());
  }
  return Task{.request = encode(points),
              .done = [this, indices = std::move(indices)](std::string_view reply) {
                take(indices, reply);
              }};
}

void Minimization::take(std::span<const std::size_t> indices, std::string_view reply) {
  std::vector<double> values;
  double seconds = 0;
  Decoder{reply}(values, seconds);
  // One slow point makes the next tasks small at once; they grow back gradually.
  seconds_per_point_ = std::max(seconds / indices.size(), seconds_per_point_.value_or(0) * 0.75);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    batch_[indices[i]].value = std::isnan(values.at(i)) ? NAN : sign_ * values[i];
    log_.add(batch_[indices[i]]);
  }
  missing_ -= indices.size();
  if (missing_ > 0) return;
  tell();
  advance();
}

std::unique_ptr<Worker> make_evaluation_worker(const Problem& problem, int case_index) {
  return std::make_unique<EvaluationWorker>(problem, case_index);
}

}  // namespace cmatune
