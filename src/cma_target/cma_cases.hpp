#pragma once

#include "problems/problem.hpp"
#include "target/target.hpp"

namespace cmatune {

/// The cases of a BBOB problem or of a user's objective, on which the CMA-ES is scored.
class CmaCases final : public CaseSet {
 public:
  explicit CmaCases(Problem given);

  [[nodiscard]] std::unique_ptr<Scorer> make_scorer() const override;
  [[nodiscard]] std::unique_ptr<Rehearsal> rehearse(Stream stream, double seconds,
                                                    std::int64_t candidates) const override;
  [[nodiscard]] std::vector<PilotStep> pilot_steps(int case_index) const override;
  [[nodiscard]] SharedCases with_pilot(const PilotRunsByCase& pilot) const override;
  [[nodiscard]] std::string no_value_text(int case_index) const override;
  [[nodiscard]] std::vector<double> target_values() const override;
  [[nodiscard]] std::string remark(const Score& tuned, double defaults) const override;
  [[nodiscard]] std::optional<ChangedKey> change_since(const CaseSet& stored) const override;

  Problem problem;
};

/// One for each dimension, rising; they are alike but for that and the budget. Throws InputError if
/// the cases are another target's.
std::span<const Problem> cma_problems(const CaseSet& cases);

/// Likewise, and also if they span several dimensions.
const Problem& cma_problem(const CaseSet& cases);

/// As in "dimension 2, budget 2000" or "dimensions 2-3,10, budget 100 per dimension".
std::string size_text_of(std::span<const Problem> problems);

/// As `CaseSet::change_since`.
std::optional<ChangedKey> changed_key(const CaseSet& stored, const CaseSet& now);

/// The first key by which values that were stored for objective `a` may not serve `b`, or nothing.
std::string_view changed_key(const UserObjective& a, const UserObjective& b);

}  // namespace cmatune
