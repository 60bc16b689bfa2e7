#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cma/minimizer.hpp"
#include "problems/measure.hpp"
#include "problems/user/user_objective.hpp"

namespace cmatune {

/// Every listed instance of every listed function.
struct BbobSet {
  std::vector<int> functions;  ///< 1 to 24, or else `bbob::kMixture` alone.
  std::vector<int> instances{1, 2, 3, 4};
  bool moved = false;  ///< Whether the optima lie anywhere in the box.

  bool operator==(const BbobSet&) const = default;
};

/// BBOB's last target, for which the stall tolerance is stated.
constexpr double kBbobPrecision = 1e-8;

/// 1e8 down to 1e-8, five per decade.
std::vector<double> default_targets();

/// What settings are scored on. It consists of cases, each one instance of one function; run r of
/// a candidate is on case r mod `case_count`, so any stretch of runs is balanced.
struct Problem {
  std::string name;
  int dimension = 0;
  std::int64_t budget = 0;  ///< Evaluations per run.
  int runs = 25;            ///< Per case.
  BbobSet bbob;             ///< Without functions if the objective is a user's.
  std::vector<double> targets = default_targets();  ///< Strictly falling.
  std::optional<UserObjective> user;
  MeasureKind measure = MeasureKind::auc;
  int batch = 1;  ///< Points that can be evaluated at once.

  bool operator==(const Problem&) const = default;
};

int case_count(const Problem& problem);
int target_count(const Problem& problem);
int instance_of(const Problem& problem, int case_index);
inline int runs_per_candidate(const Problem& problem) { return case_count(problem) * problem.runs; }

/// What a run on one case aims at: it hits a target when value − offset ≤ target.
struct Goal {
  double offset = 0;
  std::vector<double> targets;
  /// As in `SearchSpec`; 1 for BBOB.
  std::optional<double> value_scale;
};

/// False until a pilot has found the targets that a user did not give.
bool has_goals(const Problem& problem);
Goal goal_of(const Problem& problem, int case_index);

/// As `UserObjective::sign`; 1 for BBOB.
inline double sign_of(const Problem& problem) { return problem.user ? problem.user->sign() : 1; }

Box box_of(const Problem& problem);

/// The settings called `auto`.
Settings auto_settings(const Problem& problem);

/// A single run, the same as one of the scorer's on that stream.
MinimizerSpec minimizer_spec(const Problem& problem, int case_index, const Settings& settings,
                             Stream stream);

}  // namespace cmatune
