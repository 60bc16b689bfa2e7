#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "base/units.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/stopping.hpp"
#include "cli/summary.hpp"
#include "master/estimate.hpp"
#include "master/job.hpp"
#include "parallel/pool.hpp"
#include "storage/stored_log.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

constexpr std::string_view kResumable =
    "What was done so far is kept, and the same command resumes the job";

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

class TerminalWatcher final : public JobWatcher {
 public:
  explicit TerminalWatcher(const JobClock& clock) : clock_(clock) {}

  [[nodiscard]] bool may_go_on() const override { return clock_.may_go_on(); }
  void say(const std::string& line) override { std::fputs((line + '\n').c_str(), stderr); }
  void begin_phase(double share) override { progress_ = std::make_unique<Progress>(share); }
  void end_phase() override { progress_.reset(); }
  [[nodiscard]] bool wants_progress() const override { return progress_->is_due(); }
  void show_progress(double share, const std::string& detail) override {
    progress_->show(share, detail);
  }

 private:
  const JobClock& clock_;
  std::unique_ptr<Progress> progress_;
};

ExitStatus tune_into_file(const Arguments& arguments, const JobClock& clock, Pool& pool) {
  const std::string& output = arguments.text("--output");
  TerminalWatcher watcher(clock);
  const auto job = [&, started = utc_now()] {
    return Job{.started = started,
               .version = CMATUNE_VERSION,
               .hosts = fmt::to_string(fmt::join(pool.hosts(), ",")),
               .instruction_sets = fmt::to_string(fmt::join(pool.instruction_sets(), ",")),
               .ranks = pool.ranks(),
               .threads = pool.threads(),
               .seconds = clock.elapsed()};
  };
  StoredLog log(output, read_experiment(arguments.text("EXPERIMENT")),
                {job, [&](const std::string& line) { watcher.say(line); },
                 [] { return stop_signal().has_value(); }});
  JobEnding ending{};
  try {
    ending = run_job(log, pool, watcher, arguments.has("--same-objective"));
  } catch (const std::runtime_error& error) {
    if (!log.abandon()) throw;
    throw std::runtime_error(fmt::format("{}. {}", error.what(), kResumable));
  }
  switch (ending) {
    case JobEnding::complete:
    case JobEnding::was_complete:
      watcher.say(ending == JobEnding::complete
                      ? fmt::format("Wrote {} after {}.", output, duration_text(clock.elapsed()))
                      : fmt::format("{} already holds these results.", output));
      fmt::print("{}", summary_text(log.results()));
      return ExitStatus::done;
    case JobEnding::stopped_checking:
      watcher.say(fmt::format("Stopped by {} while the objective was checked. {}.", stop_cause(),
                              kResumable));
      break;
    case JobEnding::stopped_trying:
      watcher.say("Stopped before the objective gave its first value.");
      break;
    case JobEnding::stopped:
      watcher.say(fmt::format("Stopped by {} at {:.0f}%. {}.", stop_cause(),
                              std::floor(100 * log.results().progress()), kResumable));
  }
  return ExitStatus::stopped;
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
  const JobClock clock(arguments);
  if (!arguments.has("--dry-run")) return tune_into_file(arguments, clock, pool);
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
