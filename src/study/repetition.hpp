#pragma once

#include <memory>
#include <vector>

#include "experiment/experiment.hpp"
#include "study/burst.hpp"
#include "study/row_batch.hpp"

namespace cmatune {

/// What the repetitions of a study share.
struct StudyContext {
  const Experiment& experiment;
  Log& log;
  ScoringQueue queue;
  int workers = 1;
  std::int64_t unfinished = 0;  ///< Repetitions.
  std::function<void(int problem)> repetition_ended;
};

/// Takes one repetition through its generations and its validation. It orders work from the queue,
/// and moves on when the last outcome comes back. Resuming is the same: the tuner is asked from the
/// start, and whatever was saved is not ordered again.
///
/// Its turn in the queue rises with the share of its budget that it has spent in this job. So all
/// advance at one pace, however much they order at once, and one that starts late holds none up.
class Repetition {
 public:
  Repetition(StudyContext& context, Summary& summary);

  /// Runs made since its summary last changed.
  [[nodiscard]] std::int64_t recent_runs() const { return recent_runs_; }
  [[nodiscard]] const Summary& summary() const { return summary_; }

 private:
  void skip_saved_generations();
  [[nodiscard]] double share_tuned() const;
  [[nodiscard]] double turn() const { return first_turn_ + share_tuned(); }
  void advance();
  [[nodiscard]] bool suits_burst() const;
  Task burst_task();
  void take_burst(const Burst& burst);
  void ask();
  void begin(Phase phase, const std::vector<Candidate>& candidates);
  void take_scores(std::span<const Row> rows, double seconds);
  void tell();
  void count(std::span<const Row> rows);
  void report(const std::optional<Answer>& answer,
              const std::optional<SearchDistribution>& distribution);
  void finish();

  StudyContext& context_;
  Summary& summary_;
  int problem_;
  bool model_based_;
  double first_turn_;
  Saved saved_;
  std::unique_ptr<Tuner> tuner_;  ///< Null while workers hold it.
  History history_;               ///< Of a model-based tuner.
  bool budget_spent_ = false;

  // What the tuner has been told, which lags behind the summary during a resume.
  std::int64_t candidates_ = 0;
  int generations_ = 0;
  std::int64_t inner_runs_ = 0;
  std::int64_t generation_runs_ = 0;  ///< Of the last generation.

  RowBatch batch_;  ///< The generation, or the validation, that is being scored.
  std::int64_t recent_runs_ = 0;
};

}  // namespace cmatune
