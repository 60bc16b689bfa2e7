// What the evaluations alone say about the best point.
#pragma once

#include <optional>
#include <vector>

#include "cma/minimizer.hpp"
#include "minimize/evaluation_table.hpp"

namespace cmatune {

/// The rows whose value times `sign` is finite, and lower than all before it.
std::vector<std::size_t> improving_rows(const EvaluationTable& table, double sign);

/// For a job that has not written its own answer: the best value, or with noise the latest mean of
/// values that played no part in choosing their point. Empty if no value is finite.
std::optional<BestPoint> answer_in(const EvaluationTable& table, double sign);

}  // namespace cmatune
