#pragma once

#include "experiment/experiment.hpp"
#include "study/records.hpp"

namespace cmatune {

/// A repetition's tuner, which is asked for rows and told them.
class Tuning {
 public:
  /// `history` is encoded lists of rows, one after another, each of whole generations.
  Tuning(const Experiment& experiment, const RepetitionId& id, std::string_view history);

  /// The next generation, without scores. Empty once the budget is spent.
  std::vector<Row> ask();
  /// Whole generations.
  void tell(std::span<const Row> rows);

  [[nodiscard]] const Tuner& tuner() const { return *tuner_; }

 private:
  std::unique_ptr<Tuner> tuner_;
  int generation_ = 0;
};

}  // namespace cmatune
