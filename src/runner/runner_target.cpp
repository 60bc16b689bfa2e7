#include "runner/runner_target.hpp"

#include "runner/runner_scorer.hpp"
#include "runner/tables.hpp"

namespace cmatune {
namespace {

class RunnerTarget final : public Target {
 public:
  explicit RunnerTarget(std::shared_ptr<const RunnerParameters> parameters)
      : parameters_(std::move(parameters)) {}

  [[nodiscard]] const Schema& schema() const override { return parameters_->schema; }

  [[nodiscard]] Measure measure() const override {
    return {
        .subject = "a runner",
        .name = "score",
        .key = "score",
        .meaning = "The score, from 0 to 1, grows as costs fall; ½ is a usual cost of an instance.",
        .has_costs = true};
  }

  [[nodiscard]] std::optional<std::string> switches(
      const Configuration& configuration) const override {
    return shell_line(arguments_of(*parameters_, configuration));
  }

  [[nodiscard]] bool is_given(const Parameter& parameter,
                              const Configuration& configuration) const override {
    return is_passed(*parameters_, parameter, configuration);
  }

  void sign(Encoder& wire, std::span<const TuningProblem> /*problems*/, Stream stream,
            std::span<const Request> drawn) const override {
    for (const Request& request : drawn) wire(switches(request.configuration));
    wire(positive_number(stream), kRunnerPilotRuns);
    const std::vector<std::vector<double>> costs{{0.1, 3, 7, 900}, {2, 2}, {}};
    for (const CostAxis axis : {CostAxis::linear, CostAxis::automatic}) {
      for (const CostScale& scale : scales_from(costs, axis)) wire(scale.score(0.3));
    }
  }

 private:
  std::shared_ptr<const RunnerParameters> parameters_;
};

}  // namespace

TargetSetup read_runner_target(std::span<const Field> problems, const Field& space,
                               const std::filesystem::path& folder) {
  const std::shared_ptr<const RunnerParameters> parameters = read_runner_parameters(space);
  TargetSetup setup{std::make_shared<RunnerTarget>(parameters), {}, parameters->space};
  // A run costs a thousand times one of ours, at the least.
  setup.evaluations = 200;
  setup.validations = 10;
  for (const Field& table : problems)
    setup.problems.push_back(read_runner_problem(table, folder, parameters));
  return setup;
}

}  // namespace cmatune
