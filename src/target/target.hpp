// What is tuned. Tuners, the study, storage and analysis know a target by this file alone.
#pragma once

#include <memory>
#include <span>

#include "parallel/work.hpp"
#include "space/space.hpp"
#include "target/pilot_records.hpp"
#include "target/score.hpp"

namespace cmatune {

/// Makes runs on a set of cases. Used by one thread; keep it, since it holds instances, buffers and
/// processes. A `heartbeat` may throw to abandon the work, and the scorer stays usable.
class Scorer {
 public:
  virtual ~Scorer() = default;

  virtual RunResults run(const Request& request, const Heartbeat& heartbeat) = 0;

  /// Makes sure, with as little work as that takes, that the user's code starts and gives a finite
  /// value on the first case. Throws if not. `stream` is as for `pilot`.
  virtual void try_out(Stream stream, const Heartbeat& heartbeat) = 0;

  /// One of the case's `pilot_steps`, on `stream.child(run)`. The results lack their names.
  virtual PilotResults pilot(int case_index, int run, Stream stream,
                             const Heartbeat& heartbeat) = 0;

  /// The user's code at some points, such as witnesses, given one after another.
  virtual PointValues evaluate(int case_index, std::span<const double> points,
                               const Heartbeat& heartbeat) = 0;

  /// Those of `run` and `pilot` since the last call.
  virtual FailureCount take_failures() = 0;
};

/// Finds what runs cost without making many, for a dry run.
class Rehearsal {
 public:
  /// A rough score, and what one run takes.
  struct Played {
    Score score;
    double seconds = 0;
    double trace_seconds = 0;
    double trace_bytes = 0;
  };

  virtual ~Rehearsal() = default;
  /// Stands in for a candidate with so many runs.
  virtual Played play(const Configuration& configuration, int runs) = 0;

  double pilot_seconds = 0;  ///< Of one evaluation of the pilot.
  double start_seconds = 0;  ///< Of starting and ending a process that is kept for an instance.
};

/// A key of an experiment file whose value has changed. Values too long to tell are left empty.
struct ChangedKey {
  std::string key;
  std::string before = {};
  std::string now = {};
};

/// Cases that configurations are scored on. Run r of a candidate is on case r mod `count`, so any
/// stretch of runs is balanced.
class CaseSet {
 public:
  virtual ~CaseSet() = default;

  std::string name;            ///< Of its problem.
  std::vector<int> instances;  ///< By case.
  int runs = 1;                ///< Per case.
  /// Empty unless its problem, with its held-out cases, spans several. Case c is in dimension c mod
  /// their number, and scores are also kept for each.
  std::vector<int> dimensions;
  std::int64_t most_earned = 1;
  /// Of a target whose runs have hitting times: how many, and the latest.
  int targets = 0;
  std::int64_t budget = 0;
  /// Runs that cost no more together than one of them alone.
  int runs_at_once = 1;
  /// Unless 0, processes are kept for only so many of the cases, so their order matters.
  int kept_processes = 0;
  /// Code that a results file names is run only when the user says so.
  bool runs_users_code = false;
  /// Whether two workers may make the same run at once. Runners name their files after the run.
  bool allows_copies = true;
  int witness_size = 0;  ///< The numbers in a witness's point.
  /// Whether runs cannot be scored until `with_pilot`.
  bool awaits_pilot = false;
  std::string objective_text;  ///< As in "BBOB f20 (Schwefel)".
  std::string size_text;       ///< As in "dimension 2, budget 2000".

  [[nodiscard]] int count() const { return static_cast<int>(instances.size()); }
  [[nodiscard]] int runs_per_candidate() const { return count() * runs; }

  [[nodiscard]] virtual std::unique_ptr<Scorer> make_scorer() const = 0;
  /// It takes about `seconds`, and each of so many candidates a small part of that.
  [[nodiscard]] virtual std::unique_ptr<Rehearsal> rehearse(Stream stream, double seconds,
                                                            std::int64_t candidates) const = 0;

