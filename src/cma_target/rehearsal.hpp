#pragma once

#include <cstdint>
#include <memory>

#include "scoring/scorer.hpp"
#include "target/target.hpp"

namespace cmatune {

/// Finds what runs on a problem cost, by making some on a model of it: a copy with fewer instances
/// and runs and, if need be, a smaller budget. A user's objective that is too slow even for that is
/// timed on a few points, and its runs are taken to spend their whole budget.
class CmaRehearsal final : public Rehearsal {
 public:
  CmaRehearsal(const Problem& problem, Stream stream, double seconds, std::int64_t candidates);

  Played play(const Configuration& configuration, int runs) override;

 private:
  /// The CMA-ES's own work, roughly, for a model's size before it has been timed.
  [[nodiscard]] double engine_seconds() const;

  [[nodiscard]] double now() const;

  /// With about so many runs. A function's runs stay together, since mixed lanes cost more.
  [[nodiscard]] Problem model_of(int runs, std::int64_t budget) const;

  void time_objective(double seconds);

  /// False if there is no time for runs on the objective itself.
  bool model_objective(double seconds);

  void run_small_pilot(double evaluations);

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
  std::unique_ptr<CmaScorer> scorer_;
  /// A run of the model that takes this long stands for one that spends the real budget.
  std::int64_t unfinished_from_ = 0;
  std::uint64_t played_ = 0;
  bool waits_ = false;  ///< Whether the objective's time is spent outside this process.
  bool stands_in_ = false;
  double point_seconds_ = 0;
};

}  // namespace cmatune
