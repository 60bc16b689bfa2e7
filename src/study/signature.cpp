#include "study/signature.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "simd/scalar.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

/// Takes the tuner through a small budget with made-up scores, and returns what it asked for.
std::vector<Candidate> sign_tuner(Encoder& wire, const Experiment& experiment,
                                  const RepetitionId& id) {
  TunerSpec spec = tuner_spec(experiment, id);
  spec.evaluations = 40;
  const std::unique_ptr<Tuner> tuner = find_tuner(id.tuner)->make(spec);
  Random random(phase_stream(experiment, id, Phase::tuning));
  std::vector<Candidate> asked;
  for (auto generation = tuner->ask(); !generation.empty(); generation = tuner->ask()) {
    std::vector<Score> scores(generation.size());
    for (Score& score : scores) score = {random.uniform(), 0.01};
    tuner->tell(generation, scores);
    asked.insert(asked.end(), generation.begin(), generation.end());
  }
  wire(asked, tuner->answer());
  return asked;
}

// Hitting times would hide a change in the last bits of a short run; its values do not.
void sign_run(Encoder& wire, const Problem& problem, Scorer& scorer, const Request& request) {
  const RunTrace trace = scorer.replay(request.settings, request.stream, 0);
  for (const RunTrace::Generation& generation : trace.generations) {
    wire(generation.lambda, generation.sigma, generation.mean, generation.best_value);
  }
  wire(trace.results, score_of(problem, trace.results.earned));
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
void sign_kernel(Encoder& wire, Problem probe, Stream stream, std::span<const Candidate> asked) {
  const auto sign_runs = [&](std::int64_t budget, std::span<const Settings> all) {
    probe.budget = budget;
    const std::unique_ptr<Scorer> scorer = make_scorer(probe);
    for (const Settings& settings : all) sign_run(wire, probe, *scorer, {settings, stream});
  };
  // Long enough for the rare decompositions of many variables.
  sign_runs(600, std::array{Settings{}, auto_settings()});
  // Drawn settings may decompose in each generation, at a cost of d³.
  const std::size_t count = probe.dimension <= 40 ? 18 : probe.dimension <= 150 ? 6 : 1;
  std::vector<Settings> drawn;
  for (const Candidate& one : asked.first(std::min(asked.size(), count)))
    drawn.push_back(one.settings);
  sign_runs(std::min(200, 8000 / probe.dimension), drawn);
}

}  // namespace

std::string numerics_signature(const Experiment& experiment) {
  Bytes bytes;
  Encoder wire(bytes);
  RepetitionId id{experiment.problems.front().problem.name};
  std::vector<Candidate> asked;
  for (const std::string& tuner : experiment.tuners) {
    id.tuner = tuner;
    asked = sign_tuner(wire, experiment, id);
  }

  const std::pair<int, int> sphere{1, 2};
  std::set<std::pair<int, int>> functions_and_dimensions{sphere};
  for (const Problem& problem : scored_problems(experiment)) {
    for (const int function : problem.bbob.functions) {
      functions_and_dimensions.emplace(function, problem.dimension);
    }
  }
  const Stream stream = phase_stream(experiment, id, Phase::validation);
  for (const auto& probe : functions_and_dimensions) {
    // The sphere's runs are long enough to restart, and try all modules that the space holds.
    const bool thorough = probe == sphere;
    const Problem problem{.dimension = probe.second,
                          .budget = thorough ? 400 : 100,
                          .runs = 1,
                          .bbob = {{probe.first}, {1}}};
    const std::unique_ptr<Scorer> scorer = make_scorer(problem);
    sign_run(wire, problem, *scorer, {Settings{}, stream});
    for (std::size_t i = 0; thorough && i < std::min<std::size_t>(asked.size(), 18); ++i) {
      sign_run(wire, problem, *scorer, request_for(stream, asked[i]));
    }
  }
  std::vector<Problem> probes;
  for (const TuningProblem& entry : experiment.problems) {
    if (!entry.problem.user && entry.problem.dimension == sphere.second) continue;
    Problem probe = probe_of(entry.problem);
    if (std::ranges::count(probes, probe) > 0) continue;
    probes.push_back(probe);
    sign_kernel(wire, std::move(probe), stream, asked);
  }
  return fmt::format("{:08x}", libdeflate_crc32(0, bytes.data(), bytes.size()));
}

}  // namespace cmatune
