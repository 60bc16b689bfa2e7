// Keeps the lanes of the CMA-ES filled with the segments of a candidate's runs.
#include "scoring/scorer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "cma/kernel/cma.hpp"
#include "cma/parameters.hpp"
#include "problems/objective.hpp"
#include "scoring/kernel/hits.hpp"
#include "scoring/kernel/local_lanes.hpp"
#include "scoring/kernel/tracing.hpp"
#include "scoring/run_queue.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

namespace {

template <class Dim>
class LaneScorer final : public CmaScorer {
 public:
  LaneScorer(const Problem& problem, Isa isa)
      : problem_(problem),
        targets_(target_count(problem)),
        objective_(make_objective(problem, isa)),
        box_(box_of(problem)),
        hits_(targets_),
        cma_(Dim{problem.dimension}) {}

  RunResults run(const Settings& settings, Stream stream, RunRange runs,
                 const std::function<void()>& heartbeat) override {
    return run_all(settings, stream, runs, heartbeat, nullptr);
  }

  RunTrace replay(const Settings& settings, Stream stream, int run) override {
    RunTrace trace;
    trace.results = run_all(settings, stream, {run, 1}, {}, &trace);
    return trace;
  }

  FailureCount take_failures() override { return std::exchange(failures_, {}); }

 private:
  static constexpr int kRowsPerHeartbeat = 4096 / kLanes;

  struct Run {
    RestartPlan plan;
    int case_index;
    const Goal* goal;
    int reached = 0;
    double best = kInfinity;
  };

  RunResults run_all(const Settings& settings, Stream stream, RunRange range,
                     const std::function<void()>& heartbeat, RunTrace* trace) {
    prepare(settings, stream, range);
    int rows_since_heartbeat = 0;
    for (refill(); any(busy_);) {
      // Local searches cost little, so the CMA-ES waits for them and never runs with their lanes
      // idle.
      rows_since_heartbeat +=
          any(local_) ? step_local_searches(heartbeat, trace) : step_cma(heartbeat, trace);
      if (rows_since_heartbeat >= kRowsPerHeartbeat && heartbeat) {
        rows_since_heartbeat = 0;
        heartbeat();
      }
    }
    return std::move(results_);
  }

  /// One generation. Tells how many rows it has evaluated.
  HWY_INLINE int step_cma(const std::function<void()>& heartbeat, RunTrace* trace) {
    cma_.sample();
    do {
      evaluate(cma_.pending(), heartbeat);
    } while (cma_.take_values());
    if (trace != nullptr) {
      trace_generation(cma_, frame_, 0, runs_[0].plan.segment(), runs_[0].goal->offset,
                       runs_[0].goal->targets[targets_ - 1], *trace);
    }
    const Mask solved = hits_.record(cma_.evaluated(), cma_.used());
    const Endings endings = cma_.adapt();
    const Mask over = solved | (cma_.used() >= static_cast<double>(problem_.budget));
    const Mask ended = busy_ & (over | endings.broken | endings.converged);
    if (any(ended) || (!all(busy_) && !queue_.empty())) {
      for_each_lane(ended, [&](int lane) { retire(lane, cma_.end(lane)); });
      refill();
    }
    return cma_.evaluated().rows;
  }

  HWY_NOINLINE int step_local_searches(const std::function<void()>& heartbeat, RunTrace* trace) {
    Population& asked = local_searches_.ask(local_);
    const Pending pending{asked.x.data(), asked.values.data(), asked.rows, asked.count};
    evaluate(pending, heartbeat);
    pending.mark_invalid();
    if (trace != nullptr) {
      trace_points(asked, local_searches_.used(), frame_, 0, runs_[0].goal->offset,
                   runs_[0].goal->targets[targets_ - 1], *trace);
    }
    const Mask solved = hits_.record(asked, local_searches_.used());
    const Mask ended = local_ & (solved | local_searches_.tell(local_));
    if (any(ended)) {
      for_each_lane(ended, [&](int lane) { retire(lane, local_searches_[lane]->end()); });
      local_ = local_ & !ended;
      refill();
    }
    return asked.rows;
  }

  HWY_INLINE void evaluate(const Pending& pending, const std::function<void()>& heartbeat) {
    objective_->evaluate({in_user_units(pending), lanes(pending.values), pending.rows,
                          lanes(&pending.needed), &heartbeat});
    if (problem_.user) count_failures();
  }

  HWY_NOINLINE void count_failures() {
    for (FailedPoint& failed : objective_->take_failures()) {
      if (failures_.count++ == 0) failures_.reason = std::move(failed.reason);
    }
  }

  void prepare(const Settings& settings, Stream stream, RunRange range) {
    frame_ = Frame(box_, settings.precision);
    settings_ = effective_settings(settings, frame_.region());
    cma_.configure(settings_, frame_.region(), problem_.budget);
    results_.solved = 0;
    results_.earned.assign(range.count, 0);
    results_.evaluations.assign(range.count, 0);
    results_.final_values.assign(range.count, 0);
    results_.hitting_times.assign(static_cast<std::size_t>(range.count) * targets_, 0);
    const int cases = case_count(problem_);
    runs_.clear();
    for (int run = range.first; run < range.first + range.count; ++run) {
      runs_.push_back({{settings_, frame_.region(), problem_.budget, stream.child(run)},
                       run % cases,
                       &goal(run % cases)});
    }
    // Case by case, so that the lanes mostly share a function.
    queue_.clear();
    // To and fro, so that the first cases are those whose processes are still there.
    backwards_ = swaps_processes_ && !backwards_;
    const int used_cases = std::min(cases, range.count);
    for (int i = 0; i < used_cases; ++i) {
      for (int run = backwards_ ? used_cases - 1 - i : i; run < range.count; run += cases) {
        enqueue(run);
      }
    }
    busy_ = local_ = no_lanes();
    retired_ = no_lanes();
    for (int lane = 0; lane < kLanes; ++lane) hits_.idle(lane);
  }

