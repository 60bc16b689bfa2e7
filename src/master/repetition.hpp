#pragma once

#include "master/master.hpp"
#include "master/row_batch.hpp"
#include "study/tuning.hpp"

namespace cmatune {

/// The master's state of one repetition: its tuner, how far it has come, and what was saved of it.
///
/// Its turn in the queue rises with the share of its budget that it has spent in this job. So all
/// advance at one pace, however much they order at once, and one that starts late holds none up.
class Repetition {
 public:
  Repetition(Summary& summary, Log& log, Master& master);

  [[nodiscard]] bool budget_spent() const { return budget_spent_; }
  [[nodiscard]] Saved& saved() { return saved_; }

  RowBatch ask();
  void tell(const RowBatch& generation);

  /// Whether a worker should take the next generations whole; see worker/delegation.hpp.
  [[nodiscard]] bool suits_delegation(int repetitions_left) const;
  Routine delegate();

  RowBatch validation();
  void finish(const RowBatch& validation);

 private:
  void skip_saved_generations();
  [[nodiscard]] double share_tuned() const;
  [[nodiscard]] RowBatch batch(Slot first) const;
  void count(std::span<const Row> rows);
  void report(const std::optional<Answer>& answer,
              const std::optional<SearchDistribution>& distribution);

  Summary& summary_;
  Log& log_;
  Master& master_;
  const Experiment& experiment_;
  int problem_;
  bool model_based_;
  double first_turn_;
  Saved saved_;
  std::unique_ptr<Tuning> tuning_;  ///< Null while workers hold it.
  Bytes history_;                   ///< Of a model-based tuner, as `Tuning` takes it.
  bool budget_spent_ = false;
  std::vector<Trial> trials_;

  // What the tuner has been told, which lags behind the summary during a resume.
  std::int64_t candidates_ = 0;
  int generations_ = 0;
  std::int64_t inner_runs_ = 0;
  std::int64_t generation_runs_ = 0;  ///< Of the last generation.
};

}  // namespace cmatune
