// What a report shows, reduced from the candidates one repetition at a time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/ablation.hpp"
#include "analysis/ecdf.hpp"
#include "analysis/importance.hpp"
#include "analysis/progress.hpp"

namespace cmatune {

/// Where one repetition looked.
struct Movement {
  const Summary* summary = nullptr;
  std::vector<Occupancy> axes;  ///< Those of `Coordinates`.
  /// Per generation of a CMA-ES: the geometric mean of its standard deviations, as a share of the
  /// range.
  std::vector<double> spread;
};

/// One value per complete repetition or, if `ProblemFindings::single`, that one's validations.
struct TunerScores {
  std::vector<double> tuned;
  std::vector<double> defaults;
};

struct TunerFindings {
  std::string name;
  int position = 0;  ///< Among the experiment's tuners.
  Summaries summaries;
  /// Whether some rows have only a few runs.
  bool races = false;
  /// For each repetition that has started; see analysis/progress.hpp.
  std::vector<std::vector<double>> best_curves;
  std::vector<std::vector<double>> mean_curves;
  TunerScores own;
  TunerScores held_out;
  std::optional<Movement> movement;  ///< Of its best repetition.

  [[nodiscard]] const TunerScores& on(CaseKind kind) const {
    return kind == CaseKind::tuning ? own : held_out;
  }
};

struct ProblemFindings {
  const TuningProblem* entry = nullptr;
  Measure measure;
  std::vector<TunerFindings> tuners;
  bool single = false;            ///< Whether each tuner has one repetition.
  std::int64_t most_runs = 0;     ///< Of any repetition. The curves end there.
  const Summary* best = nullptr;  ///< Null until a generation has ended.
  std::string origin;             ///< Of `best`, as from `origin_text`.
  Evidence evidence;              ///< Of `best`.
  std::optional<Importance> importance;
  std::optional<Ablation> ablation;
  std::optional<EcdfPair> ecdfs;
  bool ecdfs_from_tuning = false;

  /// Whether all its repetitions are.
  [[nodiscard]] bool is_complete() const;
};

/// Above so many, a report is read for its overview, and spends less on each problem.
constexpr std::size_t kManyProblems = 12;

/// Unless asked, a report makes runs only of built-in objectives, for this long in all.
constexpr double kReportCoreSeconds = 30;

std::vector<ProblemFindings> gather_findings(StoredStudy& study, const Selection& selection,
                                             Pool& pool, bool asked_to_run);

}  // namespace cmatune