  /// Among equal sizes the latest is taken first, so a restart then finds its process running.
  void enqueue(int run) {
    queue_.add(run, swaps_processes_ ? 0 : runs_[run].plan.segment().lambda);
  }

  HWY_INLINE const double* in_user_units(const Pending& pending) {
    const double* const x = lanes(pending.x);
    if (frame_.is_identity()) return x;
    const int d = problem_.dimension;
    double* const mapped = lanes(user_x_.at_least(pending.rows * d));
    for (int j = 0; j < d; ++j) frame_.to_user(j, x, pending.rows, kLanes, mapped);
    return mapped;
  }

  const Goal& goal(int case_index) {
    auto found = goals_.find(case_index);
    if (found == goals_.end()) {
      found = goals_.emplace(case_index, goal_of(problem_, case_index)).first;
      found->second.targets.resize(targets_ + kTargetsAtOnce, -kInfinity);
    }
    return found->second;
  }

  std::uint32_t* times_of(int run) {
    return results_.hitting_times.data() + static_cast<std::size_t>(run) * targets_;
  }

  HWY_NOINLINE void refill() {
    // Where C is decomposed only now and then, lanes that start in step decompose together.
    const bool in_step =
        !any(busy_ & !local_) || cma_.distribution().shape.any_fresh(busy_ & !local_);
    int widest = 0;
    for_each_lane(busy_, [&](int lane) {
      widest = std::max(widest, runs_[run_in_[lane]].plan.segment().lambda);
    });
    for_each_lane(!busy_, [&](int lane) {
      if (in_step && !queue_.empty()) {
        widest = std::max(widest, start(lane, queue_.take(widest)));
      } else if (any(retired_ & only_lane(lane))) {
        cma_.idle(lane);
        hits_.idle(lane);
      }
    });
    retired_ = no_lanes();
  }

  /// Tells the segment's λ.
  int start(int lane, int index) {
    const Run& run = runs_[index];
    run_in_[lane] = index;
    busy_ = busy_ | only_lane(lane);
    objective_->assign(lane, run.case_index);
    hits_.assign(lane, *run.goal, run.reached);
    const Segment& segment = run.plan.segment();
    if (segment.is_local()) {
      local_ = local_ | only_lane(lane);
      local_searches_[lane].emplace(settings_, frame_.region(), segment, problem_.budget,
                                    run.goal->value_scale);
    } else {
      cma_.start(lane, segment, run.goal->value_scale);
    }
    return segment.lambda;
  }

  HWY_NOINLINE void retire(int lane, SegmentEnd end) {
    const int index = run_in_[lane];
    busy_ = busy_ & !only_lane(lane);
    retired_ = retired_ | only_lane(lane);
    Run& run = runs_[index];
    std::uint32_t* const times = times_of(index);
    std::copy(hits_.times(lane) + run.reached, hits_.times(lane) + hits_.reached(lane),
              times + run.reached);
    run.reached = hits_.reached(lane);
    run.best = std::min(run.best, hits_.best(lane));
    const bool solved = run.reached == targets_;
    const std::int64_t used = end.used;
    if (!solved && used < problem_.budget && run.plan.advance(std::move(end))) {
      return enqueue(index);
    }
    results_.solved += solved ? 1 : 0;
    results_.evaluations[index] = solved ? times[targets_ - 1] : used;
    const double gap = run.best - run.goal->offset;
    results_.final_values[index] = problem_.user ? sign_of(problem_) * run.best : gap;
    results_.earned[index] =
        earned_by(problem_.measure, {.targets = std::span(run.goal->targets).first(targets_),
                                     .times = {times, times + run.reached},
                                     .gap = gap,
                                     .budget = problem_.budget});
  }

  Problem problem_;
  int targets_;
  std::map<int, Goal> goals_;
  std::unique_ptr<Objective> objective_;
  Box box_;
  Frame frame_{box_, Precision::box};
  RealArray user_x_;
  Settings settings_;
  std::vector<Run> runs_;
  RunQueue queue_;
  bool swaps_processes_ = swaps_processes(problem_);
  bool backwards_ = false;
  RunResults results_;
  FailureCount failures_;
  int run_in_[kLanes] = {};  ///< Of the busy lanes.
  Mask busy_{};
  Mask local_{};    ///< The busy lanes that hold a local search.
  Mask retired_{};  ///< Lanes that still hold the state of a segment that has ended.
  HitRecorder hits_;
  LocalLanes local_searches_{problem_.dimension};
  Cma<Dim> cma_;
};

}  // namespace

std::unique_ptr<CmaScorer> make_lane_scorer(const Problem& problem, Isa isa) {
  if (problem.dimension == 2) return std::make_unique<LaneScorer<Dimension<2>>>(problem, isa);
  return std::make_unique<LaneScorer<Dimension<0>>>(problem, isa);
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
