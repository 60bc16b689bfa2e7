#pragma once

#include <cstdint>
#include <memory>

#include "experiment/experiment.hpp"
#include "scoring/auc.hpp"
#include "scoring/scorer.hpp"

namespace cmatune {

/// Unlike the time of day, it does not depend on what else the machine is doing.
double processor_seconds();

/// Finds what runs on a problem cost, by making some on a model of it: a copy with fewer instances
/// and runs and, if need be, a smaller budget. A user's objective that is too slow even for that is
/// timed on a few points, and its runs are taken to spend their whole budget.
class Rehearsal {
 public:
  /// Of one run of the real problem.
  struct Cost {
    double seconds = 0;
    double trace_seconds = 0;
    double trace_bytes = 0;
  };
  struct Played {
    Score score;
    Cost cost;
  };

  /// It takes about `seconds`, and a candidate a small part of that.
  Rehearsal(const Experiment& experiment, const Problem& problem, double seconds);

  /// Makes some of the candidate's `runs`.
  Played play(const Settings& settings, int runs);

  /// Of one evaluation of the pilot, which also runs with given targets, to find witnesses.
  [[nodiscard]] double pilot_seconds() const { return pilot_seconds_; }
  /// Of starting and ending a long-lived command; 0 for any other objective.
  [[nodiscard]] double start_seconds() const { return start_seconds_; }

 private:
  /// The CMA-ES's own work, roughly, for a model's size before it has been timed.
  [[nodiscard]] double engine_seconds() const;

  [[nodiscard]] double now() const;

  /// With about so many runs. A function's runs stay together, since mixed lanes cost more.
  [[nodiscard]] Problem model_of(int runs, std::int64_t budget) const;

  void time_objective(double seconds);

  /// False if there is no time for runs on the objective itself.
  bool model_objective(const Experiment& experiment, double seconds);

  void run_small_pilot(Experiment& small, double evaluations);

  /// Puts a sphere with targets out of reach in its place, to time the CMA-ES alone.
  void stand_in_for_objective();

  void choose_size(double seconds, std::int64_t candidates);

  /// Where the defaults finish early, a run that takes far longer will hardly finish at all, and
  /// its time is better spent on more candidates.
  void shorten_to_what_defaults_need();

  [[nodiscard]] ObjectiveSource::Kind source_kind() const;
  [[nodiscard]] bool is_library() const { return source_kind() == ObjectiveSource::Kind::library; }

  Problem real_;
  Problem model_;
  Stream stream_;
  std::unique_ptr<Scorer> scorer_;
  /// A run of the model that takes this long stands for one that spends the real budget.
  std::int64_t unfinished_from_ = 0;
  std::uint64_t played_ = 0;
  bool waits_ = false;  ///< Whether the objective's time is spent outside this process.
  bool stands_in_ = false;
  double point_seconds_ = 0;
  double pilot_seconds_ = 0;
  double start_seconds_ = 0;
};

}  // namespace cmatune
