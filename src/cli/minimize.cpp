#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "base/units.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "cli/minimize_settings.hpp"
#include "cli/progress.hpp"
#include "cli/stopping.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "experiment/experiment.hpp"
#include "minimize/evaluate_points.hpp"
#include "minimize/minimization.hpp"
#include "minimize/stored_evaluations.hpp"
#include "parallel/pool.hpp"
#include "problems/bbob/suite.hpp"
#include "study/plan.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

/// A case of one of an experiment's case sets.
struct CaseChoice {
  int problem = 0;
  int case_index = 0;
};

CaseChoice chosen_case(const Experiment& experiment, const Arguments& arguments) {
  const int chosen =
      chosen_problem(experiment, arguments.optional_text("--problem"), arguments.text("PROBLEM"));
  const int first = case_set_index(chosen);
  const std::vector<SharedCases> sets = case_sets_of(experiment.problems);
  const Problem& own = cma_problem(*sets[first]);
  if (const auto& functions = own.bbob.functions; functions.size() > 1) {
    throw InputError(fmt::format("{}: functions is {}; allowed for minimize: one function",
                                 arguments.text("PROBLEM"), describe_numbers(functions)));
  }
  if (!arguments.has("--instance")) return {first, 0};
  const auto wanted = arguments.integer("--instance", 1, std::numeric_limits<int>::max());
  std::set<int> instances;
  for (const int p : {first, case_set_index(chosen, CaseKind::held_out)}) {
    const std::span<const Problem> all = cma_problems(*sets[p]);
    const Problem& one = all.front();
    if (all.size() > 1 || one.dimension != own.dimension ||
        bbob::short_name(one.bbob) != bbob::short_name(own.bbob))
      continue;
    for (int c = 0; c < case_count(one); ++c) {
      if (instance_of(one, c) == wanted) return {p, c};
      instances.insert(instance_of(one, c));
    }
  }
  throw InputError(
      fmt::format("--instance is {}; allowed: {}, the problem's instances and test_instances",
                  wanted, describe_numbers(std::vector(instances.begin(), instances.end()))));
}

// A finite double's shortest form is valid JSON.
void print_json(const Minimization& job, const BestPoint& best, int instance, bool complete) {
  std::string noise;
  if (const std::optional<double> error = best.standard_error) {
    noise =
        fmt::format("\"stderr\": {}, ", std::isfinite(*error) ? fmt::to_string(*error) : "null");
  }
  fmt::print(
      "{{\"x\": [{}], \"value\": {}, {}\"evaluations\": {}, \"found_at\": {}, \"failed\": {}, "
      "\"instance\": {}, \"complete\": {}}}\n",
      fmt::join(best.x, ", "), best.value, noise, job.evaluations(), best.found_at,
      job.failures().count, instance, complete);
}

void print_text(const Minimization& job, const BestPoint& best, int instance) {
  fmt::print("instance     {}\nvalue        {}\n", instance, best.value);
  if (const std::optional<double> error = best.standard_error) {
    fmt::print("noise        {}\n",
               std::isfinite(*error)
                   ? fmt::format("the value is a mean, with a standard error of {:.2g}", *error)
                   : "the value is of one further evaluation, so its error is not known");
  }
  fmt::print("x            {}\nevaluations  {} (the best was number {})\n", fmt::join(best.x, " "),
             job.evaluations(), best.found_at);
}

