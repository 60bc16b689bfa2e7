#include "storage/soundness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

bool is_share(double value) { return value >= 0 && value <= 1; }
bool is_time(double seconds) { return seconds >= 0 && seconds < 1e15; }

bool is_possible(const std::optional<Comparison>& c) {
  return !c || (is_share(c->tuned) && is_share(c->defaults) && is_share(std::abs(c->gain)));
}

bool is_possible(const Summary& s, const TuningProblem& entry, const Experiment& experiment) {
  return s.candidates >= 0 && s.generations >= 0 && s.inner_runs >= s.candidates &&
         s.inner_runs <= experiment.evaluations * entry.own->runs_per_candidate() &&
         (!s.answer || (s.candidates > 0 && is_share(s.answer->observed) &&
                        experiment.target->schema().allows(s.answer->configuration))) &&
         s.complete == (s.answer && s.validation) &&
         s.test.has_value() == (s.complete && entry.held_out) && is_possible(s.validation) &&
         is_possible(s.test) && is_time(s.model_seconds) && is_time(s.scoring_seconds);
}

/// Whether it holds a score for each of those trials, and no other.
bool is_possible(const Validation& validation, std::span<const Trial> trials) {
  for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
    const FreshScores& scores = kind == CaseKind::tuning ? validation.own : validation.held_out;
    for (const Contender contender : kContenders) {
      const auto count = std::ranges::count_if(
          trials, [&](const Trial& one) { return one.contender == contender && one.kind == kind; });
      const auto is_whole = [&](const auto& part) {
        const std::vector<double>& values = scores_of(part, contender);
        return std::ssize(values) == count && std::ranges::all_of(values, is_share);
      };
      if (!is_whole(scores) || !std::ranges::all_of(scores.by_dimension, is_whole)) return false;
      if (!std::ranges::all_of(scores_of(scores.ecdfs, contender), is_share)) return false;
    }
  }
  return is_share(validation.own.solved);
}

bool is_possible(const Confirmation& c, const Experiment& experiment) {
  std::vector<Trial> trials = confirmation_trials(experiment, problem_of(experiment, c.winner), {});
  // An extension may have made a contest of it since.
  if (c.scores.own.tuned.empty()) {
    std::erase_if(trials, [](const Trial& one) { return one.contender != Contender::automatic; });
  }
  return is_possible(c.scores, trials);
}

bool is_possible(const PilotRun& run) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (run.budget == 0 || !is_finite(run.best)) return true;
  return is_finite(run.remeasured) && run.noise >= 0 && is_finite(run.noise) &&
         !run.improvements.empty() && std::ranges::all_of(run.improvements, is_finite);
}

bool is_possible(const WitnessRecord& witness, const Experiment& experiment) {
  const std::optional<int> problem = find_problem(experiment, witness.problem);
  return problem && std::ssize(witness.x) == experiment.problems[*problem].own->witness_size;
}

}  // namespace

void check_format(int version) {
  if (version >= 1 && version <= kFormatVersion) return;
  throw std::runtime_error(fmt::format(
      "its format_version is {}; this version of cmatune reads 1 to {}", version, kFormatVersion));
}

void check_overview(const Overview& overview, const Experiment& experiment) {
  if (!std::ranges::equal(overview.summaries, planned_repetitions(experiment), {}, &Summary::id,
                          &Summary::id)) {
    throw std::runtime_error("its summary does not match its experiment");
  }
  for (int p = 0; p < std::ssize(experiment.problems); ++p) {
    for (const Summary& summary : repetitions_of(experiment, p, overview.summaries)) {
      if (is_possible(summary, experiment.problems[p], experiment)) continue;
      throw std::runtime_error("its summary holds impossible numbers");
    }
  }
  const auto is_sound_run = [](const PilotRun& run) { return is_possible(run); };
  const auto is_sound_witness = [&](const WitnessRecord& one) {
    return is_possible(one, experiment);
  };
  if (!std::ranges::all_of(overview.pilot.runs, is_sound_run) ||
      !std::ranges::all_of(overview.pilot.witnesses, is_sound_witness)) {
    throw std::runtime_error("its pilot or its witnesses hold impossible numbers");
  }
  for (const Confirmation& confirmation : overview.confirmations) {
    if (is_possible(confirmation, experiment)) continue;
    throw std::runtime_error("its confirmation holds impossible numbers");
  }
}

void check_repetition(const RepetitionData& data, const Experiment& experiment,
                      const RepetitionId& id) {
  const TuningProblem& problem = problem_of(experiment, id);
  const auto is_possible_row = [&, most = problem.own->runs_per_candidate()](const Row& row) {
    const auto [first, count] = row.candidate.runs;
    return count >= 1 && count <= most && first >= 0 &&
           first <= std::numeric_limits<int>::max() - count && is_share(row.score.value) &&
           experiment.target->schema().allows(row.candidate.configuration);
  };
  if (!std::ranges::all_of(data.rows, is_possible_row) ||
      (!data.validation.own.tuned.empty() &&
       !is_possible(data.validation, validation_trials(experiment, problem, {})))) {
    throw std::runtime_error("a repetition holds impossible numbers");
  }
}

}  // namespace cmatune
