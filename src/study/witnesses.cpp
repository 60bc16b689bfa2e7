#include "study/witnesses.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "study/model_check.hpp"

namespace cmatune {

void require_same_objective(const TuningProblem& problem, std::span<const WitnessRecord> records,
                            std::string_view file, const Heartbeat& heartbeat) {
  for (const SharedCases& cases : problem.case_sets()) {
    for (int c = 0; c < cases->count() && cases->runs_users_code; ++c) {
      const int instance = cases->instances[c];
      std::vector<Witness> witnesses;
      for (const WitnessRecord& record : records) {
        if (record.instance != instance || record.problem != problem.name) continue;
        witnesses.push_back({.x = record.x, .values = record.values});
      }
      if (witnesses.empty()) continue;
      const std::unique_ptr<Scorer> scorer = cases->make_scorer();
      const auto change = find_model_change(witnesses, [&](std::span<const Witness* const> batch) {
        std::vector<double> points;
        for (const Witness* one : batch) points.insert(points.end(), one->x.begin(), one->x.end());
        return scorer->evaluate(c, points, heartbeat).values;
      });
      if (!change) continue;
      throw InputError(fmt::format(
          "the objective of problem {} has changed since {} was made: on instance {} {}. Undo the "
          "edit or tune into another file; if the change does not matter, give --same-objective",
          in_quotes(problem.name), file, instance, change->description));
    }
  }
}

}  // namespace cmatune
