#pragma once

#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "study/records.hpp"
#include "target/pilot_records.hpp"

namespace cmatune {

/// One start of `tune`.
struct Job {
  std::string started;  ///< UTC, in ISO 8601.
  std::string version;
  std::string hosts;             ///< Separated by commas.
  std::string instruction_sets;  ///< Likewise.
  int ranks = 1;
  int threads = 1;  ///< Of rank 0.
  double seconds = 0;
};

/// All that is known of a study without reading its candidates.
struct Overview {
  std::string experiment;  ///< Its text.
  std::string signature;   ///< See study/signature.hpp.
  std::vector<Job> jobs;
  std::vector<Summary> summaries;  ///< In the order of `planned_repetitions`.
  /// In a journal: whether some of the rows counted here are in the results file alone.
  bool continues_file = false;
  PilotResults pilot;
  /// The latest of each problem; see `confirmation_of`.
  std::vector<Confirmation> confirmations;
  int format = kFormatVersion;  ///< As in `Experiment`.
};

void fields(auto& wire, Job& j) {
  wire(j.started, j.version, j.hosts, j.instruction_sets, j.ranks, j.threads, j.seconds);
}
void fields(auto& wire, Overview& o) {
  wire(o.format);
  wire.is_format_1 = o.format == 1;
  wire(o.experiment, o.signature, o.jobs, o.summaries, o.continues_file, o.pilot, o.confirmations);
}

/// The whole generations of a repetition.
struct RepetitionData {
  std::vector<Row> rows;
  /// One per generation, if the tuner is a CMA-ES.
  std::vector<SearchDistribution> distributions;
  Validation validation;  ///< Empty until the repetition is complete.
};

}  // namespace cmatune
