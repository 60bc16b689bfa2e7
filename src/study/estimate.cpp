#include "study/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "cma/parameters.hpp"
#include "problems/point_evaluator.hpp"
#include "problems/random_point.hpp"
#include "simd/scalar.hpp"
#include "study/plan.hpp"
#include "study/task_sizer.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

/// Rank 0's time for the messages and the journal, as the scaling benchmark measures it.
constexpr double kDispatchSeconds = 3e-6;
constexpr double kDispatchSecondsPerByte = 2e-9;

struct RunCost {
  double seconds = 0;
  double trace_bytes = 0;
};

/// Per candidate.
struct TunerCost {
  double seconds = 0;
  double bytes = 0;
  double generation_size = 1;
  double runs = 1;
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

/// A user's objective may be too slow for a whole run, and has no targets before its pilot.
RunCost time_objective(const Problem& problem, Stream stream, double seconds) {
  constexpr double kTypicalTraceBytes = 100;
  PointEvaluator evaluate(problem, 0, active_isa());
  const Frame frame(box_of(problem), Precision::box);
  Random random(stream);
  const auto seconds_for = [&](std::size_t count) {
    std::vector<double> points(count * problem.dimension);
    for (std::size_t i = 0; i < points.size(); i += problem.dimension) {
      draw_point(frame, random, std::span(points).subspan(i, problem.dimension));
    }
    const double start = clock_seconds();
    evaluate(points);
    return clock_seconds() - start;
  };
  // The first includes the start of the command.
  double each = seconds_for(1);
  for (std::size_t count = 1; count <= 64 && each * count < (count == 1 ? 10 : seconds);
       count *= 4) {
    each = seconds_for(count) / count;
  }
  return {each * problem.budget, kTypicalTraceBytes};
}

/// Of one run. Runs too slow to wait for are timed on a fraction of their budget.
RunCost time_runs(const Problem& problem, const TunerSpec& spec, double seconds) {
  if (problem.user) return time_objective(problem, spec.stream, seconds);
  struct TooSlow {};
  Problem probe = problem;
  for (;; probe.budget /= 10) {
    ScoringWorker worker({probe});
    const double start = clock_seconds();
    const auto give_up = [&] {
      if (probe.budget >= 100 && clock_seconds() > start + 4 * seconds) throw TooSlow();
    };
    int count = runs_at_once(problem);
    double runs = 0;
    RunCost cost;
    try {
      for (const Candidate& candidate : drawn_candidates(spec, 64)) {
        count = std::min(count, spec.runs_per_candidate);
        const Request request{candidate.settings, spec.stream.child(candidate.stream), {0, count}};
        const Trace trace = worker.score(0, request, true, give_up).trace;
        runs += count;
        cost = {clock_seconds() - start, cost.trace_bytes + trace.hitting_times.size() + 8 * count};
        if (cost.seconds > seconds) break;
        if (cost.seconds / runs * count < seconds / 32) count *= 4;
      }
    } catch (const TooSlow&) {
      if (runs == 0) continue;
    }
    return {cost.seconds / runs * problem.budget / probe.budget, cost.trace_bytes / runs};
  }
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
  const double start = clock_seconds();
  double candidates = 0;
  double generations = 0;
  double runs = 0;
  double bytes = 0;
  while (generations < 20 && clock_seconds() < start + 0.1) {
    const std::vector<Candidate> generation = tuner->ask();
    if (generation.empty()) break;
    bytes += encode(tuner->distribution()).size();
    tell(generation);
    for (const Candidate& candidate : generation) runs += candidate.runs.count;
    candidates += generation.size();
    ++generations;
  }
  const double row_bytes = 6.0 * parameters().size() + 36;
  return {(clock_seconds() - start) / candidates, row_bytes + bytes / candidates,
          candidates / generations, runs / candidates};
}

}  // namespace

Estimate estimate(const Experiment& experiment) {
  constexpr double kRepetitionBytes = 14e3;
  const double seconds_each = std::clamp(5.0 / experiment.problems.size(), 0.02, 0.3);
  const double repetitions = experiment.repetitions;
  RepetitionId id{experiment.problems.front().problem.name};
  std::vector<TunerCost> tuners;
  for (const std::string& tuner : experiment.tuners) {
    tuners.push_back(time_tuner(*find_tuner(tuner), tuner_spec(experiment, id)));
  }

  Estimate total;
  double rank_zero_seconds = 0;
  double longest_chain = 0;
  for (const TuningProblem& entry : experiment.problems) {
    id.problem = entry.problem.name;
    const RunCost run = time_runs(entry.problem, tuner_spec(experiment, id), seconds_each);
    const double runs = 1.0 * experiment.evaluations * runs_per_candidate(entry.problem);
    const double all_runs = runs + validation_runs(entry, experiment.validations);
    const double trace_bytes = experiment.traces == Traces::runs ? runs * run.trace_bytes : 0;
    for (std::size_t i = 0; i < tuners.size(); ++i) {
      const TunerCost& tuner = tuners[i];
      const double candidates = runs / tuner.runs;
      const double model_seconds = candidates * tuner.seconds;
      const double bytes = kRepetitionBytes + candidates * tuner.bytes + trace_bytes;
      total.inner_runs += repetitions * all_runs;
      total.core_seconds += repetitions * (all_runs * run.seconds + model_seconds);
      total.file_bytes += repetitions * bytes;
      rank_zero_seconds +=
          repetitions * (candidates * kDispatchSeconds + bytes * kDispatchSecondsPerByte +
                         (find_tuner(experiment.tuners[i])->model_based ? 0 : model_seconds));
      // However many ranks there are, a generation lasts as long as its smallest piece.
      const double piece =
          std::min(tuner.runs * run.seconds,
                   std::max(TaskSizer::kShortestPiece, runs_at_once(entry.problem) * run.seconds));
      longest_chain =
          std::max(longest_chain, model_seconds + candidates / tuner.generation_size * piece);
    }
  }
  total.useful_ranks =
      std::max(1.0, std::floor(total.core_seconds / std::max(rank_zero_seconds, longest_chain)));
  return total;
}

}  // namespace cmatune