class MinimizeCommand {
 public:
  MinimizeCommand(const Arguments& arguments, Pool& pool)
      : arguments_(arguments),
        pool_(pool),
        clock_(arguments),
        experiment_(read_experiment(arguments.text("PROBLEM"))),
        choice_(chosen_case(experiment_, arguments)),
        job_{experiment_, choice_.problem,
             cma_problem(*case_sets_of(experiment_.problems)[choice_.problem]), choice_.case_index,
             arguments.has("--seed")
                 ? arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max())
                 : experiment_.seed},
        instance_(instance_of(job_.problem, choice_.case_index)) {
    if (arguments.has("--batch"))
      job_.problem.batch = static_cast<int>(arguments.integer("--batch", 1, kLargestLambda));
    if (arguments.has("--output")) store_.emplace(arguments.text("--output"), job_);
  }

  ExitStatus run() {
    const Settings settings =
        settings_to_run(arguments_, experiment_, job_.problem,
                        store_ ? store_->settings() : std::nullopt, pool_.workers());
    if (store_ && !is_same_objective(store_->recorded())) {
      fmt::print(stderr, "Stopped by {} before any new evaluation.\n", stop_cause());
      return ExitStatus::stopped;
    }
    if (store_ && !store_->has_checked_problem()) tell_of_old_failures(store_->recorded());
    if (store_) store_->begin(settings);
    EvaluationLog no_log;
    EvaluationLog& log = store_ ? *store_ : no_log;
    std::optional<Progress> progress(share(std::ssize(log.recorded().numbers)));
    Minimization search(job_.problem, job_.case_index, settings,
                        Stream(job_.seed).child("minimize").child(instance_), log);
    Master master(experiment_, pool_.workers(), false);
    master.start(search.run(master.queue(), job_.set));
    bool complete = false;
    try {
      complete = master.run(pool_, [&] { return watch(search, progress); });
    } catch (...) {
      if (store_) store_->commit();
      throw;
    }
    progress.reset();
    return report(search, complete);
  }

 private:
  [[nodiscard]] double share(std::int64_t evaluations) const {
    return 1.0 * evaluations / job_.problem.budget;
  }

  /// False if it was stopped first. Throws InputError if the objective has changed.
  bool is_same_objective(const EvaluationTable& recorded) {
    // BBOB is checked too, since a record does not say where the optimum lay.
    if (!job_.problem.user && !store_->has_checked_problem()) return true;
    if (arguments_.has("--same-objective")) return true;
    struct Stopped {};
    const auto evaluate = [&](std::span<const Witness* const> witnesses) {
      std::vector<Evaluation> batch(witnesses.size());
      std::vector<Evaluation*> wanted;
      for (const Witness* one : witnesses) wanted.emplace_back(&batch[wanted.size()])->x = one->x;
      const std::function<void(const Evaluation&)> ignore = [](const Evaluation&) {};
      Master master(experiment_, pool_.workers(), false);
      master.start(evaluate_points(master.queue(), job_.set, job_.case_index, wanted, ignore));
      if (!master.run(pool_, [&] { return clock_.may_go_on(); })) throw Stopped();
      std::vector<double> values(batch.size());
      std::ranges::transform(batch, values.begin(), &Evaluation::value);
      return values;
    };
    const std::vector<Witness> witnesses =
        witnesses_in(recorded, box_of(job_.problem), sign_of(job_.problem));
    std::optional<ModelChange> change;
    try {
      change = find_model_change(witnesses, evaluate);
    } catch (const Stopped&) {
      return false;
    }
    if (!change) return true;
    throw InputError(fmt::format(
        "the objective has changed since {} was made: {}. Undo the edit or choose another "
        "--output; if the change does not matter, give --same-objective",
        arguments_.text("--output"), change->description));
  }

  void tell_of_old_failures(const EvaluationTable& recorded) const {
    const auto count =
        std::ranges::count_if(recorded.values, [](double v) { return std::isnan(v); });
    if (count == 0 || !job_.problem.user || !job_.problem.user->source.patience.failures_rank_last)
      return;
    fmt::print(stderr,
               "{} has {} without a value, and does not say under which timeout. They count as "
               "failed; to try them again, choose another --output.\n",
               arguments_.text("--output"), counted(count, "point"));
  }

  bool watch(const Minimization& now, std::optional<Progress>& progress) {
    if (store_) store_->commit();
    if (progress && progress->is_due()) {
      if (const std::optional<BestPoint> best = now.best()) {
        progress->show(share(now.evaluations()), fmt::format("best value {:.8g}", best->value));
      }
    }
    return clock_.may_go_on();
  }

  ExitStatus report(const Minimization& search, bool complete) {
    const std::optional<BestPoint> best = search.best();
    if (const auto [count, reason] = search.failures(); count > 0) {
      fmt::print(stderr, "{} of {} failed, and ranked last. First, the objective {}\n", count,
                 counted(search.evaluations(), "point"), reason);
    }
    // First, so that a full disk does not take the answer with it.
    if (best && arguments_.has("--json")) print_json(search, *best, instance_, complete);
    if (best && !arguments_.has("--json")) print_text(search, *best, instance_);
    if (store_) store_->publish(best, CMATUNE_VERSION, complete);
    if (!complete) {
      fmt::print(
          stderr, "Stopped by {} after {}. {}\n", stop_cause(),
          counted(search.evaluations(), "evaluation"),
          store_ ? "The same command resumes the job." : "With --output a job can be resumed.");
      return ExitStatus::stopped;
    }
    if (search.is_on_target() && search.evaluations() < job_.problem.budget) {
      fmt::print(stderr, "Ended early, at the last target.\n");
    }
    if (best) return ExitStatus::done;
    throw std::runtime_error(fmt::format(
        "the objective gave no finite value in {} evaluations; check it, its box and its start{}",
        search.evaluations(),
        store_ ? fmt::format(", and then delete {}, which records those values",
                             arguments_.text("--output"))
               : ""));
  }

  const Arguments& arguments_;
  Pool& pool_;
  JobClock clock_;
  Experiment experiment_;
  CaseChoice choice_;
  MinimizeJob job_;
  int instance_;
  std::optional<StoredEvaluations> store_;
};

ExitStatus run_minimize(const Arguments& arguments, Pool& pool) {
  return MinimizeCommand(arguments, pool).run();
}

}  // namespace

Command minimize_command() {
  return {
      .name = "minimize",
      .summary = "Minimises a problem with automatic or tuned settings",
      .example = "cmatune minimize wing.toml --settings tuned.h5 --output wing.h5",
      .options = {{"PROBLEM", "", "A TOML file with a [[problem]], such as an experiment", true},
                  {"--settings", "SETTINGS",
                   "Results of tune, a .toml file of settings, default, or auto, which is used if "
                   "none is given"},
                  {"--problem", "NAME", "Which problem, if the file has several"},
                  {"--instance", "I",
                   "Which of its instances or test_instances; the first if not given"},
                  {"--seed", "S", "In place of the file's seed"},
                  {"--batch", "N",
                   "Points that can be evaluated at once, in place of the problem's batch; auto "
                   "is chosen for it"},
                  {"--output", "FILE",
                   "Record every evaluation in this HDF5 file, and resume from it"},
                  same_objective_option(),
                  time_limit_option(),
                  {"--json", "", "Print one JSON document"}},
      .run_on_pool = run_minimize,
      .make_worker = make_worker_from,
      .prepare = [](const Arguments&) { hold_stop_signals(); }};
}

}  // namespace cmatune
