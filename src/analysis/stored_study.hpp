#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/results.hpp"
#include "study/confirmation.hpp"
#include "study/verdict.hpp"

namespace cmatune {

/// Some repetitions of a study. What is left empty matches all.
struct Selection {
  std::optional<std::string> problem;
  std::optional<std::string> tuner;
  std::optional<int> repetition;
};

using Summaries = std::vector<const Summary*>;

/// The selected repetitions of one problem, by tuner and then by number.
struct ProblemSelection {
  const TuningProblem* entry = nullptr;
  Summaries summaries;
};

/// Results to analyse, and the choice of repetitions among them.
class StoredStudy {
 public:
  /// Relative paths of users' objectives start at `objective_folder`, or else beside the file.
  /// With `same_objective` they are not checked.
  explicit StoredStudy(std::filesystem::path path,
                       const std::optional<std::filesystem::path>& objective_folder = {},
                       bool same_objective = false);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] const Experiment& experiment() const { return results_.experiment(); }

  /// Throws InputError, with what the file holds, if a name or a number is not in it.
  [[nodiscard]] std::vector<ProblemSelection> select(const Selection& selection) const;

  /// The best of the selected repetitions, which has an answer. Throws InputError if there is none
  /// yet, or if the file has several problems and none is selected.
  [[nodiscard]] const Summary& tuned_repetition(const Selection& selection) const;

  /// `summary` is one of this study's.
  RepetitionData read(const Summary& summary) { return results_.read(summary); }

  /// Of the best of these repetitions of one problem, which has an answer.
  Evidence evidence(const Summaries& summaries);

  /// Call this before a problem's objective is run. Throws InputError if it has been edited.
  void check_objective(int problem) const;

  /// The stored hitting times of some rows, given in rising order: [row][run][target]. Empty if the
  /// experiment keeps no traces.
  std::vector<std::vector<std::uint32_t>> hitting_times(const Summary& summary,
                                                        std::span<const std::int64_t> rows);

 private:
  std::filesystem::path path_;
  Results results_;
  mutable std::vector<bool> checked_;  ///< By problem.
};

/// The one that `show` and `minimize` would choose among these. Null if none has an answer yet.
const Summary* best_of(const Summaries& summaries);

/// As in "cmawm, repetition 3".
std::string origin_text(const Experiment& experiment, const Summary& summary);

}  // namespace cmatune
