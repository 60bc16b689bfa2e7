#pragma once

#include "cma_target/cma_cases.hpp"

namespace cmatune {

/// The same BBOB cases in several dimensions, which count alike. Of n dimensions, run r is in
/// number r mod n, and is run r / n there, on `stream.child(dimension)`.
class PooledCases final : public CaseSet {
 public:
  explicit PooledCases(std::vector<Problem> by_dimension);

  [[nodiscard]] std::unique_ptr<Scorer> make_scorer() const override;
  [[nodiscard]] std::unique_ptr<Rehearsal> rehearse(Stream stream, double seconds,
                                                    std::int64_t candidates) const override;
  [[nodiscard]] std::optional<ChangedKey> change_since(const CaseSet& stored) const override;

  // BBOB needs no pilot.
  [[nodiscard]] std::vector<PilotStep> pilot_steps(int /*case_index*/) const override { return {}; }
  [[nodiscard]] SharedCases with_pilot(const PilotRunsByCase& /*pilot*/) const override {
    return {};
  }
  [[nodiscard]] std::string no_value_text(int /*case_index*/) const override { return {}; }

  std::vector<Problem> problems;
};

}  // namespace cmatune
