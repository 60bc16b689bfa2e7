#include <fmt/format.h>

#include <cmath>

#include "base/units.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "cli/job_host.hpp"
#include "cli/stopping.hpp"
#include "cli/summary.hpp"
#include "master/estimate.hpp"
#include "master/job.hpp"
#include "parallel/pool.hpp"
#include "storage/stored_log.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

ExitStatus tune_into_file(const Arguments& arguments, Pool& pool) {
  TerminalJob job(arguments, pool);
  StoredLog log(arguments.text("--output"), read_experiment(arguments.text("EXPERIMENT")),
                job.host());
  const ExitStatus status =
      job.run([&] { return run_job(log, pool, job, arguments.has("--same-objective")); },
              [&] { return log.abandon(); }, [&] { return log.results().progress(); });
  if (status == ExitStatus::done) fmt::print("{}", summary_text(log.results()));
  return status;
}

void print_dry_run(const Arguments& arguments) {
  const std::filesystem::path origin = arguments.text("EXPERIMENT");
  const Experiment experiment = read_experiment(origin);
  double done = 0;
  if (arguments.has("--output")) {
    done = StoredLog(arguments.text("--output"), experiment).results().progress();
  }
  const Estimate whole = estimate(experiment);
  const double seconds = whole.core_seconds * (1 - done);
  fmt::print("{} is valid: {}, {} and {}; {:.0f} inner runs.\n", origin.string(),
             counted(std::ssize(experiment.problems), "problem"),
             counted(std::ssize(experiment.tuners), "tuner"),
             counted(experiment.repetitions, "repetition"), whole.inner_runs);
  if (done > 0) fmt::print("{:.0f}% of it is done.\n", std::floor(100 * done));
  fmt::print(
      "Estimates for cores like this one:\n"
      "  core-hours    {:.3g} ({} on one core)\n"
      "  disk          {}; {} with the journal, while the file is written\n"
      "  useful ranks  up to {:.0f}\n",
      seconds / 3600, duration_text(seconds), size_text(whole.file_bytes),
      size_text(whole.file_bytes * (2 + done)), whole.useful_ranks);
}

void prepare_tune(const Arguments& arguments) {
  if (!arguments.has("--dry-run")) hold_stop_signals();
}

ExitStatus run_tune(const Arguments& arguments, Pool& pool) {
  if (!arguments.has("--dry-run")) return tune_into_file(arguments, pool);
  [[maybe_unused]] const JobClock checks_the_time_limit(arguments);
  print_dry_run(arguments);
  return ExitStatus::done;
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .summary = "Runs, resumes or extends an experiment",
      .example = "mpirun -np 4 cmatune tune f20.toml --output f20.h5 --time-limit 3h50m",
      .options = {{"EXPERIMENT", "", "The experiment, a TOML file", true},
                  {"--output", "FILE", "The HDF5 file of results; required except for --dry-run"},
                  time_limit_option(),
                  same_objective_option(),
                  {"--dry-run", "",
                   "Only check the experiment, and estimate time, disk and ranks"}},
      .run_on_pool = run_tune,
      .make_worker = make_worker_from,
      .prepare = prepare_tune};
}

}  // namespace cmatune
