#include "study/witnesses.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "problems/point_evaluator.hpp"
#include "study/model_check.hpp"

namespace cmatune {
namespace {

void check_cases(const Problem& problem, std::span<const WitnessRecord> records,
                 std::string_view file, const Heartbeat& heartbeat) {
  for (int c = 0; c < case_count(problem) && problem.user; ++c) {
    const int instance = instance_of(problem, c);
    std::vector<Witness> witnesses;
    for (const WitnessRecord& record : records) {
      if (record.instance != instance || record.problem != problem.name) continue;
      witnesses.push_back({.x = record.x, .values = record.values});
    }
    if (witnesses.empty()) continue;
    PointEvaluator evaluate(problem, c, active_isa());
    const auto change = find_model_change(witnesses, [&](std::span<const Witness* const> batch) {
      std::vector<double> points;
      for (const Witness* one : batch) points.insert(points.end(), one->x.begin(), one->x.end());
      std::vector<double> values = evaluate(points, heartbeat);
      for (double& value : values) value *= sign_of(problem);
      return values;
    });
    if (!change) continue;
    throw InputError(fmt::format(
        "the objective of problem {} has changed since {} was made: on instance {} {}. Undo the "
        "edit or tune into another file; if the change does not matter, give --same-objective",
        in_quotes(problem.name), file, instance, change->description));
  }
}

}  // namespace

void require_same_objective(const TuningProblem& problem, std::span<const WitnessRecord> records,
                            std::string_view file, const Heartbeat& heartbeat) {
  check_cases(problem.problem, records, file, heartbeat);
  if (problem.test) check_cases(*problem.test, records, file, heartbeat);
}

}  // namespace cmatune
