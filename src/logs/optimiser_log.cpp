#include "logs/optimiser_log.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cmatune {

std::string function_title(const FunctionName& function) {
  if (function.name == kMixtureName && function.number == 0) return kMixtureSuite;
  if (function.suite == kUnknownSuite) return function.name;
  return 'f' + std::to_string(function.number) + ' ' + function.name;
}

void OptimiserLog::add(const FunctionName& function, int dimension, std::vector<LoggedRun> runs) {
  auto same = std::ranges::find_if(functions, [&](const LoggedFunction& other) {
    return other.function.number == function.number && other.dimension == dimension &&
           same_word(other.function.suite, function.suite);
  });
  if (same == functions.end()) same = functions.insert(same, {function, dimension});
  std::ranges::move(runs, std::back_inserter(same->runs));
}

}  // namespace cmatune
