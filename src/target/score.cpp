#include "target/score.hpp"

#include <cmath>

#include "target/target.hpp"

namespace cmatune {
namespace {

std::vector<DimensionScore> scores_by_dimension(const CaseSet& cases,
                                                std::span<const std::int64_t> earned) {
  std::vector<DimensionScore> scores;
  if (std::ssize(earned) != cases.runs_per_candidate()) return scores;
  const std::size_t count = cases.dimensions.size();
  for (std::size_t k = 0; k < count; ++k) {
    std::int64_t sum = 0;
    for (std::size_t run = k; run < earned.size(); run += count) sum += earned[run];
    scores.push_back(
        {cases.dimensions[k], sum / (1.0 * earned.size() / count * cases.most_earned)});
  }
  return scores;
}

}  // namespace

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
  return {total / most, std::sqrt(variance_of_total) / most, 1.0 * results.solved / runs, cost,
          scores_by_dimension(cases, earned)};
}

}  // namespace cmatune
