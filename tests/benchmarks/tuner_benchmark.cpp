// The time that each tuner spends in `ask` and `tell` during one repetition on the paper's f20.
#include <benchmark/benchmark.h>

#include <ctime>
#include <string>

#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/named_spaces.hpp"
#include "scoring/scorer.hpp"
#include "tuning/tuner.hpp"

namespace cmatune {
namespace {

void tune_f20(benchmark::State& state, const TunerKind& kind, const Space& space) {
  const Problem problem{.dimension = 2, .budget = 2000, .bbob = {{20}}};
  const auto scorer = make_scorer(problem);
  const CmaCases cases(problem);
  const Stream stream(1);
  while (state.KeepRunning()) {
    const std::clock_t start = std::clock();
    std::clock_t scoring = 0;
    const auto tuner = kind.make({space, case_count(problem), runs_per_candidate(problem),
                                  state.range(0), stream.child("t")});
    for (auto generation = tuner->ask(); !generation.empty(); generation = tuner->ask()) {
      scoring -= std::clock();
      std::vector<Score> scores;
      scores.reserve(generation.size());
      for (const auto& [settings, runs, child] : generation) {
        scores.push_back(
            score_of(cases, scorer->run(settings_of(settings), stream.child(child), runs)));
      }
      scoring += std::clock();
      tuner->tell(generation, scores);
    }
    state.SetIterationTime(static_cast<double>(std::clock() - start - scoring) / CLOCKS_PER_SEC);
  }
}

}  // namespace
}  // namespace cmatune

int main(int argc, char** argv) {
  using namespace cmatune;
  for (const TunerKind& kind : tuner_kinds()) {
    for (const bool extended : {false, true}) {
      const std::string name = std::string(kind.name) + (extended ? "/extended" : "/paper");
      benchmark::RegisterBenchmark(name.c_str(), tune_f20, kind,
                                   extended ? extended_space() : paper_space())
          ->Arg(300)
          ->Arg(3000)
          ->Iterations(1)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
