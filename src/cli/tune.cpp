#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "base/text.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/stopping.hpp"
#include "cli/summary.hpp"
#include "cli/units.hpp"
#include "parallel/pool.hpp"
#include "storage/store.hpp"
#include "study/estimate.hpp"
#include "study/pilot.hpp"
#include "study/study.hpp"
#include "study/study_worker.hpp"
#include "study/witnesses.hpp"
#include "study/worker_setup.hpp"

namespace cmatune {
namespace {

/// Larger results take too long to write for a job that has been told to stop.
constexpr std::uint64_t kLargestQuickWrite = 1'000'000'000;

constexpr std::string_view kResumable =
    "What was done so far is kept, and the same command resumes the job";

std::unique_ptr<Worker> make_tune_worker(std::string_view setup) {
  Decoder wire(setup);
  return make_study_worker(read_worker_setup(wire));
}

void say(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

std::string progress_detail(const Experiment& experiment, const Study& study) {
  const std::vector<Summary>& summaries = study.summaries();
  double best = 0;
  for (const Summary& summary : summaries) {
    if (summary.answer) best = std::max(best, summary.answer->observed_auc);
  }
  std::string detail =
      summaries.size() == 1
          ? counted(summaries.front().candidates, "candidate")
          : fmt::format("{}/{} repetitions", std::ranges::count_if(summaries, &Summary::complete),
                        summaries.size());
  // The AUCs of different problems do not compare.
  if (experiment.problems.size() == 1 && best > 0) detail += fmt::format(", best AUC {:.4f}", best);
  return detail;
}

class TuneJob {
 public:
  TuneJob(const Arguments& arguments, const JobClock& clock, Pool& pool)
      : pool_(pool),
        clock_(clock),
        origin_(arguments.text("EXPERIMENT")),
        output_(arguments.text("--output")),
        same_objective_(arguments.has("--same-objective")),
        store_(output_, read_experiment(origin_), origin_),
        experiment_(store_.experiment()) {}

  ExitStatus run() {
    if (!same_objective_ && !check_objectives()) return ExitStatus::stopped;
    if (store_.is_published()) {
      say(fmt::format("{} already holds these results.", output_));
    } else {
      if (!try_new_objectives()) return ExitStatus::stopped;
      store_.begin(job());
      if (!work()) return ExitStatus::stopped;
      say(fmt::format("Wrote {} after {}.", output_, duration_text(clock_.elapsed())));
    }
    fmt::print("{}", summary_text(store_.results()));
    return ExitStatus::done;
  }

 private:
  [[nodiscard]] Job job() const {
    return {.started = started_,
            .version = CMATUNE_VERSION,
            .hosts = fmt::to_string(fmt::join(pool_.hosts(), ",")),
            .instruction_sets = fmt::to_string(fmt::join(pool_.instruction_sets(), ",")),
            .ranks = pool_.ranks(),
            .threads = pool_.threads(),
            .seconds = clock_.elapsed()};
  }

  [[nodiscard]] Bytes setup() const {
    return worker_setup(experiment_, origin_, store_.pilot().runs);
  }

  /// Before stored results are added to, or shown as those of this objective. False if stopped.
  bool check_objectives() {
    struct Stopped {};
    try {
      for (const TuningProblem& entry : experiment_.problems) {
        require_same_objective(entry, store_.pilot().witnesses, store_.name(), [&] {
          if (!clock_.may_go_on()) throw Stopped();
        });
      }
      return true;
    } catch (const Stopped&) {
      say(fmt::format("Stopped by {} while the objective was checked. {}.", stop_cause(),
                      kResumable));
      return false;
    }
  }

  /// Before anything is written, so that the user can still correct a command.
  bool try_new_objectives() {
    for (int p = 0; p < std::ssize(experiment_.problems); ++p) {
      const Problem& problem = experiment_.problems[p].problem;
      const auto has_work = [&](const Summary& s) {
        return s.id.problem == problem.name && s.candidates > 0;
      };
      if (!problem.user || std::ranges::any_of(store_.summaries(), has_work) ||
          std::ranges::count(store_.pilot().runs, problem.name, &PilotRun::problem) > 0) {
        continue;
      }
      if (!try_objective(experiment_, p, pool_, setup(), [&] { return clock_.may_go_on(); })) {
        say("Stopped before the objective gave its first value.");
        return false;
      }
    }
    return true;
  }

  /// False if stopped early.
  bool pilot() {
    experiment_ = store_.experiment();
    if (awaits_pilot(experiment_)) say("Pilot: running the CMA-ES to find targets.");
    PilotResults results = store_.pilot();
    Progress progress(0);
    const PilotWatcher watcher{[&](const PilotResults& more) { store_.add_to_pilot(more); },
                               [&](double share) {
                                 store_.commit(job());
                                 if (progress.is_due()) progress.show(share, "pilot");
                                 return clock_.may_go_on();
                               },
                               [&](const FailureTally& failures) { failures_.add(failures); }};
    bool complete = false;
    try {
      complete = run_pilot(experiment_, pool_, setup(), results, watcher);
    } catch (...) {
      store_.set_pilot(results);
      store_.commit(job());
      throw;
    }
    store_.set_pilot(results);
    experiment_ = store_.experiment();
    return complete;
  }

  /// False if stopped early.
  bool work() try {
    const bool complete = pilot() && run_study();
    report_failures();
    const bool is_large = store_.bytes() > kLargestQuickWrite;
    if (is_large && !complete) {
      store_.suspend(job());
    } else {
      if (is_large) say(fmt::format("Writing {} to {}.", size_text(store_.bytes()), output_));
      if (store_.publish(job(), [&] { return is_large && stop_signal(); }) && complete) return true;
    }
    say(fmt::format("Stopped by {} at {:.0f}%. {}.", stop_cause(),
                    std::floor(100 * store_.results().progress()), kResumable));
    return false;
  } catch (const std::runtime_error& error) {
    if (store_.withdraw()) throw;
    throw std::runtime_error(fmt::format("{}. {}", error.what(), kResumable));
  }

  bool run_study() {
    const double share = store_.results().progress();
    say(fmt::format(
        "{} {} on {}.",
        store_.is_resumed() ? fmt::format("Resuming at {:.0f}%:", std::floor(100 * share))
                            : "Tuning:",
        counted(std::ssize(store_.summaries()), "repetition"),
        pool_.ranks() > 1 ? counted(pool_.ranks(), "rank") : counted(pool_.threads(), "thread")));
    Progress progress(share);
    Study study(experiment_, store_.summaries(), store_, pool_.workers(), [&](const Study& now) {
      store_.commit(job());
      if (progress.is_due()) progress.show(now.progress(), progress_detail(experiment_, now));
      return clock_.may_go_on();
    });
    pool_.run(setup(), study);
    failures_.add(study.failures());
    return study.complete();
  }

  void report_failures() const {
    for (const auto& [problem, failed] : failures_.entries()) {
      say(fmt::format(
          "In this job, {} of problem {} failed, and ranked last. On one, the objective {}",
          counted(failed.count, "point"), in_quotes(problem), failed.reason));
    }
  }

  std::string started_ = utc_now();
  Pool& pool_;
  JobClock clock_;
  std::filesystem::path origin_;
  std::string output_;
  bool same_objective_;
  Store store_;
  Experiment experiment_;
  FailureTally failures_;
};

void print_dry_run(const Arguments& arguments) {
  const std::filesystem::path origin = arguments.text("EXPERIMENT");
  const Experiment experiment = read_experiment(origin);
  double done = 0;
  if (arguments.has("--output")) {
    done = Store(arguments.text("--output"), experiment, origin).results().progress();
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
  if (!arguments.has("--dry-run")) return TuneJob(arguments, clock, pool).run();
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
      .make_worker = make_tune_worker,
      .prepare = prepare_tune};
}

}  // namespace cmatune
