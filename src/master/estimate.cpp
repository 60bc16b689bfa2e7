#include "master/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/clock.hpp"
#include "master/task_sizer.hpp"
#include "simd/scalar.hpp"
#include "space/schema.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"
#include "target/hitting_times.hpp"

namespace cmatune {
namespace {

/// Rank 0's time for the messages and the journal, as the scaling benchmark measures it.
constexpr double kDispatchSeconds = 3e-6;
constexpr double kDispatchSecondsPerByte = 2e-9;

/// Making and writing the file, and each repetition's part of it.
constexpr double kFileSeconds = 10e-3;
constexpr double kFileBytes = 20e3;
constexpr double kRepetitionSeconds = 1e-3;
constexpr double kRepetitionBytes = 14e3;
constexpr double kPilotTablesBytes = 25e3;
constexpr double kPilotRunBytes = 250;
constexpr double kWitnessBytes = 50;  ///< Without its point.
constexpr double kValidationBytes = 8;
/// The traces of a candidate with few runs are padded to a full row, and compressed.
constexpr double kPaddingSecondsPerByte = 2e-9;
constexpr double kPackedPadding = 2.5e-3;

/// Per candidate.
struct TunerCost {
  double seconds = 0;
  double bytes = 0;
  double generation_size = 1;
};

std::vector<Candidate> drawn_candidates(TunerSpec spec, std::int64_t count) {
  spec.evaluations = count;
  const std::unique_ptr<Tuner> tuner = find_tuner("random")->make(spec);
  std::vector<Candidate> drawn;
  for (auto generation = tuner->ask(); !generation.empty(); generation = tuner->ask()) {
    tuner->tell(generation, std::vector<Score>(generation.size()));
    drawn.insert(drawn.end(), generation.begin(), generation.end());
  }
  return drawn;
}

TunerCost time_tuner(const TunerKind& kind, const TunerSpec& spec) {
  const std::unique_ptr<Tuner> tuner = kind.make(spec);
  Random random(spec.stream);
  const auto tell = [&](std::span<const Candidate> generation) {
    std::vector<Score> scores(generation.size());
    for (Score& score : scores) score = {random.uniform(), 0.01};
    tuner->tell(generation, scores);
  };
  if (kind.model_based && spec.evaluations > 1) {
    // A model's cost grows with its data, so it is timed half-way.
    tell(drawn_candidates(spec, std::min<std::int64_t>(spec.evaluations / 2, 10'000)));
  }
  const double start = processor_seconds();
  double candidates = 0;
  double generations = 0;
  double bytes = 0;
  while (generations < 20 && processor_seconds() < start + 0.1) {
    const std::vector<Candidate> generation = tuner->ask();
    if (generation.empty()) break;
    bytes += encode(tuner->distribution()).size();
    tell(generation);
    candidates += generation.size();
    ++generations;
  }
  const double row_bytes = 6.0 * spec.space.entries.size() + 36;
  return {(processor_seconds() - start) / candidates, row_bytes + bytes / candidates,
          candidates / generations};
}

/// Sums over runs.
struct Work {
  double runs = 0;
  double seconds = 0;
  double trace_bytes = 0;
};

struct RehearsedTuning {
  Work work;
  double candidates = 0;
  Configuration answer;
};

/// Settings get quicker as a tuner learns, so it is run for as long as there is time, on a few runs
/// per candidate. The candidates that are left are taken to be like the latest.
RehearsedTuning rehearse_tuning(const TunerKind& kind, const TunerSpec& spec, Rehearsal& rehearsal,
                                bool with_traces, double seconds) {
  constexpr std::size_t kMostCandidates = 20'000;
  const std::unique_ptr<Tuner> tuner = kind.make(spec);
  std::vector<Work> sums{{}};
  const double start = clock_seconds();
  const auto may_go_on = [&] {
    return sums.size() == 1 || (sums.size() < kMostCandidates && clock_seconds() < start + seconds);
  };
  while (may_go_on()) {
    const std::vector<Candidate> generation = tuner->ask();
    std::vector<Score> scores;
    while (scores.size() < generation.size() && may_go_on()) {
      const Candidate& candidate = generation[scores.size()];
      const Rehearsal::Played cost = rehearsal.play(candidate.configuration, candidate.runs.count);
      const double runs = candidate.runs.count;
      const double traced = with_traces ? runs : 0;
      const Work sum = sums.back();
      sums.push_back({sum.runs + runs,
                      sum.seconds + runs * cost.seconds + traced * cost.trace_seconds,
                      sum.trace_bytes + traced * cost.trace_bytes});
      scores.push_back(cost.score);
    }
    if (generation.empty() || scores.size() < generation.size()) break;
    tuner->tell(generation, scores);
  }
  const Work& all = sums.back();
  // A few candidates show no trend, and vary too much to do without half of them.
  const std::size_t first = sums.size() < 64 ? 0 : sums.size() / 2;
  const Work& early = sums[first];
  const double rehearsed = sums.size() - 1;
  const double runs = 1.0 * spec.evaluations * spec.runs_per_candidate;
  const double left = (runs - all.runs) / (all.runs - early.runs);
  return {{runs, all.seconds + left * (all.seconds - early.seconds),
           all.trace_bytes + left * (all.trace_bytes - early.trace_bytes)},
          rehearsed + left * (rehearsed - first),
          tuner->answer().value_or(Answer{}).configuration};
}

/// Each contender is played once on each kind of cases.
double seconds_of(std::span<const Trial> trials, Rehearsal& own, Rehearsal& held_out) {
  std::map<std::pair<Contender, CaseKind>, double> run_seconds;
  double seconds = 0;
  for (const auto& [contender, kind, candidate] : trials) {
    const auto [known, is_new] = run_seconds.try_emplace({contender, kind});
    Rehearsal& rehearsal = kind == CaseKind::tuning ? own : held_out;
    if (is_new)
      known->second = rehearsal.play(candidate.configuration, candidate.runs.count).seconds;
    seconds += candidate.runs.count * known->second;
  }
  return seconds;
}

struct Totals {
  Estimate whole{.core_seconds = kFileSeconds, .file_bytes = kFileBytes};
  double rank_zero_seconds = 0;
  double longest_chain = 0;
};

void add_pilot(const CaseSet& cases, const Rehearsal& rehearsal, Totals& total) {
  for (int c = 0; c < cases.count() && cases.runs_users_code; ++c) {
    total.whole.file_bytes += cases.targets * sizeof(double);
    for (const PilotStep& step : cases.pilot_steps(c)) {
      total.whole.core_seconds += step.evaluations * rehearsal.pilot_seconds;
      total.longest_chain =
          std::max(total.longest_chain, step.evaluations * rehearsal.pilot_seconds);
      total.whole.file_bytes +=
          kPilotRunBytes + step.witnesses * (kWitnessBytes + cases.witness_size * sizeof(double));
    }
  }
}

void add_problem(const Experiment& experiment, const TuningProblem& entry,
                 std::span<const TunerCost> tuners, double seconds, Totals& total) {
  const CaseSet& cases = *entry.own;
  const Stream stream = Stream(experiment.seed).child("rehearsal");
  const std::unique_ptr<Rehearsal> rehearsal =
      cases.rehearse(stream, seconds, experiment.evaluations);
  const std::unique_ptr<Rehearsal> other_functions =
      entry.held_out && !cases.runs_users_code
          ? entry.held_out->rehearse(stream, seconds, experiment.evaluations)
          : nullptr;
  if (cases.runs_users_code) total.whole.file_bytes += kPilotTablesBytes;
  for (const SharedCases& one : entry.case_sets()) add_pilot(*one, *rehearsal, total);
  const std::vector<Trial> trials = validation_trials(experiment, entry, {});

  const double repetitions = experiment.repetitions;
  const bool with_traces = experiment.traces == Traces::runs;
  // The winner is confirmed once, whichever tuner it comes from.
  const double checking_runs =
      runs_of(trials) +
      1.0 * runs_of(confirmation_trials(experiment, entry, {})) / repetitions / tuners.size();
  double generations = 0;
  for (std::size_t i = 0; i < tuners.size(); ++i) {
    const TunerKind& kind = *find_tuner(experiment.tuners[i]);
    const TunerCost& tuner = tuners[i];
    const auto [work, candidates, answer] =
        rehearse_tuning(kind, tuner_spec(experiment, {entry.name, experiment.tuners[i]}),
                        *rehearsal, with_traces, seconds);
    const double padding = with_traces ? (candidates * cases.runs_per_candidate() - work.runs) *
                                             (cases.targets * hitting_time_width(cases) + 8)
                                       : 0;
    const double bytes = kRepetitionBytes + trials.size() * kValidationBytes +
                         candidates * tuner.bytes + work.trace_bytes + padding * kPackedPadding;
    const double model_seconds = candidates * tuner.seconds;
    const double dispatch_seconds =
        kRepetitionSeconds + candidates * kDispatchSeconds + bytes * kDispatchSecondsPerByte;
    Rehearsal& held_out = other_functions ? *other_functions : *rehearsal;
    const double checking_seconds =
        seconds_of(validation_trials(experiment, entry, answer), *rehearsal, held_out) +
        seconds_of(confirmation_trials(experiment, entry, answer), *rehearsal, held_out) /
            repetitions / tuners.size();
    total.whole.inner_runs += repetitions * (work.runs + checking_runs);
    total.whole.core_seconds += repetitions * (work.seconds + checking_seconds + model_seconds +
                                               dispatch_seconds + padding * kPaddingSecondsPerByte);
    total.whole.file_bytes += repetitions * bytes;
    total.rank_zero_seconds +=
        repetitions * (dispatch_seconds + (kind.model_based ? 0 : model_seconds));
    // However many ranks there are, a generation lasts as long as its smallest chunk.
    const double run_seconds = work.seconds / work.runs;
    const double chunk =
        std::min(work.seconds / candidates,
                 std::max(TaskSizer::kShortestChunk, cases.runs_at_once * run_seconds));
    const double chain = candidates / tuner.generation_size;
    total.longest_chain = std::max(total.longest_chain, model_seconds + chain * chunk);
    generations += repetitions * (chain + 2);
  }
  const double restarts = cases.kept_processes > 0 ? cases.count() - cases.kept_processes : 0;
  total.whole.core_seconds +=
      rehearsal->start_seconds * (2 * cases.count() + generations * restarts);
}

}  // namespace

Estimate estimate(const Experiment& experiment) {
  const double rehearsals = 1.0 * experiment.problems.size() * experiment.tuners.size();
  const double seconds_each = std::clamp(10 / rehearsals, 0.005, 2.0);
  const RepetitionId first{experiment.problems.front().name};
  std::vector<TunerCost> tuners;
  tuners.reserve(experiment.tuners.size());
  Totals total;
  for (const std::string& tuner : experiment.tuners) {
    tuners.push_back(time_tuner(*find_tuner(tuner), tuner_spec(experiment, first)));
  }
  for (const TuningProblem& entry : experiment.problems) {
    add_problem(experiment, entry, tuners, seconds_each, total);
  }
  total.whole.useful_ranks =
      std::max(1.0, std::floor(total.whole.core_seconds /
                               std::max(total.rank_zero_seconds, total.longest_chain)));
  return total.whole;
}

}  // namespace cmatune
