#include "cma_target/cma_target.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "cma/parameters.hpp"
#include "cma_target/auto_configuration.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/measures.hpp"
#include "cma_target/named_spaces.hpp"
#include "cma_target/tables.hpp"
#include "scoring/scorer.hpp"
#include "space/space_table.hpp"

namespace cmatune {
namespace {

// Hitting times would hide a change in the last bits of a short run; its values do not.
void sign_run(Encoder& wire, const Problem& problem, CmaScorer& scorer, const Request& request) {
  const RunTrace trace = scorer.replay(settings_of(request.configuration), request.stream, 0);
  for (const RunTrace::Generation& generation : trace.generations) {
    wire(generation.lambda, generation.sigma, generation.mean, generation.best_value);
  }
  wire(trace.results, score_of(CmaCases(problem), {trace.results.earned}));
}

/// A stand-in for the objective, on the problem's own variables. It has one case, and no budget
/// yet.
Problem probe_of(const Problem& problem) {
  Problem probe{.dimension = problem.dimension, .runs = 1, .bbob = {{1}, {1}}};
  if (!problem.user) return probe;
  const auto slopes = [](std::span<const double> x, int /*instance*/) {
    double sum = 0;
    for (std::size_t j = 0; j < x.size(); ++j) sum += std::abs(x[j] - 0.3 * j) / (j + 1);
    return sum;
  };
  probe.bbob = {};
  probe.targets = {-1};
  probe.user = {.source = {.kind = ObjectiveSource::Kind::callable, .callable = slopes},
                .instances = {1},
                .box = problem.user->box,
                .offsets = {0}};
  return probe;
}

/// The kernel has other code for other dimensions, for integers, and for a start.
void sign_kernel(Encoder& wire, Problem probe, const Settings& automatic, Stream stream,
                 std::span<const Request> asked) {
  const auto sign_runs = [&](std::int64_t budget, const std::vector<Configuration>& all) {
    probe.budget = budget;
    const std::unique_ptr<CmaScorer> scorer = make_scorer(probe);
    for (const Configuration& one : all) sign_run(wire, probe, *scorer, {one, stream});
  };
  // Long enough for the rare decompositions of many variables.
  sign_runs(600, {{}, configuration_of(automatic)});
  // Drawn settings may decompose in each generation, at a cost of d³.
  const std::size_t count = probe.dimension <= 40 ? 18 : probe.dimension <= 150 ? 6 : 1;
  std::vector<Configuration> drawn;
  for (const Request& one : asked.first(std::min(asked.size(), count)))
    drawn.push_back(one.configuration);
  sign_runs(std::min(200, 8000 / probe.dimension), drawn);
}

class CmaTarget final : public Target {
 public:
  /// Tuning starts from `auto` if there is a `base` that holds its modules.
  CmaTarget(std::span<const TuningProblem> problems, std::optional<Space> base)
      : base_(std::move(base)) {
    for (const TuningProblem& entry : problems)
      measures_.insert(cma_problems(*entry.own).front().measure);
  }

  [[nodiscard]] const Schema& schema() const override { return cma_schema(); }
  [[nodiscard]] Measure measure() const override {
    if (measures_.size() > 1) return cma_measure(std::nullopt);
    return cma_measure(measures_.empty() ? MeasureKind::auc : *measures_.begin());
  }
  [[nodiscard]] Measure measure_of(const CaseSet& cases) const override {
    return cma_measure(cma_problems(cases).front().measure);
  }
  [[nodiscard]] std::optional<Configuration> automatic(const CaseSet& cases) const override {
    return auto_configuration(cma_problems(cases));
  }
  [[nodiscard]] Space space_for(const Space& space, const CaseSet& cases) const override {
    const std::span<const Problem> problems = cma_problems(cases);
    const Space fitted = with_batch(space, problems.front().batch);
    return base_ ? starting_from_auto(fitted, *base_, problems) : fitted;
  }

