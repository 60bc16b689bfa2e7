// The empirical distribution of hitting times, and what two of them say about evaluations.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "target/target.hpp"

namespace cmatune {

class Ecdf {
 public:
  explicit Ecdf(const CaseSet& cases, int steps = 160);

  /// `times` is [run][target]; 0 = never hit.
  void add(std::span<const std::uint32_t> times);

  [[nodiscard]] std::int64_t runs() const { return pairs_ / targets_; }
  /// From 1 to the budget, evenly spaced on a log scale.
  [[nodiscard]] std::span<const double> evaluations() const { return evaluations_; }
  /// The share of all pairs of a run and a target that were hit within each of those.
  [[nodiscard]] std::vector<double> shares() const;

 private:
  int targets_;
  std::vector<double> evaluations_;
  std::vector<std::int64_t> hits_;
  std::int64_t pairs_ = 0;
};

/// Those of `Score::ecdf`.
constexpr int kStoredEcdfSteps = 32;

/// One optimiser's evaluations over another's, for the same targets.
struct EvaluationRatio {
  double ratio = 0;
  double share = 0;  ///< Of the targets, as many as both hit.
};

/// From two of `Score::ecdf`. Each side is charged the mean hitting time of its earliest hits, up
/// to the share that both reach, so neither pays for a budget that it did not need. Empty if either
/// is missing or has no hit.
std::optional<EvaluationRatio> evaluation_ratio(const CaseSet& cases, std::span<const double> ours,
                                                std::span<const double> theirs);

}  // namespace cmatune
