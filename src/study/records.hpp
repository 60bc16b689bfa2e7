// What a study produces.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/wire.hpp"
#include "tuning/tuner.hpp"

namespace cmatune {

/// One tuning of one problem by one tuner.
struct RepetitionId {
  std::string problem;
  std::string tuner;
  int number = 0;

  auto operator<=>(const RepetitionId&) const = default;
};

enum class Phase : std::uint8_t { tuning, validation };

/// The position of a candidate within its repetition.
struct Slot {
  Phase phase = Phase::tuning;
  std::int64_t index = 0;

  auto operator<=>(const Slot&) const = default;
};

struct Row {
  Candidate candidate;
  int generation = 0;
  Score score;

  bool operator==(const Row&) const = default;
};

/// The single runs of a row.
struct Trace {
  std::vector<double> run_values;
  /// Compressed; see target/hitting_times.hpp.
  Bytes hitting_times;
  std::vector<double> run_costs = {};
  std::vector<double> final_values = {};  ///< As in `RunResults`; format 1 has none.
};

/// What a worker makes of a request.
struct Outcome {
  Score score;
  std::int64_t evaluations = 0;
  Trace trace;  ///< Empty unless asked for.
};

/// The results of some consecutive runs of a candidate that was split.
struct Chunk {
  int first_run = 0;
  RunResults results;
};

/// Tuned against default settings, on runs that tuning never saw.
struct Comparison {
  double tuned = 0;     ///< The median of the validations.
  double defaults = 0;  ///< Likewise.
  double gain = 0;      ///< The difference of their means.
  /// The gain's 95% confidence interval; NaN after a single validation.
  double gain_low = 0;
  double gain_high = 0;
  double solved = 0;      ///< The share of the tuned runs that hit the last target.
  double tuned_cost = 0;  ///< The mean of all runs.
  double default_cost = 0;
};

/// How far a repetition has come, in whole generations.
struct Summary {
  RepetitionId id;
  std::int64_t candidates = 0;
  int generations = 0;
  std::int64_t inner_runs = 0;  ///< Without validation.
  std::optional<Answer> answer;
  bool complete = false;
  std::optional<Comparison> validation;
  std::optional<Comparison> test;  ///< On the problem's held-out cases.
  double model_seconds = 0;        ///< In the tuner's ask and tell.
  double scoring_seconds = 0;      ///< Without validation.
};

/// The part of `FreshScores` that was made in one dimension.
struct FreshDimensionScores {
  int dimension = 0;
  std::vector<double> tuned = {};
  std::vector<double> defaults = {};
  std::vector<double> automatic = {};
};

/// Each contender's mean `Score::ecdf`.
struct FreshEcdfs {
  std::vector<double> tuned = {};
  std::vector<double> defaults = {};
  std::vector<double> automatic = {};
};

/// The scores of three contenders on one kind of cases, each on a stream of its own.
struct FreshScores {
  std::vector<double> tuned;
  std::vector<double> defaults;
  std::vector<double> automatic;  ///< Of `Target::automatic`.
  double solved = 0;              ///< The share of the tuned runs that hit the last target.
  /// Beside each score, if the target `has_costs`.
  std::vector<double> tuned_costs = {};
  std::vector<double> default_costs = {};
  std::vector<FreshDimensionScores> by_dimension = {};  ///< As `CaseSet::dimensions`.
  FreshEcdfs ecdfs = {};
};

/// Scores on runs that tuning never saw.
struct Validation {
  FreshScores own;
  FreshScores held_out;  ///< Empty if the problem has no such cases.
};

/// The winner among a problem's repetitions, on runs that played no part in choosing it. An only
/// repetition's validation is such runs already, so then just `automatic` is filled.
struct Confirmation {
  RepetitionId winner;
  Configuration configuration;
  Validation scores;
};

// Their form on the wire and in the journal.
void fields(auto& wire, Answer& answer) { wire(answer.configuration, answer.observed); }
void fields(auto& wire, RepetitionId& id) { wire(id.problem, id.tuner, id.number); }
void fields(auto& wire, Slot& slot) { wire(slot.phase, slot.index); }
void fields(auto& wire, Row& row) { wire(row.candidate, row.generation, row.score); }
void fields(auto& wire, Trace& trace) {
  wire(trace.run_values, trace.hitting_times);
  since_format_2(wire, trace.run_costs, trace.final_values);
}
void fields(auto& wire, Outcome& out) { wire(out.score, out.evaluations, out.trace); }
void fields(auto& wire, Chunk& chunk) { wire(chunk.first_run, chunk.results); }
void fields(auto& wire, Candidate& candidate) {
  wire(candidate.configuration, candidate.runs, candidate.stream);
}
void fields(auto& wire, SearchDistribution& distribution) {
  wire(distribution.mean, distribution.sigma, distribution.covariance, distribution.scale);
}
void fields(auto& wire, Comparison& c) {
  wire(c.tuned, c.defaults, c.gain, c.gain_low, c.gain_high, c.solved);
  since_format_2(wire, c.tuned_cost, c.default_cost);
}
void fields(auto& wire, FreshDimensionScores& s) {
  wire(s.dimension, s.tuned, s.defaults, s.automatic);
}
void fields(auto& wire, FreshEcdfs& e) { wire(e.tuned, e.defaults, e.automatic); }
void fields(auto& wire, FreshScores& s) {
  wire(s.tuned, s.defaults, s.automatic, s.solved);
  since_format_2(wire, s.tuned_costs, s.default_costs, s.by_dimension, s.ecdfs);
}
void fields(auto& wire, Confirmation& c) {
  wire(c.winner, c.configuration, c.scores.own, c.scores.held_out);
}
void fields(auto& wire, Summary& s) {
  wire(s.id, s.candidates, s.generations, s.inner_runs, s.answer, s.complete, s.validation, s.test,
       s.model_seconds, s.scoring_seconds);
}

}  // namespace cmatune
