#include "benchmark/job/job.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "cma_target/cma_cases.hpp"
#include "master/job_steps.hpp"

namespace cmatune {
namespace {

/// Lanes on different functions pay for each, so a task keeps to one function where that has runs
/// enough to fill them. It takes all of those, up to a limit, so that a lane whose run has ended
/// finds another. Zero if the queue's sizer is to choose.
int runs_per_task(const CaseSet& cases) {
  constexpr int kMostWaves = 4;
  const Problem& problem = cma_problem(cases);
  const auto instances = static_cast<int>(problem.bbob.instances.size());
  const bool suits = !problem.user && problem.runs == 1 && 2 * instances > cases.runs_at_once &&
                     instances <= kMostWaves * cases.runs_at_once;
  return suits ? instances : 0;
}

std::vector<BenchmarkRun> split_into_runs(const RunResults& results, int targets) {
  std::vector<BenchmarkRun> runs;
  for (std::size_t i = 0; i < results.earned.size(); ++i) {
    const auto times = std::span(results.hitting_times).subspan(i * targets, targets);
    runs.push_back({results.evaluations[i], results.final_values[i], {times.begin(), times.end()}});
  }
  return runs;
}

/// Has the runs made that the log lacks.
class MissingRuns {
 public:
  MissingRuns(StoredBenchmark& log, Master& master) : log_(log), queue_(master.queue()) {
    const Benchmark& benchmark = log.benchmark();
    for (int i = 0; i < std::ssize(benchmark.runs); ++i) add_gaps(benchmark, i);
    // The costly runs come first, so that the workers finish together; and all settings take
    // turns, so that what is done can be compared.
    std::ranges::stable_sort(gaps_, {}, [](const Gap& gap) {
      return std::tuple(-gap.cost, gap.set, gap.request.runs.first);
    });
    master.start(make_all());
  }

  [[nodiscard]] double progress() const { return done_ / total_; }
  [[nodiscard]] std::int64_t left() const { return left_; }

 private:
  struct Gap {
    int entry;
    int set;
    int targets;
    double cost;
    bool is_one_task;
    Request request;  ///< Of the runs that no task has taken.
  };

  void add_gaps(const Benchmark& benchmark, int index) {
    const BenchmarkEntry& entry = benchmark.header.entries[index];
    const CaseSet& cases = benchmark.cases_of(entry);
    const int each = runs_per_task(cases);
    Gap gap{index,    benchmark.set_of(entry),     cases.targets, run_cost(cases),
            each > 0, benchmark.request(entry, {})};
    done_ += gap.cost * benchmark.runs[index].size();
    total_ += gap.cost * cases.runs_per_candidate();
    for (int run = 0, end = -1; run < cases.runs_per_candidate(); ++run) {
      if (benchmark.runs[index].contains(run)) continue;
      if (run != end || (each > 0 && run % each == 0)) {
        gap.request.runs.first = run;
        gaps_.push_back(gap);
      }
      ++gaps_.back().request.runs.count;
      ++left_;
      end = run + 1;
    }
  }

  Routine make_all() {
    gathered_.expect(left_);
    for (Gap& gap : gaps_) {
      queue_.sizer().add_waiting(gap.set, gap.request.runs.count);
      enqueue(gap);
    }
    co_await gathered_;
  }

  void enqueue(Gap& gap) {
    queue_.add(
        gap.set, [this, &gap] { return take_task(gap); }, -gap.cost);
  }

  Task take_task(Gap& gap) {
    TaskSizer& sizer = queue_.sizer();
    Request request = gap.request;
    if (!gap.is_one_task) request.runs.count = sizer.chunk(gap.set, request.runs.count);
    const RunRange runs = request.runs;
    gap.request.runs = {runs.first + runs.count, gap.request.runs.count - runs.count};
    if (gap.request.runs.count > 0) enqueue(gap);
    sizer.add_waiting(gap.set, -runs.count);
    return {encode(TaskKind::chunk, gap.set, true, request),
            sizer.seconds(gap.set, runs.count).value_or(1),
            [this, &gap, runs](std::string_view reply) { take_reply(gap, runs, reply); }};
  }

  void take_reply(const Gap& gap, RunRange runs, std::string_view reply) {
    RunResults results;
    double seconds = 0;
    Decoder{reply}(results, seconds);
    queue_.sizer().record(gap.set, runs.count, seconds);
    log_.add_runs(gap.entry, runs.first, split_into_runs(results, gap.targets));
    done_ += gap.cost * runs.count;
    left_ -= runs.count;
    gathered_.arrive(runs.count);
  }

  StoredBenchmark& log_;
  ScoringQueue& queue_;
  std::vector<Gap> gaps_;
  Latch gathered_;
  double done_ = 0;
  double total_ = 0;
  std::int64_t left_ = 0;
};

bool make_runs(StoredBenchmark& log, const Pool& pool, JobSteps& job) {
  // Runs differ too much in length for a slow task to be a sign of a slow worker.
  Master master(log.experiment(), pool.workers(), false);
  const MissingRuns runs(log, master);
  return job.run_main_phase(
      master, "Benchmark", counted(runs.left(), "run"), [&] { return runs.progress(); },
      [&] { return counted(runs.left(), "run") + " to go"; });
}

}  // namespace

JobEnding run_benchmark(StoredBenchmark& log, Pool& pool, JobWatcher& watcher,
                        bool same_objective) {
  JobSteps job(log, pool, watcher);
  if (!same_objective && !job.check_objectives()) return JobEnding::stopped_checking;
  if (log.is_published()) return JobEnding::was_complete;
  log.begin();
  return job.end(job.run_pilot() && make_runs(log, pool, job));
}

}  // namespace cmatune
