#include "study/rehearsal.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>
#include <vector>

#include "base/clock.hpp"
#include "problems/point_evaluator.hpp"
#include "problems/random_point.hpp"
#include "study/pilot.hpp"
#include "study/scoring_worker.hpp"
#include "study/study_worker.hpp"

namespace cmatune {
namespace {

/// Enough to keep the lanes about as full as in a real job.
constexpr int kUsualRuns = 4 * kMostLanes;

long times_blocked() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

}  // namespace

double processor_seconds() { return 1.0 * std::clock() / CLOCKS_PER_SEC; }

double Rehearsal::now() const { return waits_ ? clock_seconds() : processor_seconds(); }

Rehearsal::Rehearsal(const Experiment& experiment, const Problem& problem, double seconds)
    : real_(problem), stream_(Stream(experiment.seed).child("rehearsal")) {
  if (real_.user) time_objective(seconds);
  if (real_.user && !model_objective(experiment, seconds)) stand_in_for_objective();
  if (!real_.user || stands_in_) choose_size(seconds, experiment.evaluations);
  scorer_ = make_scorer(model_);
  if (!stands_in_) shorten_to_what_defaults_need();
}

Rehearsal::Played Rehearsal::play(const Settings& settings, int runs) {
  const int count = std::min(runs, runs_per_candidate(model_));
  const double start = now();
  const RunResults results = scorer_->run(settings, stream_.child(played_++), {0, count});
  const double scored = now();
  Problem unpadded = model_;
  unpadded.runs = (count - 1) / case_count(model_) + 1;
  const Outcome outcome = outcome_of(unpadded, results, true);
  Cost cost{.trace_seconds = (now() - scored) / count,
            .trace_bytes = sizeof(double) + 1.0 * outcome.trace.hitting_times.size() / count};
  double evaluations = 0;
  for (const std::int64_t spent : results.evaluations) {
    evaluations += spent >= unfinished_from_ ? real_.budget : spent;
  }
  const double each = (scored - start) / outcome.evaluations + (stands_in_ ? point_seconds_ : 0);
  cost.seconds = each * evaluations / count;
  // Slow objectives have small budgets, and hit about half of their targets.
  if (stands_in_) cost.trace_bytes += 0.5 * target_count(real_);
  return {outcome.score, cost};
}

double Rehearsal::engine_seconds() const {
  return 50e-9 + 2e-9 * real_.dimension * real_.dimension;
}

Problem Rehearsal::model_of(int runs, std::int64_t budget) const {
  Problem model = real_;
  model.budget = std::min(budget, real_.budget);
  std::vector<int>& instances = model.user ? model.user->instances : model.bbob.instances;
  const int count = static_cast<int>(instances.size());
  const int functions = case_count(real_) / count;
  const int each = functions == 1 ? runs : std::max(runs / functions, runs / 2);
  model.runs = std::min({real_.runs, each, std::max(kMostLanes, each / count)});
  instances.resize(std::min(count, (each - 1) / model.runs + 1));
  return model;
}

void Rehearsal::time_objective(double seconds) {
  const Frame frame(box_of(real_), Precision::box);
  Random random(stream_);
  const double opened = clock_seconds();
  double evaluating = 0;
  {
    PointEvaluator evaluate(real_, 0, active_isa());
    const auto time_points = [&](std::size_t count) {
      std::vector<double> points(count * real_.dimension);
      for (std::size_t i = 0; i < points.size(); i += real_.dimension) {
        draw_point(frame, random, std::span(points).subspan(i, real_.dimension));
      }
      const long blocked = times_blocked();
      const double start = clock_seconds();
      const double processor_start = processor_seconds();
      evaluate(points);
      waits_ = !is_library() || times_blocked() > blocked;
      point_seconds_ = (now() - (waits_ ? start : processor_start)) / count;
      evaluating += clock_seconds() - start;
    };
    // The first includes the start of the command.
    time_points(1);
    evaluating = 0;
    for (std::size_t count = 1; count <= 64 && point_seconds_ * count < (count == 1 ? 10 : seconds);
         count *= 4) {
      time_points(count);
    }
  }
  if (source_kind() == ObjectiveSource::Kind::command) {
    start_seconds_ = std::max(0.0, clock_seconds() - opened - evaluating - point_seconds_);
  }
  pilot_seconds_ = point_seconds_ + engine_seconds();
}

bool Rehearsal::model_objective(const Experiment& experiment, double seconds) {
  const double affordable = seconds / (point_seconds_ + engine_seconds());
  for (const int runs : {kUsualRuns, kMostLanes, 1}) {
    // A command's evaluations may cost more than time, so none is spent on parts of runs.
    const double budget = runs == kMostLanes && is_library()
                              ? std::max(100.0 * real_.dimension, affordable / (8 * runs))
                              : real_.budget;
    Experiment small = experiment;
    small.problems = {{model_of(runs, std::llround(budget))}};
    model_ = small.problems.front().problem;
    const double evaluations = pilot_size(small).evaluations;
    const double for_candidates = 4.0 * runs_per_candidate(model_) * model_.budget;
    const double starts = 2 * case_count(model_) * start_seconds_;
    if (std::max(evaluations, for_candidates) > affordable || starts > 4 * seconds) continue;
    unfinished_from_ = model_.budget;
    if (evaluations > 0) run_small_pilot(small, evaluations);
    return true;
  }
  return false;
}

void Rehearsal::run_small_pilot(Experiment& small, double evaluations) {
  const double start = now();
  Pool pool([&](std::string_view) { return make_study_worker(small); }, 1);
  PilotResults pilot;
  run_pilot(small, pool, {}, pilot);
  const double starts = case_count(model_) * start_seconds_;
  pilot_seconds_ = std::max(point_seconds_, (now() - start - starts) / evaluations);
  apply_pilot(small, pilot.runs);
  model_ = small.problems.front().problem;
  // A longer pilot would set harder targets, unless these are reached long before the end.
  if (model_.budget < real_.budget) unfinished_from_ = model_.budget / 4;
}

void Rehearsal::stand_in_for_objective() {
  stands_in_ = true;
  waits_ = false;
  if (!real_.user) return;
  UserObjective& user = *real_.user;
  user.source = {.kind = ObjectiveSource::Kind::callable,
                 .callable = [](std::span<const double> x, int) {
                   return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
                 }};
  user.maximize = false;
  user.offsets.assign(user.instances.size(), -1e300);
}

void Rehearsal::choose_size(double seconds, std::int64_t candidates) {
  constexpr std::int64_t kBriefBudget = 200;
  const Problem brief = model_of(kMostLanes, kBriefBudget);
  const std::unique_ptr<Scorer> scorer = make_scorer(brief);
  const RunRange runs{0, runs_per_candidate(brief)};
  scorer->run({}, stream_, runs);  // Makes the instances.
  const double start = now();
  scorer->run({}, stream_, runs);
  // The budget with which these runs would take all the time.
  const double affordable = seconds / std::max(now() - start, 1e-6) * brief.budget;
  const double runs_for_all = runs.count * affordable / real_.budget / candidates;
  const int most_runs = std::clamp<double>(runs_for_all, kUsualRuns, 16 * kUsualRuns);
  model_ = affordable > 128 * real_.budget
               ? model_of(most_runs, real_.budget)
               : model_of(kMostLanes, std::max<std::int64_t>(kBriefBudget, affordable / 8));
  unfinished_from_ = model_.budget;
}

void Rehearsal::shorten_to_what_defaults_need() {
  const RunResults results = scorer_->run({}, stream_, {0, runs_per_candidate(model_)});
  const std::int64_t enough = 30 * std::ranges::max(results.evaluations);
  if (enough >= unfinished_from_) return;
  if (!real_.user) model_ = model_of(kUsualRuns, enough);
  unfinished_from_ = model_.budget = enough;
  scorer_ = make_scorer(model_);
  scorer_->run({}, stream_, {0, runs_per_candidate(model_)});
}

ObjectiveSource::Kind Rehearsal::source_kind() const {
  return real_.user ? real_.user->source.kind : ObjectiveSource::Kind::callable;
}

}  // namespace cmatune
