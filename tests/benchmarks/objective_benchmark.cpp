// What the ways to a user's objective cost per evaluation, on the sphere.
#include <benchmark/benchmark.h>

#include <numeric>

#include "cmatune/optimizer.hpp"
#include "scoring/scorer.hpp"

namespace cmatune {
namespace {

void count_evaluations(benchmark::State& state, double evaluations) {
  using benchmark::Counter;
  state.counters["each"] = Counter(evaluations, Counter::kIsRate | Counter::kInvert);
}

/// Without a source it is the built-in f1. The difference to that is the overhead.
void time_runs(benchmark::State& state, const std::optional<ObjectiveSource>& source) {
  Problem problem{.dimension = 2, .budget = 400, .bbob = {{1}}};
  if (source) {
    problem.user = {.source = *source,
                    .instances = problem.bbob.instances,
                    .box = {std::vector(2, Variable::real(-5, 5))},
                    .offsets = {0, 0, 0, 0}};
  }
  const auto scorer = make_scorer(problem);
  scorer->run({}, Stream(0), {0, 4});
  double evaluations = 0;
  for (std::uint64_t candidate = 1; state.KeepRunning(); ++candidate) {
    const auto spent = scorer->run({}, Stream(candidate), {0, 100}).evaluations;
    evaluations = std::accumulate(spent.begin(), spent.end(), evaluations);
  }
  count_evaluations(state, evaluations);
}

void time_ask_and_tell(benchmark::State& state, const Settings& settings) {
  const Eigen::VectorXd upper = Eigen::VectorXd::Constant(state.range(), 5);
  double evaluations = 0;
  for (std::uint64_t seed = 1; state.KeepRunning(); ++seed) {
    Optimizer optimizer(-upper, upper, {.settings = settings, .seed = seed});
    optimizer.minimize([](const Optimizer::Vector& x) { return x.squaredNorm(); }, 1e-8);
    evaluations += optimizer.evaluations();
  }
  count_evaluations(state, evaluations);
}

using Kind = ObjectiveSource::Kind;
BENCHMARK_CAPTURE(time_runs, built_in, std::nullopt)->UseRealTime();
BENCHMARK_CAPTURE(time_runs, library, ObjectiveSource{Kind::library, {SPHERE_LIBRARY}, "/"})
    ->UseRealTime();
BENCHMARK_CAPTURE(time_runs, command, ObjectiveSource{Kind::command, {SPHERE_COMMAND}, "/"})
    ->UseRealTime();
BENCHMARK_CAPTURE(time_ask_and_tell, plain, Settings{})->Arg(2)->Arg(10)->Arg(40)->Arg(400);
BENCHMARK_CAPTURE(time_ask_and_tell, automatic, auto_settings())
    ->Arg(2)
    ->Arg(10)
    ->Arg(40)
    ->Arg(400);

}  // namespace
}  // namespace cmatune

BENCHMARK_MAIN();
