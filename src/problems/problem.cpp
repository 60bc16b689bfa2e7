#include "problems/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "cma/auto_settings.hpp"
#include "problems/bbob/instance.hpp"
#include "problems/bbob/suite.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

/// The finest difference of values that the targets tell apart stands for BBOB's precision.
std::optional<double> scale_of(const std::vector<double>& targets) {
  if (targets.size() < 2) return {};
  const double step = targets[targets.size() - 2] - targets.back();
  return std::min(step / (kBbobPrecision * (scalar::pow(10, 0.2) - 1)),
                  std::numeric_limits<double>::max());
}

}  // namespace

std::vector<double> default_targets() {
  constexpr double kDecades[] = {1e8,  1e7,  1e6,  1e5,  1e4,  1e3,  1e2,  1e1, 1,
                                 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
  constexpr int kPerDecade = 5;
  std::vector<double> targets;
  for (const double decade : kDecades) {
    for (int above = targets.empty() ? 0 : kPerDecade - 1; above >= 0; --above) {
      targets.push_back(decade * scalar::pow(10, static_cast<double>(above) / kPerDecade));
    }
  }
  return targets;
}

int case_count(const Problem& problem) {
  return static_cast<int>(problem.user
                              ? problem.user->instances.size()
                              : problem.bbob.functions.size() * problem.bbob.instances.size());
}

int target_count(const Problem& problem) { return static_cast<int>(problem.targets.size()); }

int instance_of(const Problem& problem, int case_index) {
  return problem.user ? problem.user->instances[case_index]
                      : bbob::case_of(problem.bbob, case_index).instance;
}

bool has_goals(const Problem& problem) {
  return !problem.user || !problem.user->needs_pilot() || !problem.user->piloted.empty();
}

Goal goal_of(const Problem& problem, int case_index) {
  if (!problem.user) {
    return {bbob::optimal_value(bbob::case_of(problem.bbob, case_index)), problem.targets, 1};
  }
  const UserObjective& user = *problem.user;
  if (!user.needs_pilot())
    return {user.offsets[case_index], problem.targets, scale_of(problem.targets)};
  if (user.piloted.empty()) throw std::logic_error("the pilot has not set the targets yet");
  const PilotTargets& piloted = user.piloted[case_index];
  return {piloted.best, piloted.gaps, piloted.value_scale};
}

Box box_of(const Problem& problem) {
  if (problem.user) return problem.user->box;
  return {std::vector(problem.dimension, Variable::real(-kBound, kBound))};
}

Settings auto_settings(const Problem& problem) {
  return auto_settings(box_of(problem), problem.budget, problem.batch);
}

MinimizerSpec minimizer_spec(const Problem& problem, int case_index, const Settings& settings,
                             Stream stream) {
  return {
      .box = box_of(problem),
      .settings = settings,
      .stream = stream,
      .budget = problem.budget,
      .value_scale = has_goals(problem) ? goal_of(problem, case_index).value_scale : std::nullopt};
}

}  // namespace cmatune
