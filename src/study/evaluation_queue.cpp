#include "study/evaluation_queue.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "problems/point_evaluator.hpp"

namespace cmatune {

void fields(auto& wire, FailedPoint& point) { wire(point.index, point.reason); }

namespace {

class EvaluationWorker final : public Worker {
 public:
  EvaluationWorker(const Problem& problem, int case_index)
      : evaluate_(problem, case_index, active_isa()), sign_(sign_of(problem)) {}

  Bytes work(std::string_view request, const Heartbeat& heartbeat) override {
    const double start = clock_seconds();
    std::vector<double> values = evaluate_(decode<std::vector<double>>(request), heartbeat);
    for (double& value : values) value = std::isnan(value) ? NAN : sign_ * value;
    return encode(values, evaluate_.take_failures(), clock_seconds() - start);
  }

 private:
  PointEvaluator evaluate_;
  double sign_;
};

}  // namespace

void EvaluationQueue::add(Evaluation& evaluation) {
  unsent_.push_back(&evaluation);
  ++missing_;
}

// Slow points go one by one, so that each is saved at once. Quick ones are not worth waking
// another worker for.
std::size_t EvaluationQueue::points_per_task() const {
  constexpr double kShortestTask = 2e-4;
  if (!seconds_per_point_) return 1;
  return static_cast<std::size_t>(std::clamp(kShortestTask / *seconds_per_point_, 1.0, 1e6));
}

std::optional<Task> EvaluationQueue::next_task() {
  if (unsent_.empty()) return {};
  const auto end = unsent_.begin() + static_cast<long>(std::min(points_per_task(), unsent_.size()));
  std::vector<Evaluation*> evaluations(unsent_.begin(), end);
  unsent_.erase(unsent_.begin(), end);
  std::vector<double> points;
  for (const Evaluation* one : evaluations)
    points.insert(points.end(), one->x.begin(), one->x.end());
  return Task{.request = encode(points),
              .done = [this, evaluations = std::move(evaluations)](std::string_view reply) {
                take(evaluations, reply);
              }};
}

void EvaluationQueue::take(std::span<Evaluation* const> evaluations, std::string_view reply) {
  std::vector<double> values;
  std::vector<FailedPoint> failures;
  double seconds = 0;
  Decoder{reply}(values, failures, seconds);
  // One slow point makes the next tasks small at once; they grow back gradually.
  seconds_per_point_ = std::max(seconds / values.size(), seconds_per_point_.value_or(0) * 0.75);
  for (const auto& [index, reason] : failures) evaluations[index]->failure = reason;
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    evaluations[i]->value = values.at(i);
    --missing_;
    receiver_(*evaluations[i]);
  }
}

std::unique_ptr<Worker> make_evaluation_worker(const Problem& problem, int case_index) {
  return std::make_unique<EvaluationWorker>(problem, case_index);
}

}  // namespace cmatune
