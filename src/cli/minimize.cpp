#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/stopping.hpp"
#include "cmatune/error.hpp"
#include "experiment/experiment.hpp"
#include "experiment/problem_options.hpp"
#include "experiment/settings_file.hpp"
#include "parallel/pool.hpp"
#include "storage/evaluation_store.hpp"
#include "storage/tuned_settings.hpp"
#include "study/minimization.hpp"
#include "study/plan.hpp"
#include "study/worker_setup.hpp"

namespace cmatune {
namespace {

/// A case of one of an experiment's `scored_problems`.
struct CaseChoice {
  int problem = 0;
  int case_index = 0;
};

CaseChoice chosen_case(const Experiment& experiment, const Arguments& arguments) {
  const int chosen =
      chosen_problem(experiment, arguments.optional_text("--problem"), arguments.text("PROBLEM"));
  const int first = scored_index(chosen);
  const std::vector<Problem> problems = scored_problems(experiment);
  if (const auto& functions = problems[first].bbob.functions; functions.size() > 1) {
    throw InputError(fmt::format("{}: functions is {}; allowed for minimize: one function",
                                 arguments.text("PROBLEM"), describe_numbers(functions)));
  }
  if (!arguments.has("--instance")) return {first, 0};
  const auto wanted = arguments.integer("--instance", 1, std::numeric_limits<int>::max());
  std::set<int> instances;
  for (const int p : {first, scored_index(chosen, Cases::held_out)}) {
    for (int c = 0; c < case_count(problems[p]) &&
                    problems[p].bbob.functions == problems[first].bbob.functions;
         ++c) {
      if (instance_of(problems[p], c) == wanted) return {p, c};
      instances.insert(instance_of(problems[p], c));
    }
  }
  throw InputError(
      fmt::format("--instance is {}; allowed: {}, the problem's instances and test_instances",
                  wanted, describe_numbers(std::vector(instances.begin(), instances.end()))));
}

Settings chosen_settings(const Arguments& arguments, const std::string& problem) {
  if (!arguments.has("--settings")) return {};
  const std::filesystem::path file = arguments.text("--settings");
  return same_word(file.extension().string(), ".toml") ? read_settings(file)
                                                       : tuned_settings_for(file, problem).settings;
}

std::unique_ptr<Worker> make_minimize_worker(std::string_view setup) {
  Decoder wire(setup);
  const std::vector<Problem> problems = scored_problems(read_worker_setup(wire));
  CaseChoice choice;
  wire(choice.problem, choice.case_index);
  return make_evaluation_worker(problems.at(choice.problem), choice.case_index);
}

void print_best(const Minimization& job, const Evaluation& best, int instance, bool as_json) {
  if (as_json) {
    // A finite double's shortest form is valid JSON.
    fmt::print(
        "{{\"x\": [{}], \"value\": {}, \"evaluations\": {}, \"found_at\": {}, \"instance\": {}, "
        "\"complete\": {}}}\n",
        fmt::join(best.x, ", "), best.value, job.evaluations(), best.number, instance,
        job.complete());
    return;
  }
  fmt::print(
      "instance     {}\nvalue        {}\nx            {}\nevaluations  {} (the best was number "
      "{})\n",
      instance, best.value, fmt::join(best.x, " "), job.evaluations(), best.number);
}

ExitStatus run_minimize(const Arguments& arguments, Pool& pool) {
  const JobClock clock(arguments);
  const std::filesystem::path origin = arguments.text("PROBLEM");
  const Experiment experiment = read_experiment(origin);
  const CaseChoice choice = chosen_case(experiment, arguments);
  const Problem problem = scored_problems(experiment)[choice.problem];
  const int instance = instance_of(problem, choice.case_index);
  const Settings settings = chosen_settings(arguments, problem.name);
  const std::uint64_t seed =
      arguments.has("--seed")
          ? arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max())
          : experiment.seed;
  EvaluationLog no_log;
  std::optional<EvaluationStore> store;
  if (arguments.has("--output")) {
    store.emplace(arguments.text("--output"),
                  minimization_identity(problem, choice.case_index, settings, seed), problem);
  }

  const auto share = [&](std::int64_t count) { return 1.0 * count / problem.budget; };
  std::optional<Progress> progress(share(store ? store->size() : 0));
  Minimization job(problem, choice.case_index, settings,
                   Stream(seed).child("minimize").child(instance), store ? *store : no_log,
                   [&](const Minimization& now) {
                     if (store) store->commit();
                     if (progress->is_due() && now.best()) {
                       progress->show(share(now.evaluations()),
                                      fmt::format("best value {:.8g}", now.best()->value));
                     }
                     return clock.may_go_on();
                   });
  try {
    pool.run(worker_setup(experiment, origin) + encode(choice.problem, choice.case_index), job);
  } catch (...) {
    if (store) store->commit();
    throw;
  }
  progress.reset();
  if (job.complete() && !job.best()) {
    if (store) store->publish({}, CMATUNE_VERSION);
    throw std::runtime_error(fmt::format(
        "the objective gave no finite value in {} evaluations; check it, its box and its start{}",
        job.evaluations(),
        store ? fmt::format(", and then delete {}, which records those values",
                            arguments.text("--output"))
              : ""));
  }
  // First, so that a full disk does not take the answer with it.
  if (job.best()) print_best(job, *job.best(), instance, arguments.has("--json"));
  if (store) store->publish(job.best(), CMATUNE_VERSION);
  if (job.complete()) return ExitStatus::done;
  fmt::print(stderr, "Stopped by {} after {} evaluations. {}\n", stop_cause(), job.evaluations(),
             store ? "The same command resumes the job." : "With --output a job can be resumed.");
  return ExitStatus::stopped;
}

}  // namespace

Command minimize_command() {
  return {
      .name = "minimize",
      .summary = "Minimises a problem with default or tuned settings",
      .example = "cmatune minimize wing.toml --settings tuned.h5 --output wing.h5",
      .options = {{"PROBLEM", "", "A TOML file with a [[problem]], such as an experiment", true},
                  {"--settings", "FILE", "Results of tune, or a .toml file of settings"},
                  {"--problem", "NAME", "Which problem, if the file has several"},
                  {"--instance", "I",
                   "Which of its instances or test_instances; the first if not given"},
                  {"--seed", "S", "In place of the file's seed"},
                  {"--output", "FILE",
                   "Record every evaluation in this HDF5 file, and resume from it"},
                  time_limit_option(),
                  {"--json", "", "Print one JSON document"}},
      .run_on_pool = run_minimize,
      .make_worker = make_minimize_worker,
      .prepare = [](const Arguments&) { hold_stop_signals(); }};
}

}  // namespace cmatune