  void sign(Encoder& wire, std::span<const TuningProblem> problems, Stream stream,
            std::span<const Request> asked) const override {
    const std::tuple sphere{1, 2, false};
    std::set functions_and_dimensions{sphere};
    for (const SharedCases& cases : case_sets_of(problems)) {
      for (const Problem& problem : cma_problems(*cases)) {
        for (const int function : problem.bbob.functions)
          functions_and_dimensions.emplace(function, problem.dimension, problem.bbob.moved);
      }
    }
    for (const auto& probe : functions_and_dimensions) {
      // The sphere's runs are long enough to restart, and try all modules that the space holds.
      const bool thorough = probe == sphere;
      const auto [function, dimension, moved] = probe;
      const Problem problem{.dimension = dimension,
                            .budget = thorough ? 400 : 100,
                            .runs = 1,
                            .bbob = {{function}, {1}, moved}};
      const std::unique_ptr<CmaScorer> scorer = make_scorer(problem);
      sign_run(wire, problem, *scorer, {{}, stream});
      for (std::size_t i = 0; thorough && i < std::min<std::size_t>(asked.size(), 18); ++i) {
        sign_run(wire, problem, *scorer, asked[i]);
      }
    }
    std::vector<std::pair<Problem, Settings>> probes;
    for (const TuningProblem& entry : problems) {
      for (const Problem& problem : cma_problems(*entry.own)) {
        if (!problem.user && problem.dimension == 2) continue;
        const std::pair probe{probe_of(problem), auto_settings(problem)};
        if (std::ranges::count(probes, probe) > 0) continue;
        probes.push_back(probe);
        sign_kernel(wire, probe.first, probe.second, stream, asked);
      }
    }
    for (const MeasureKind measure : measures_) {
      if (measure == MeasureKind::auc) continue;
      const Problem problem{.dimension = 2, .budget = 100, .bbob = {{1}, {1}}, .measure = measure};
      sign_run(wire, problem, *make_scorer(problem), {{}, stream});
    }
  }

 private:
  std::set<MeasureKind> measures_;
  std::optional<Space> base_;
};

enum class Base { paper, extended, defaults };

Space base_space(Base base, std::span<const TuningProblem> problems, int format) {
  if (base == Base::paper) return paper_space();
  if (base == Base::defaults) return default_space(cma_schema());
  if (format == 1) return format_1_extended_space();
  Space space = extended_space();
  // Beyond this the full model takes hundreds of microseconds an evaluation.
  constexpr int kMostForFullInRange = 12;
  if (std::ranges::any_of(problems, [](const TuningProblem& one) {
        return cma_problems(*one.own).back().dimension > kMostForFullInRange;
      })) {
    const Parameter& surrogate = *cma_schema().find("surrogate");
    space.entries[surrogate.index].domain = words_of(surrogate, {"none", "diagonal"});
  }
  return space;
}

}  // namespace

TargetSetup read_cma_target(std::span<const Field> problems, const Field* space,
                            const std::filesystem::path& folder, int format) {
  TargetSetup setup;
  for (const Field& table : problems) setup.problems.push_back(read_problem(table, folder));
  const bool has_users = std::ranges::any_of(
      setup.problems, [](const TuningProblem& one) { return one.own->runs_users_code; });
  Base base = has_users && format > 1 ? Base::extended : Base::paper;
  if (const Field* field = space ? space->find("base") : nullptr)
    base = static_cast<Base>(field->one_of({"paper", "extended", "default"}));
  setup.space = base_space(base, setup.problems, format);
  const bool from_auto = base == Base::extended && format > 1;
  setup.target = std::make_shared<CmaTarget>(setup.problems,
                                             from_auto ? std::optional(setup.space) : std::nullopt);
  if (has_users && from_auto) setup.tuners = {"local"};
  setup.automatic_is_dear = !from_auto;
  if (space != nullptr) setup.space = read_space(*space, cma_schema(), setup.space, {"base"});
  return setup;
}

}  // namespace cmatune
