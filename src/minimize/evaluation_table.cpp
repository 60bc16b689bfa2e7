#include "minimize/evaluation_table.hpp"

#include <algorithm>

namespace cmatune {

std::optional<std::size_t> EvaluationTable::row_of(std::int64_t number) const {
  if (number > last_number()) return {};
  const auto found = std::ranges::lower_bound(numbers, number);
  if (found == numbers.end() || *found != number) return {};
  return found - numbers.begin();
}

// They come nearly in order, so little has to move.
void EvaluationTable::insert(const Evaluation& evaluation) {
  if (row_of(evaluation.number)) return;
  const auto row = std::ranges::lower_bound(numbers, evaluation.number) - numbers.begin();
  const bool has_failed = !evaluation.failure.empty();
  // Backwards, so that each failure costs only the way to the one before it.
  if (has_failed && std::find(failed.rend() - row, failed.rend(), 1) == failed.rend()) {
    failure = evaluation.failure;
  }
  numbers.insert(numbers.begin() + row, evaluation.number);
  restarts.insert(restarts.begin() + row, evaluation.restarts);
  values.insert(values.begin() + row, evaluation.value);
  failed.insert(failed.begin() + row, has_failed ? 1 : 0);
  points.insert(points.begin() + row * std::ssize(evaluation.x), evaluation.x.begin(),
                evaluation.x.end());
}

}  // namespace cmatune
