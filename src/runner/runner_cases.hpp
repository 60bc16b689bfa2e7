// The instances of a runner, as cases of a target.
#pragma once

#include "runner/arguments.hpp"
#include "runner/calls.hpp"
#include "runner/cost_scale.hpp"
#include "target/target.hpp"

namespace cmatune {

struct RunnerInstance {
  int number = 1;
  std::string name = "1";

  bool operator==(const RunnerInstance&) const = default;
};

struct RunnerProblem {
  std::string name = "runner";
  std::shared_ptr<const RunnerParameters> parameters;
  RunnerProgram program;
  std::vector<RunnerInstance> instances = {{}};
  int runs = 1;
  CostAxis axis = CostAxis::automatic;
  bool is_held_out = false;
  /// By case, once the pilot has run.
  std::vector<CostScale> scales = {};
};

/// Per instance: one of the defaults, and the others of drawn configurations.
constexpr int kRunnerPilotRuns = 4;

class RunnerCases final : public CaseSet {
 public:
  explicit RunnerCases(RunnerProblem given);

  [[nodiscard]] std::unique_ptr<Scorer> make_scorer() const override;
  [[nodiscard]] std::unique_ptr<Rehearsal> rehearse(Stream stream, double seconds,
                                                    std::int64_t candidates) const override;
  [[nodiscard]] std::vector<PilotStep> pilot_steps(int case_index) const override;
  [[nodiscard]] SharedCases with_pilot(const PilotRunsByCase& pilot) const override;
  [[nodiscard]] std::string no_value_text(int case_index) const override;
  [[nodiscard]] std::optional<ChangedKey> change_since(const CaseSet& stored) const override;

  RunnerProblem problem;
};

}  // namespace cmatune
