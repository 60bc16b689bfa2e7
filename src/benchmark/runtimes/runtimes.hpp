// The runs that a summary or a report compares: a benchmark's, those of other optimisers' logs, and
// COCO's reference.
#pragma once

#include <memory>
#include <optional>

#include "benchmark/job/benchmark.hpp"
#include "logs/optimiser_log.hpp"

namespace cmatune {

struct ObservedRun {
  int instance = 0;
  std::int64_t evaluations = 0;
  double final_error = 0;  ///< In the terms of the targets.
  /// Strictly falling. A pilot chooses them for each instance.
  std::shared_ptr<const std::vector<double>> targets;
  /// Of the targets that it hit, which are the first ones.
  std::vector<std::int64_t> hitting_times;

  [[nodiscard]] bool hit(int target) const { return target < std::ssize(hitting_times); }
};

using ObservedRuns = std::vector<ObservedRun>;

struct FunctionRuns {
  FunctionName function;
  /// By optimiser. Those of the benchmark have all their runs; a log may have none.
  std::vector<ObservedRuns> runs;
};

/// One problem's own or held-out cases, in one dimension.
struct Section {
  std::string problem;
  bool held_out = false;
  std::string objective;  ///< As in "BBOB f1-24".
  int dimension = 0;
  std::int64_t budget = 0;
  int instances = 0;
  int runs_per_instance = 0;
  /// Those from `first_target` on count: for BBOB with the usual targets, COCO's 51.
  int first_target = 0;
  int target_count = 0;
  /// What to call each target, or nothing if they differ between instances.
  std::vector<double> target_values;
  /// Those on which all settings have made all their runs, out of so many.
  std::vector<FunctionRuns> functions;
  int planned_functions = 0;
  /// By settings: where the benchmark has them.
  std::vector<std::size_t> entries;

  [[nodiscard]] int counted_targets() const { return target_count - first_target; }
  [[nodiscard]] std::string title() const { return problem + (held_out ? ", held out" : ""); }
};

struct Optimiser {
  enum class Origin { benchmark, log, reference };

  std::string name;
  Origin origin = Origin::benchmark;
};

struct Runtimes {
  std::vector<Optimiser> optimisers;
  std::vector<Section> sections;
};

/// Of one problem, or of all. Throws InputError if there is none of that name.
Runtimes runtimes_of(const Benchmark& benchmark, const std::optional<std::string>& problem = {});

/// Adds its runs on the functions and dimensions that both have. Tells on how many that is; if
/// none, it is not added.
int add_log(Runtimes& runtimes, const OptimiserLog& log,
            Optimiser::Origin origin = Optimiser::Origin::log);

/// Its value at each hitting time is the last target that it hit then, so it is exact at the
/// targets and an upper bound between them. The final value is the true one.
LoggedRun logged(const ObservedRun& run);

/// Some of a section's functions, whose runs are pooled.
struct FunctionGroup {
  std::string name;
  std::vector<const FunctionRuns*> functions;

  /// Pooled figures of optimisers compare only if each has runs on all functions.
  [[nodiscard]] bool is_covered_by(std::size_t optimiser) const;
};

FunctionGroup all_functions(const Section& section);
/// Those of BBOB's five groups that the section has functions of, if they are several.
std::vector<FunctionGroup> bbob_groups(const Section& section);

}  // namespace cmatune
