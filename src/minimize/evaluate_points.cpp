#include "minimize/evaluate_points.hpp"

#include <algorithm>

namespace cmatune {

Routine evaluate_points(ScoringQueue& queue, int set, int case_index,
                        std::span<Evaluation* const> wanted,
                        const std::function<void(const Evaluation&)>& arrived) {
  Latch gathered(wanted.size());
  const auto task_for = [&](std::span<Evaluation* const> some) {
    std::vector<double> points;
    for (const Evaluation* one : some) points.insert(points.end(), one->x.begin(), one->x.end());
    return Task{encode(TaskKind::points, set, case_index, points), 1,
                [&, some](std::string_view reply) {
                  Decoder wire(reply);
                  const auto given = wire.read<PointValues>();
                  queue.sizer().record(set, std::ssize(some), wire.read<double>());
                  for (const auto& [index, reason] : given.failures) some[index]->failure = reason;
                  for (std::size_t i = 0; i < some.size(); ++i) {
                    some[i]->value = given.values.at(i);
                    arrived(*some[i]);
                  }
                  gathered.arrive(some.size());
                }};
  };
  // Slow points go one by one, so that each is saved at once. Quick ones are not worth waking
  // another worker for.
  constexpr double kShortestTask = 2e-4;
  const auto each = static_cast<std::size_t>(
      std::clamp(kShortestTask / queue.sizer().seconds(set, 1).value_or(1), 1.0, 1e6));
  for (std::size_t first = 0; first < wanted.size(); first += each) {
    queue.add(set, [&, first] {
      return task_for(wanted.subspan(first, std::min(each, wanted.size() - first)));
    });
  }
  co_await gathered;
}

}  // namespace cmatune
