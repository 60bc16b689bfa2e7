#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "cma/region.hpp"
#include "simd/stream.hpp"

namespace cmatune {

/// The stretch of a run from one start or restart to the next.
struct Segment {
  int restarts = 0;
  int lambda = 0;  ///< 0 for a `LocalSearch`.
  double sigma = 0;
  std::int64_t used = 0;  ///< Evaluations that earlier segments spent.
  Stream stream;
  /// The value of the region's start, if the segment begins there and that is finite.
  double start_value = INFINITY;
  /// It ends with the generation in which the run has spent so many evaluations.
  double last_evaluation = INFINITY;
  /// The best value of the earlier segments.
  double to_beat = INFINITY;
  /// If empty, the segment draws its own.
  std::vector<double> mean = {};
  /// Steps s for which Σssᵀ is its first covariance. If empty, σ gives that.
  std::vector<std::vector<double>> steps = {};

  [[nodiscard]] bool is_local() const { return lambda == 0; }
};

/// What a segment leaves to the next.
struct SegmentEnd {
  std::int64_t used = 0;        ///< By the run.
  double last_best = INFINITY;  ///< The best value of the last generation.
  /// These are known only if the settings `learn_from_segments`.
  double best_value = INFINITY;
  std::vector<double> best_point = {};
  /// As in `Segment`, if a search of the other kind could go on from its best point.
  std::vector<std::vector<double>> steps = {};
  /// Whether a local search has found all that there is near its best point.
  bool settled = false;
};

inline bool has_local_search(const Settings& settings) {
  return settings.local_search != LocalSearches::none;
}

inline bool learn_from_segments(const Settings& settings) {
  return has_local_search(settings) || settings.give_up > 0 ||
         settings.restart_mean == Placement::best;
}

/// A change of the best value under `absolute` + `relative`·|value| counts as none.
struct StallTolerance {
  double absolute;
  double relative;

  [[nodiscard]] double at(double value) const { return absolute + relative * std::abs(value); }
};

/// `value_scale` multiplies the setting. Without it, a hundredth of the best value does.
inline StallTolerance stall_tolerance(const Settings& settings, std::optional<double> value_scale) {
  return {settings.stall_tolerance * value_scale.value_or(0),
          value_scale ? 0 : settings.stall_tolerance / 100};
}

/// The population sizes of a run's restarts: IPOP (Auger and Hansen 2005), BIPOP (Hansen 2009) or
/// neither.
class PopulationPlan {
 public:
  explicit PopulationPlan(const Settings& effective) : large_lambda_(*effective.lambda) {}

  /// Sets λ, and for a small restart σ and the limit. The last restart has spent `spent`.
  void grow(const Settings& effective, std::int64_t spent, Segment& next);
  [[nodiscard]] int large_lambda() const { return large_lambda_; }

 private:
  int large_lambda_;
  bool has_grown_ = false;
  bool in_small_regime_ = false;
  /// Evaluations spent by large restarts less those spent by small ones.
  std::int64_t large_lead_ = 0;
  std::int64_t last_large_spent_ = 0;
};

/// The segments of one run. The settings and the region must outlive it.
class RestartPlan {
 public:
  /// A start is evaluated by the first local search or by a segment of its own, of one point and
  /// no spread.
  RestartPlan(const Settings& effective, const Region& region, std::int64_t budget, Stream run);

  [[nodiscard]] const Segment& segment() const { return segment_; }

  /// Goes on to the next segment. False if there is none.
  bool advance(SegmentEnd end);

 private:
  /// What the segments of one kind have done.
  struct Record {
    std::int64_t spent = 0;
    double best_value = INFINITY;
  };

  void record(const SegmentEnd& end);
  bool choose_next(SegmentEnd& end, Segment& next);
  void choose_first_cma(const SegmentEnd& end, Segment& next) const;
  [[nodiscard]] bool prefers_local() const;
  [[nodiscard]] std::vector<double> placed(Placement placement) const;
  [[nodiscard]] double best_value() const { return std::min(local_.best_value, cma_.best_value); }

  const Settings& settings_;
  const Region& region_;
  Segment segment_;
  PopulationPlan populations_;
  /// Of the last CMA-ES that began afresh. Empty before the first.
  std::optional<std::int64_t> last_cma_spent_;
  bool found_nothing_ = false;
  Record local_;
  Record cma_;
  std::vector<double> best_point_;
  double polish_from_ = INFINITY;  ///< The evaluation after which the last local search is due.
  bool best_is_polished_ = false;
};

}  // namespace cmatune
