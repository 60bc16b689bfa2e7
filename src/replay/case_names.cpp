#include "replay/case_names.hpp"

#include "problems/bbob/suite.hpp"

namespace cmatune {

FunctionName function_name_of(const Problem& problem, int case_index) {
  if (problem.user) return {kUnknownSuite, 1, problem.name};
  if (bbob::is_mixture(problem.bbob))
    return {problem.bbob.moved ? kMovedSuite : kMixtureSuite, 0, kMixtureName};
  const int function = bbob::case_of(problem.bbob, case_index).function;
  return {problem.bbob.moved ? kMovedSuite : kBbobSuite, function,
          std::string(bbob::function_name(function))};
}

}  // namespace cmatune
