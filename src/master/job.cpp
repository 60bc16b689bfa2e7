#include "master/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "master/job_steps.hpp"
#include "master/study.hpp"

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

/// Before anything is written, so that the user can still correct a command. False if stopped.
bool try_new_objectives(const Log& log, Pool& pool, const JobWatcher& watcher) {
  const Experiment& experiment = log.experiment();
  const std::vector<Summary> summaries = log.summaries();
  Master master(experiment, pool.workers(), false);
  for (int p = 0; p < std::ssize(experiment.problems); ++p) {
    const TuningProblem& problem = experiment.problems[p];
    const bool has_work =
        std::ranges::any_of(repetitions_of(experiment, p, summaries), &Summary::candidates) ||
        std::ranges::count(experiment.pilot, problem.name, &PilotRun::problem) > 0;
    if (problem.own->runs_users_code && !has_work)
      master.start(try_out(master.queue(), case_set_index(p)));
  }
  return master.run(pool, [&] { return watcher.may_go_on(); });
}

bool run_study(Log& log, const Pool& pool, JobSteps& job) {
  Master master(log.experiment(), pool.workers(), true);
  Study study(log, master);
  return job.run_main_phase(
      master, "Tuning", counted(std::ssize(study.summaries()), "repetition"),
      [&] { return study.progress(); }, [&] { return progress_detail(log.experiment(), study); });
}

}  // namespace

JobEnding run_job(Log& log, Pool& pool, JobWatcher& watcher, bool same_objective) {
  JobSteps job(log, pool, watcher);
  if (!same_objective && !job.check_objectives()) return JobEnding::stopped_checking;
  if (log.is_published()) return JobEnding::was_complete;
  if (!try_new_objectives(log, pool, watcher)) return JobEnding::stopped_trying;
  log.begin();
  return job.end(job.run_pilot() && run_study(log, pool, job));
}

}  // namespace cmatune
