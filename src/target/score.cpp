#include "target/score.hpp"

#include <cmath>

#include "target/target.hpp"

namespace cmatune {

void RunResults::append(const RunResults& more) {
  const auto join = [](auto& all, const auto& some) {
    all.insert(all.end(), some.begin(), some.end());
  };
  join(earned, more.earned);
  join(evaluations, more.evaluations);
  join(hitting_times, more.hitting_times);
  join(costs, more.costs);
  join(final_values, more.final_values);
  solved += more.solved;
}

Score score_of(const CaseSet& cases, const RunResults& results) {
  const std::vector<std::int64_t>& earned = results.earned;
  const auto runs = std::ssize(earned);
  const std::ptrdiff_t groups = runs >= 2 * cases.count() ? cases.count() : 1;
  std::int64_t total = 0;
  double variance_of_total = 0;
  for (std::ptrdiff_t group = 0; group < groups; ++group) {
    std::int64_t sum = 0;
    double count = 0;
    for (auto run = group; run < runs; run += groups, ++count) sum += earned[run];
    double squares = 0;
    for (auto run = group; run < runs; run += groups) {
      const double deviation = earned[run] - sum / count;
      squares += deviation * deviation;
    }
    total += sum;
    if (count > 1) variance_of_total += squares * count / (count - 1);
  }
  const double most = runs * static_cast<double>(cases.most_earned);
  double cost = 0;
  for (const double one : results.costs) cost += one / runs;
  return {total / most, std::sqrt(variance_of_total) / most, 1.0 * results.solved / runs, cost};
}

}  // namespace cmatune
