#pragma once

#include <optional>
#include <vector>

#include "master/master.hpp"
#include "minimize/continuation.hpp"
#include "problems/problem.hpp"

namespace cmatune {

/// Where a minimisation keeps its evaluations. This one keeps nothing.
class EvaluationLog {
 public:
  virtual ~EvaluationLog() = default;

  /// What earlier jobs did.
  [[nodiscard]] const EvaluationTable& recorded() const { return table_; }
  [[nodiscard]] const SearchOrigin& origin() const { return origin_; }

  virtual void set_origin(const SearchOrigin& origin) { origin_ = origin; }
  virtual void add(const Evaluation& /*evaluation*/) {}

 protected:
  EvaluationTable table_;
  SearchOrigin origin_;
};

/// One run of the CMA-ES on one case, with each generation spread over workers. It ends with its
/// budget, or with the generation that hits the problem's last target if there is one.
///
/// Recorded values restore the search. If it asks for other points than the recorded ones, as when
/// its settings depend on a budget that has grown, a new search begins at the best of them.
class Minimization {
 public:
  Minimization(const Problem& problem, int case_index, const Settings& settings, Stream stream,
               EvaluationLog& log);

  /// `set` is the problem's `case_set_index`.
  Routine run(ScoringQueue& queue, int set);

  /// Whether the last target has been hit beyond doubt.
  [[nodiscard]] bool is_on_target() const;
  /// These count every value that has come in, also of a generation that has not ended.
  [[nodiscard]] std::int64_t evaluations() const { return search_.evaluations() + arrived_; }
  [[nodiscard]] FailureCount failures() const;
  /// In the user's sign. Empty while no value was finite.
  [[nodiscard]] std::optional<BestPoint> best() const;

 private:
  void widen_target_scale(double value);
  [[nodiscard]] std::vector<double> minimised_values() const;
  [[nodiscard]] bool recall(Evaluation& evaluation);
  [[nodiscard]] bool ask();
  void tell();
  void begin_anew();

  MinimizerSpec spec_;
  double sign_;
  std::optional<Goal> goal_;
  /// Multiplies the last target: 1, or the widest gap seen, if less and the user gave no targets.
  double target_scale_ = 1;
  EvaluationLog& log_;
  int case_index_;
  Minimizer search_;
  std::vector<Evaluation> batch_;  ///< NaN for the values that have not come in.
  std::int64_t arrived_ = 0;
  FailureCount failures_;  ///< Before this batch.
};

}  // namespace cmatune
