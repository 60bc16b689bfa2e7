#pragma once

#include "master/master.hpp"
#include "minimize/evaluation_table.hpp"

namespace cmatune {

/// Has workers fill in the values and failures of these evaluations, on one case of a set.
/// `arrived` hears of each as it comes, in no fixed order.
Routine evaluate_points(ScoringQueue& queue, int set, int case_index,
                        std::span<Evaluation* const> wanted,
                        const std::function<void(const Evaluation&)>& arrived);

}  // namespace cmatune
