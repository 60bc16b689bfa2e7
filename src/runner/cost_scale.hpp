// Costs as scores, so that every instance has the same say whatever the size of its costs.
#pragma once

#include <span>
#include <vector>

namespace cmatune {

enum class CostAxis { automatic, linear, log };

struct CostScale {
  /// Costs above this are compared by their ratios. 0 for a linear scale.
  double log_from = 0;
  /// Of usual costs on that scale.
  double centre = 0;
  double spread = 1;

  /// ½ at the centre, ¾ one spread below it, and 0 for an infinite cost. It falls strictly, and is
  /// bounded, so one disastrous run does not decide a mean.
  [[nodiscard]] double score(double cost) const;
};

/// One per instance, from some finite costs of each. An instance may have none, but not all.
std::vector<CostScale> scales_from(std::span<const std::vector<double>> costs, CostAxis axis);

}  // namespace cmatune
