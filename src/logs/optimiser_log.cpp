#include "logs/optimiser_log.hpp"

#include <algorithm>

namespace cmatune {

std::string function_title(const FunctionName& function) {
  if (function.suite == kUnknownSuite) return function.name;
  return 'f' + std::to_string(function.number) + ' ' + function.name;
}

void OptimiserLog::add(const FunctionName& function, int dimension, std::vector<LoggedRun> runs) {
  auto same = std::ranges::find_if(functions, [&](const LoggedFunction& other) {
    return other.function.number == function.number && other.dimension == dimension &&
           other.function.suite == function.suite;
  });
  if (same == functions.end()) same = functions.insert(same, {function, dimension});
  std::ranges::move(runs, std::back_inserter(same->runs));
}

}  // namespace cmatune