  [[nodiscard]] virtual std::vector<PilotStep> pilot_steps(int case_index) const = 0;
  /// From all the runs that set the scale, by case. Null if they have too few finite values.
  [[nodiscard]] virtual std::shared_ptr<const CaseSet> with_pilot(
      const PilotRunsByCase& runs) const = 0;
  /// The message for a case on which those runs had no finite value.
  [[nodiscard]] virtual std::string no_value_text(int case_index) const = 0;

  /// [case][target] as values of a user's objective, since no file could tell what a pilot chose.
  [[nodiscard]] virtual std::vector<double> target_values() const { return {}; }
  /// A sentence on what may have hidden gains, given these mean scores; mostly empty.
  [[nodiscard]] virtual std::string remark(const Score& /*tuned*/, double /*defaults*/) const {
    return {};
  }
  /// Why results that were made on `stored`, of the same target, may not serve these cases.
  [[nodiscard]] virtual std::optional<ChangedKey> change_since(const CaseSet& stored) const = 0;
};

using SharedCases = std::shared_ptr<const CaseSet>;

struct TuningProblem {
  std::string name;
  SharedCases own;
  SharedCases held_out = {};  ///< Cases that tuning never sees; may be null.

  /// Both, or the one that there is.
  [[nodiscard]] std::vector<SharedCases> case_sets() const {
    return held_out ? std::vector{own, held_out} : std::vector{own};
  }
};

enum class CaseKind { tuning, held_out };

/// What workers score on: each problem's two kinds of cases, at `case_set_index`.
inline std::vector<SharedCases> case_sets_of(std::span<const TuningProblem> problems) {
  std::vector<SharedCases> sets;
  for (const auto& [name, own, held_out] : problems)
    sets.insert(sets.end(), {own, held_out ? held_out : own});
  return sets;
}

inline int case_set_index(int problem, CaseKind kind = CaseKind::tuning) {
  return 2 * problem + (kind == CaseKind::held_out ? 1 : 0);
}

/// What a target and its scores are called.
struct Measure {
  std::string subject;  ///< Completes "Tuning …".
  std::string name;
  std::string key;      ///< The name in files.
  std::string meaning;  ///< A sentence.
  /// Whether each run has a cost in the user's own units, of which its score is a function.
  bool has_costs = false;
};

class Target {
 public:
  virtual ~Target() = default;

  [[nodiscard]] virtual const Schema& schema() const = 0;
  /// In words that are true of every problem of the experiment.
  [[nodiscard]] virtual Measure measure() const = 0;
  /// That of one problem, which says more where the problems differ in it.
  [[nodiscard]] virtual Measure measure_of(const CaseSet& /*cases*/) const { return measure(); }
  /// The configuration as arguments to paste into a shell, if the target is a program.
  [[nodiscard]] virtual std::optional<std::string> switches(
      const Configuration& /*configuration*/) const {
    return {};
  }
  /// Whether it is told the parameter's value at all.
  [[nodiscard]] virtual bool is_given(const Parameter& /*parameter*/,
                                      const Configuration& /*configuration*/) const {
    return true;
  }
  /// What its users would run without tuning, if that is not the default configuration.
  [[nodiscard]] virtual std::optional<Configuration> automatic(const CaseSet& /*cases*/) const {
    return {};
  }
  /// The experiment's space as a tuner gets it for these cases. It has the same axes.
  [[nodiscard]] virtual Space space_for(const Space& space, const CaseSet& /*cases*/) const {
    return space;
  }
  /// Writes what this build computes in a few short runs that are like those on the problems, some
  /// of them the `drawn` ones. It runs no user's code.
  virtual void sign(Encoder& wire, std::span<const TuningProblem> problems, Stream stream,
                    std::span<const Request> drawn) const = 0;
};

/// A target as an experiment file sets it up.
struct TargetSetup {
  std::shared_ptr<const Target> target;
  std::vector<TuningProblem> problems;
  Space space;
  /// Those of [tuning], whose defaults depend on what a run costs.
  std::int64_t evaluations = 3000;
  int validations = 50;
  std::vector<std::string> tuners{"cmawm"};
  /// Whether a run of `Target::automatic` costs far more than one of the space's, where the
  /// objective is not a user's.
  bool automatic_is_dear = false;
};

}  // namespace cmatune
