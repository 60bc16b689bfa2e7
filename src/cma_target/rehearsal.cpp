#include "cma_target/rehearsal.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/clock.hpp"
#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/pilot.hpp"
#include "problems/point_evaluator.hpp"
#include "problems/random_point.hpp"
#include "target/hitting_times.hpp"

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

double CmaRehearsal::now() const { return waits_ ? clock_seconds() : processor_seconds(); }

CmaRehearsal::CmaRehearsal(const Problem& problem, Stream stream, double seconds,
                           std::int64_t candidates)
    : real_(problem), stream_(stream) {
  if (real_.user) time_objective(seconds);
  if (real_.user && !model_objective(seconds)) stand_in_for_objective();
  if (!real_.user || stands_in_) choose_size(seconds, candidates);
  scorer_ = make_scorer(model_);
  if (!stands_in_) shorten_to_what_defaults_need();
}

Rehearsal::Played CmaRehearsal::play(const Configuration& configuration, int runs) {
  const int count = std::min(runs, runs_per_candidate(model_));
  const double start = now();
  const RunResults results =
      scorer_->run(settings_of(configuration), stream_.child(played_++), {0, count});
  const double scored = now();
  Problem unpadded = model_;
  unpadded.runs = (count - 1) / case_count(model_) + 1;
  const CmaCases cases(unpadded);
  const double packed = pack_hitting_times(cases, results.hitting_times).size();
  Played cost{.score = score_of(cases, results),
              .trace_seconds = (now() - scored) / count,
              .trace_bytes = 2 * sizeof(double) + packed / count};
  double evaluations = 0;
  for (const std::int64_t spent : results.evaluations) {
    evaluations += spent >= unfinished_from_ ? real_.budget : spent;
  }
  const double each =
      (scored - start) / std::reduce(results.evaluations.begin(), results.evaluations.end()) +
      (stands_in_ ? point_seconds_ : 0);
  cost.seconds = each * evaluations / count;
  // Slow objectives have small budgets, and hit about half of their targets.
  if (stands_in_) cost.trace_bytes += 0.5 * target_count(real_);
  return cost;
}

double CmaRehearsal::engine_seconds() const {
  return 50e-9 + 2e-9 * real_.dimension * real_.dimension;
}

Problem CmaRehearsal::model_of(int runs, std::int64_t budget) const {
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

void CmaRehearsal::time_objective(double seconds) {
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
    start_seconds = std::max(0.0, clock_seconds() - opened - evaluating - point_seconds_);
  }
  pilot_seconds = point_seconds_ + engine_seconds();
}

bool CmaRehearsal::model_objective(double seconds) {
  const double affordable = seconds / (point_seconds_ + engine_seconds());
  for (const int runs : {kUsualRuns, kMostLanes, 1}) {
    // A command's evaluations may cost more than time, so none is spent on parts of runs.
    const double budget = runs == kMostLanes && is_library()
                              ? std::max(100.0 * real_.dimension, affordable / (8 * runs))
                              : real_.budget;
    model_ = model_of(runs, std::llround(budget));
    double evaluations = 0;
    for (const PilotStep& step : plan_pilot(model_, 0))
      evaluations += step.evaluations * case_count(model_);
    const double for_candidates = 4.0 * runs_per_candidate(model_) * model_.budget;
    const double starts = 2 * case_count(model_) * start_seconds;
    if (std::max(evaluations, for_candidates) > affordable || starts > 4 * seconds) continue;
    unfinished_from_ = model_.budget;
    if (evaluations > 0) run_small_pilot(evaluations);
    return true;
  }
  return false;
}

void CmaRehearsal::run_small_pilot(double evaluations) {
  const double start = now();
  const CmaCases cases(model_);
  std::deque<PilotRun> made;
  PilotRunsByCase runs(cases.count());
  const std::unique_ptr<Scorer> scorer = cases.make_scorer();
  for (int c = 0; c < cases.count(); ++c) {
    for (const PilotStep& step : cases.pilot_steps(c)) {
      runs[c].push_back(
          &made.emplace_back(scorer->pilot(c, step.run, stream_.child(c), [] {}).runs.at(0)));
    }
  }
  const double starts = case_count(model_) * start_seconds;
  pilot_seconds = std::max(point_seconds_, (now() - start - starts) / evaluations);
  const SharedCases piloted = cases.awaits_pilot ? cases.with_pilot(runs) : nullptr;
  if (cases.awaits_pilot && !piloted) throw std::runtime_error(cases.no_value_text(0));
  if (piloted) model_ = cma_problem(*piloted);
  // A longer pilot would set harder targets, unless these are reached long before the end.
  if (model_.budget < real_.budget) unfinished_from_ = model_.budget / 4;
}

void CmaRehearsal::stand_in_for_objective() {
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

void CmaRehearsal::choose_size(double seconds, std::int64_t candidates) {
  constexpr std::int64_t kBriefBudget = 200;
  const Problem brief = model_of(kMostLanes, kBriefBudget);
  const std::unique_ptr<CmaScorer> scorer = make_scorer(brief);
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

void CmaRehearsal::shorten_to_what_defaults_need() {
  const RunResults results = scorer_->run({}, stream_, {0, runs_per_candidate(model_)});
  const std::int64_t enough = 30 * std::ranges::max(results.evaluations);
  if (enough >= unfinished_from_) return;
  if (!real_.user) model_ = model_of(kUsualRuns, enough);
  unfinished_from_ = model_.budget = enough;
  scorer_ = make_scorer(model_);
  scorer_->run({}, stream_, {0, runs_per_candidate(model_)});
}

ObjectiveSource::Kind CmaRehearsal::source_kind() const {
  return real_.user ? real_.user->source.kind : ObjectiveSource::Kind::callable;
}

}  // namespace cmatune
