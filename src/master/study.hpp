#pragma once

#include "master/master.hpp"
#include "study/log.hpp"

namespace cmatune {

/// Tunes all repetitions of the log's experiment side by side, and confirms each problem's winner.
class Study {
 public:
  /// Starts its routines on the master.
  Study(Log& log, Master& master);

  [[nodiscard]] const std::vector<Summary>& summaries() const { return summaries_; }
  /// From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  Routine tune(Summary& summary);
  Routine tune_waiting();
  Routine confirm(int problem);

  const Experiment& experiment_;
  Log& log_;
  Master& master_;
  std::vector<Summary> summaries_;
  std::vector<Confirmation> confirmations_;
  std::vector<Summary*> waiting_;         ///< The last starts next.
  std::vector<std::int64_t> unfinished_;  ///< Repetitions, by problem.
  int repetitions_left_ = 0;
  std::int64_t runs_made_ = 0;  ///< That no summary counts yet.
};

}  // namespace cmatune
