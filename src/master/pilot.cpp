#include "master/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace cmatune {
namespace {

auto key_of(const PilotRun& run) { return std::tuple(run.problem, run.instance, run.run); }

bool vouches(const PilotStep& step) { return step.run == 0 && step.witnesses > 0; }

}  // namespace

// Case by case, so that a worker keeps its command.
Pilot::Pilot(Log& log, Master& master) : log_(log), results_(log.pilot()) {
  std::set<decltype(key_of({}))> made;
  for (const PilotRun& run : results_.runs) made.insert(key_of(run));
  std::set<Instance> witnessed;
  for (const WitnessRecord& one : results_.witnesses) witnessed.emplace(one.problem, one.instance);
  const std::vector<SharedCases> sets = case_sets_of(log.experiment().problems);
  for (int set = 0; set < std::ssize(sets); ++set) {
    const CaseSet& cases = *sets[set];
    for (int c = 0; c < cases.count() && (set == 0 || sets[set] != sets[set - 1]); ++c) {
      const std::vector<PilotStep> steps = cases.pilot_steps(c);
      for (const PilotStep& step : steps) {
        const PlannedRun run{{cases.name, cases.instances[c], step.run},
                             set,
                             c,
                             step,
                             {cases.name, cases.instances[steps.front().witnesses > 0 ? c : 0]}};
        if (made.contains(key_of(run.name)) ||
            (!step.sets_scale && witnessed.contains(run.vouched_by)))
          continue;
        if (vouches(step)) held_[run.vouched_by];
        total_ += step.evaluations;
        plan_.push_back(run);
      }
    }
  }
  if (!plan_.empty()) master.start(run(master));
}

Routine Pilot::run(Master& master) {
  Latch gathered(plan_.size());
  for (const PlannedRun& planned : plan_) {
    const auto done = [&](std::string_view reply) {
      take(planned, decode<PilotResults>(reply));
      gathered.arrive();
    };
    master.queue().add(planned.set, [&planned, done] {
      return Task{encode(TaskKind::pilot, planned.set, planned.case_index, planned.step.run), 1,
                  done};
    });
  }
  co_await gathered;
}

void Pilot::take(const PlannedRun& planned, PilotResults fresh) {
  done_ += planned.step.evaluations;
  PilotRun& run = fresh.runs.at(0);
  std::tie(run.problem, run.instance, run.run) = key_of(planned.name);
  for (WitnessRecord& one : fresh.witnesses)
    std::tie(one.problem, one.instance) = std::tie(run.problem, run.instance);
  if (!planned.step.sets_scale) fresh.runs.clear();
  if (const auto waiting = held_.find(planned.vouched_by); waiting != held_.end()) {
    if (!vouches(planned.step)) return waiting->second.append(fresh);
    fresh.append(held_.extract(waiting).mapped());
  }
  results_.append(fresh);
  log_.add_to_pilot(fresh);
}

void Pilot::finish(bool whole) {
  std::ranges::sort(results_.runs, {}, key_of);
  std::ranges::sort(results_.witnesses, {}, [](const WitnessRecord& one) {
    return std::tie(one.problem, one.instance, one.x);
  });
  log_.set_pilot(results_);
  std::string complaint;
  for (const SharedCases& cases : case_sets_of(log_.experiment().problems)) {
    for (int c = 0; whole && cases->awaits_pilot && c < cases->count(); ++c) {
      const auto is_own = [&](const PilotRun& run) {
        return run.problem == cases->name && run.instance == cases->instances[c];
      };
      const auto has_value = [&](const PilotRun& run) {
        return is_own(run) && std::isfinite(run.best);
      };
      if (std::ranges::any_of(results_.runs, has_value)) continue;
      std::erase_if(results_.runs, is_own);
      if (complaint.empty()) complaint = cases->no_value_text(c);
    }
  }
  if (complaint.empty()) return;
  log_.set_pilot(results_);
  log_.commit();
  throw std::runtime_error(complaint);
}

}  // namespace cmatune
