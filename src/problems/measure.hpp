// What a run is worth to tuning. docs/experiment.md defines the measures.
#pragma once

#include <cstdint>
#include <span>

namespace cmatune {

enum class MeasureKind { auc, log_auc, final };

/// How far a run has come.
struct RunProgress {
  std::span<const double> targets;       ///< Strictly falling.
  std::span<const std::uint32_t> times;  ///< Of those that it hit.
  double gap = 0;                        ///< Its best value, as the targets are stated.
  std::int64_t budget = 0;
};

/// A whole number, so that runs add up alike in any order.
std::int64_t earned_by(MeasureKind measure, const RunProgress& run);

/// What a run earns that hits every target with its first evaluation.
std::int64_t most_earned_by(MeasureKind measure, int targets, std::int64_t budget);

}  // namespace cmatune
