#include "replay/case_names.hpp"

#include "problems/bbob/suite.hpp"

namespace cmatune {

FunctionName function_name_of(const Problem& problem, int case_index) {
  if (problem.user) return {kUnknownSuite, 1, problem.name};
  const int function = bbob::case_of(problem.bbob, case_index).function;
  return {kBbobSuite, function, std::string(bbob::function_name(function))};
}

}  // namespace cmatune
