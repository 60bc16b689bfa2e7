#include "master/job_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "master/pilot.hpp"
#include "study/witnesses.hpp"

namespace cmatune {

bool JobSteps::check_objectives() {
  struct Stopped {};
  const PilotResults pilot = log_.pilot();
  try {
    for (const TuningProblem& problem : log_.experiment().problems) {
      require_same_objective(problem, pilot.witnesses, log_.name(), [&] {
        if (!watcher_.may_go_on()) throw Stopped();
      });
    }
  } catch (const Stopped&) {
    return false;
  }
  return true;
}

bool JobSteps::run_pilot() {
  if (std::ranges::any_of(case_sets_of(log_.experiment().problems), &CaseSet::awaits_pilot)) {
    watcher_.say(log_.experiment().target->measure().has_costs
                     ? "Pilot: finding what each instance usually costs."
                     : "Pilot: running the optimiser to find targets.");
  }
  Master master(log_.experiment(), pool_.workers(), false);
  Pilot pilot(log_, master);
  const bool whole = run_phase(
      master, [&] { return pilot.progress(); }, [] { return "pilot"; });
  pilot.finish(whole);
  return whole;
}

bool JobSteps::run_main_phase(Master& master, std::string_view title, std::string_view work,
                              const Share& share, const Detail& detail) {
  watcher_.say(fmt::format(
      "{}: {} on {}.",
      log_.is_resumed() ? fmt::format("Resuming at {:.0f}%", std::floor(100 * share()))
                        : std::string(title),
      work,
      pool_.ranks() > 1 ? counted(pool_.ranks(), "rank") : counted(pool_.threads(), "thread")));
  return run_phase(master, share, detail);
}

JobEnding JobSteps::end(bool complete) {
  const bool has_costs = log_.experiment().target->measure().has_costs;
  for (const auto& [problem, failed] : failures_) {
    if (failed.count == 0) continue;
    watcher_.say(
        fmt::format("In this job, {} of problem {} failed, and ranked last. On one, the {} {}",
                    counted(failed.count, has_costs ? "run" : "point"), in_quotes(problem),
                    has_costs ? "runner" : "objective", failed.reason));
  }
  return log_.end() && complete ? JobEnding::complete : JobEnding::stopped;
}

bool JobSteps::run_phase(Master& master, const Share& share, const Detail& detail) {
  // A phase with nothing to do has no share.
  const double first = share();
  watcher_.begin_phase(std::isnan(first) ? 0 : first);
  const bool whole = master.run(pool_, [&] {
    log_.commit();
    if (watcher_.wants_progress()) watcher_.show_progress(share(), detail());
    return watcher_.may_go_on();
  });
  watcher_.end_phase();
  for (std::size_t set = 0; const SharedCases& cases : case_sets_of(log_.experiment().problems)) {
    failures_[cases->name].add(master.queue().failures()[set++]);
  }
  return whole;
}

}  // namespace cmatune
