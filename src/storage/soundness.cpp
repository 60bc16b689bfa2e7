#include "storage/soundness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "study/plan.hpp"

namespace cmatune {
namespace {

bool is_auc(double value) { return value >= 0 && value <= 1; }
bool is_time(double seconds) { return seconds >= 0 && seconds < 1e15; }

bool is_possible(const std::optional<Comparison>& c) {
  return !c || (is_auc(c->tuned_auc) && is_auc(c->default_auc) && is_auc(std::abs(c->gain)));
}

bool is_possible(const Summary& s, const TuningProblem& entry, std::int64_t evaluations) {
  return s.candidates >= 0 && s.generations >= 0 && s.inner_runs >= s.candidates &&
         s.inner_runs <= evaluations * runs_per_candidate(entry.problem) &&
         (!s.answer || (s.candidates > 0 && is_auc(s.answer->observed_auc))) &&
         s.complete == (s.answer && s.validation) &&
         s.test.has_value() == (s.complete && entry.test) && is_possible(s.validation) &&
         is_possible(s.test) && is_time(s.model_seconds) && is_time(s.scoring_seconds);
}

bool is_possible(const FreshScores& scores, std::size_t compared, std::size_t automatic) {
  const auto holds = [](const std::vector<double>& aucs, std::size_t count) {
    return aucs.size() == count && std::ranges::all_of(aucs, is_auc);
  };
  return holds(scores.tuned, compared) && holds(scores.defaults, compared) &&
         holds(scores.automatic, automatic);
}

bool is_possible(const Confirmation& c, const Experiment& experiment) {
  const std::size_t each = experiment.validations;
  const std::size_t compared = c.own.tuned.empty() ? 0 : each;
  const std::size_t tested = problem_of(experiment, c.winner).test ? 1 : 0;
  return is_possible(c.own, compared, each) &&
         is_possible(c.held_out, tested * compared, tested * each) && is_auc(c.solved);
}

bool is_possible(const PilotRun& run) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (run.budget == 0 || !is_finite(run.best)) return true;
  return is_finite(run.remeasured) && run.noise >= 0 && is_finite(run.noise) &&
         !run.improvements.empty() && std::ranges::all_of(run.improvements, is_finite);
}

bool is_possible(const WitnessRecord& witness, const Experiment& experiment) {
  const std::optional<int> problem = find_problem(experiment, witness.problem);
  return problem && std::ssize(witness.x) == experiment.problems[*problem].problem.dimension;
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
      if (is_possible(summary, experiment.problems[p], experiment.evaluations)) continue;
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

void check_repetition(const RepetitionData& data, const Problem& problem) {
  const auto is_possible_row = [most = runs_per_candidate(problem)](const Row& row) {
    const auto [first, count] = row.candidate.runs;
    return count >= 1 && count <= most && first >= 0 &&
           first <= std::numeric_limits<int>::max() - count && is_auc(row.score.auc);
  };
  if (!std::ranges::all_of(data.rows, is_possible_row) ||
      !std::ranges::all_of(data.validation, is_auc)) {
    throw std::runtime_error("a repetition holds impossible numbers");
  }
}

}  // namespace cmatune
