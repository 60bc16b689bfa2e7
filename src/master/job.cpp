#include "master/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "master/pilot.hpp"
#include "master/study.hpp"
#include "study/witnesses.hpp"

namespace cmatune {
namespace {

std::string progress_detail(const Experiment& experiment, const Study& study) {
  const std::vector<Summary>& summaries = study.summaries();
  double best = 0;
  for (const Summary& summary : summaries) {
    if (summary.answer) best = std::max(best, summary.answer->observed);
  }
  std::string detail =
      summaries.size() == 1
          ? counted(summaries.front().candidates, "candidate")
          : fmt::format("{}/{} repetitions", std::ranges::count_if(summaries, &Summary::complete),
                        summaries.size());
  // The scores of different problems do not compare.
  if (experiment.problems.size() == 1 && best > 0)
    detail += fmt::format(", best {} {:.4f}", experiment.target->measure().name, best);
  return detail;
}

Routine try_out(ScoringQueue& queue, int set) {
  Latch replied(1);
  queue.add(set, [&] {
    return Task{encode(TaskKind::try_out, set), 1, [&](std::string_view) { replied.arrive(); }};
  });
  co_await replied;
}

/// Each step is false if it was stopped.
class JobSteps {
 public:
  JobSteps(Log& log, Pool& pool, JobWatcher& watcher) : log_(log), pool_(pool), watcher_(watcher) {}

  /// Before stored results are added to, or shown as those of this objective.
  bool check_objectives() try {
    const PilotResults pilot = log_.pilot();
    for (const TuningProblem& problem : log_.experiment().problems) {
      require_same_objective(problem, pilot.witnesses, log_.name(), [&] {
        if (!watcher_.may_go_on()) throw Stopped();
      });
    }
    return true;
  } catch (const Stopped&) {
    return false;
  }

  /// Before anything is written, so that the user can still correct a command.
  bool try_new_objectives() {
    const Experiment& experiment = log_.experiment();
    const std::vector<Summary> summaries = log_.summaries();
    Master master(experiment, pool_.workers(), false);
    for (int p = 0; p < std::ssize(experiment.problems); ++p) {
      const TuningProblem& problem = experiment.problems[p];
      const bool has_work =
          std::ranges::any_of(repetitions_of(experiment, p, summaries), &Summary::candidates) ||
          std::ranges::count(experiment.pilot, problem.name, &PilotRun::problem) > 0;
      if (problem.own->runs_users_code && !has_work)
        master.start(try_out(master.queue(), case_set_index(p)));
    }
    return master.run(pool_, [&] { return watcher_.may_go_on(); });
  }

  bool run_pilot() {
    if (std::ranges::any_of(case_sets_of(log_.experiment().problems), &CaseSet::awaits_pilot)) {
      watcher_.say(log_.experiment().target->measure().has_costs
                       ? "Pilot: finding what each instance usually costs."
                       : "Pilot: running the optimiser to find targets.");
    }
    Master master(log_.experiment(), pool_.workers(), false);
    Pilot pilot(log_, master);
    const bool whole = run(master, 0, [&] { watcher_.show_progress(pilot.progress(), "pilot"); });
    pilot.finish(whole);
    return whole;
  }

  bool run_study() {
    Master master(log_.experiment(), pool_.workers(), true);
    Study study(log_, master);
    watcher_.say(fmt::format(
        "{} {} on {}.",
        log_.is_resumed() ? fmt::format("Resuming at {:.0f}%:", std::floor(100 * study.progress()))
                          : "Tuning:",
        counted(std::ssize(study.summaries()), "repetition"),
        pool_.ranks() > 1 ? counted(pool_.ranks(), "rank") : counted(pool_.threads(), "thread")));
    return run(master, study.progress(), [&] {
      watcher_.show_progress(study.progress(), progress_detail(log_.experiment(), study));
    });
  }

  void report_failures() const {
    const bool has_costs = log_.experiment().target->measure().has_costs;
    for (const auto& [problem, failed] : failures_) {
      if (failed.count == 0) continue;
      watcher_.say(
          fmt::format("In this job, {} of problem {} failed, and ranked last. On one, the {} {}",
                      counted(failed.count, has_costs ? "run" : "point"), in_quotes(problem),
                      has_costs ? "runner" : "objective", failed.reason));
    }
  }

 private:
  struct Stopped {};

  bool run(Master& master, double share, const std::function<void()>& show_progress) {
    watcher_.begin_phase(share);
    const bool whole = master.run(pool_, [&] {
      log_.commit();
      if (watcher_.wants_progress()) show_progress();
      return watcher_.may_go_on();
    });
    watcher_.end_phase();
    for (std::size_t set = 0; const SharedCases& cases : case_sets_of(log_.experiment().problems)) {
      failures_[cases->name].add(master.queue().failures()[set++]);
    }
    return whole;
  }

  Log& log_;
  Pool& pool_;
  JobWatcher& watcher_;
  std::map<std::string, FailureCount> failures_;
};

}  // namespace

JobEnding run_job(Log& log, Pool& pool, JobWatcher& watcher, bool same_objective) {
  JobSteps job(log, pool, watcher);
  if (!same_objective && !job.check_objectives()) return JobEnding::stopped_checking;
  if (log.is_published()) return JobEnding::was_complete;
  if (!job.try_new_objectives()) return JobEnding::stopped_trying;
  log.begin();
  const bool complete = job.run_pilot() && job.run_study();
  job.report_failures();
  return log.end() && complete ? JobEnding::complete : JobEnding::stopped;
}

}  // namespace cmatune
