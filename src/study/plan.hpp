// What an experiment consists of, and the random stream of each part. A stream follows from names
// and numbers alone, so adding to an experiment changes nothing that was in it.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "study/records.hpp"

namespace cmatune {

/// By problem, then tuner, then number; none has started.
std::vector<Summary> planned_repetitions(const Experiment& experiment);

/// Among those.
std::size_t position_of(const Experiment& experiment, const RepetitionId& id);

/// Those of one problem, among all of `planned_repetitions`.
std::span<const Summary> repetitions_of(const Experiment& experiment, int problem,
                                        std::span<const Summary> summaries);

/// Its position in `Experiment::problems`.
std::optional<int> find_problem(const Experiment& experiment, std::string_view name);
/// In quotes, for a message.
std::string problem_names(const Experiment& experiment);
/// The one that --problem names, or else the only one. Throws InputError, which names `file`.
int chosen_problem(const Experiment& experiment, const std::optional<std::string>& name,
                   const std::filesystem::path& file);

/// These throw std::out_of_range if there is none.
int problem_index(const Experiment& experiment, const RepetitionId& id);
const TuningProblem& problem_of(const Experiment& experiment, const RepetitionId& id);

inline Measure measure_of(const Experiment& experiment, const RepetitionId& id) {
  return experiment.target->measure_of(*problem_of(experiment, id).own);
}

TunerSpec tuner_spec(const Experiment& experiment, const RepetitionId& id);

/// The parent of the streams of a phase's candidates.
Stream phase_stream(const Experiment& experiment, const RepetitionId& id, Phase phase);

inline Request request_for(Stream phase, const Candidate& candidate) {
  return {candidate.configuration, phase.child(candidate.stream), candidate.runs};
}

/// The parent of the streams of the pilot's runs on one instance.
inline Stream pilot_stream(const Experiment& experiment, const CaseSet& cases, int case_index) {
  return Stream(experiment.seed)
      .child(cases.name)
      .child("pilot")
      .child(cases.instances[case_index]);
}

}  // namespace cmatune
