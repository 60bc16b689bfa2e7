// The empirical distribution of hitting times, for tuned and default settings.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/rerun.hpp"

namespace cmatune {

class Ecdf {
 public:
  explicit Ecdf(const CaseSet& cases);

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

struct EcdfPair {
  Ecdf tuned;
  Ecdf defaults;
};

/// From the first of the repetition's validation runs, which are made again.
EcdfPair validation_ecdfs(const StoredStudy& study, const Summary& summary, Pool& pool);

/// How many inner runs that takes.
std::int64_t ecdf_runs(const Experiment& experiment, const Summary& summary);

/// From the stored runs of those candidates that have these settings; there may be none.
EcdfPair stored_ecdfs(StoredStudy& study, const Summary& summary);

}  // namespace cmatune
