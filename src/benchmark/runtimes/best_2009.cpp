#include "benchmark/runtimes/best_2009.hpp"

#include <cmath>
#include <sstream>

#include "benchmark/runtimes/best_2009_data.hpp"

namespace cmatune {
namespace {

constexpr double kEasiestTarget = 1e2;

OptimiserLog best_2009_log() {
  OptimiserLog log{"best 2009"};
  std::istringstream data{std::string(kBest2009)};
  for (char letter = 0; data >> letter;) {
    LoggedFunction& function = log.functions.emplace_back(LoggedFunction{{kBbobSuite}});
    data >> function.function.number >> letter >> function.dimension;
    LoggedRun& run = function.runs.emplace_back();
    int targets = 0;
    for (std::int64_t step = 0; data >> step;) {
      int sharing = 1;
      if (data.peek() == 'x') data >> letter >> sharing;
      targets += sharing;
      run.improved_at.push_back(run.evaluations += step);
      run.errors.push_back(kEasiestTarget * std::pow(10, (1 - targets) / 5.0));
    }
    data.clear();
  }
  return log;
}

}  // namespace

void add_best_2009(Runtimes& runtimes) {
  if (add_log(runtimes, best_2009_log(), Optimiser::Origin::reference) == 0) return;
  for (Section& section : runtimes.sections) {
    const std::vector<double>& targets = section.target_values;
    for (FunctionRuns& function : section.functions) {
      if (function.runs.back().empty()) continue;
      if (targets[section.first_target] > kEasiestTarget || targets.back() < kBbobPrecision)
        function.runs.back().clear();
    }
  }
}

}  // namespace cmatune
