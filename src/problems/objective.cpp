#include "problems/objective.hpp"

#include "problems/bbob/lane_objective.hpp"
#include "problems/user/lane_adapter.hpp"

namespace cmatune {

bool swaps_processes(const Problem& problem) {
  return problem.user && problem.user->source.kind == ObjectiveSource::Kind::command &&
         case_count(problem) > kMostProcesses;
}

std::unique_ptr<Objective> make_objective(const Problem& problem, Isa isa) {
  if (problem.user) return make_user_objective(*problem.user, lane_count(isa));
  return CMATUNE_WIDE(isa, make_bbob_objective)(problem.bbob, problem.dimension);
}

}  // namespace cmatune
