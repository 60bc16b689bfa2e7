#include "cli/job_host.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdio>
#include <ctime>

#include "base/units.hpp"

namespace cmatune {

TerminalJob::TerminalJob(const Arguments& arguments, const Pool& pool)
    : clock_(arguments), output_(arguments.text("--output")), pool_(pool) {}

JobHost TerminalJob::host() {
  const auto job = [this, started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))] {
    return Job{.started = started,
               .version = CMATUNE_VERSION,
               .hosts = fmt::to_string(fmt::join(pool_.hosts(), ",")),
               .instruction_sets = fmt::to_string(fmt::join(pool_.instruction_sets(), ",")),
               .ranks = pool_.ranks(),
               .threads = pool_.threads(),
               .seconds = clock_.elapsed()};
  };
  return {job, [this](const std::string& line) { say(line); },
          [] { return stop_signal().has_value(); }};
}

void TerminalJob::say(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

ExitStatus TerminalJob::run(const std::function<JobEnding()>& job,
                            const std::function<bool()>& abandon,
                            const std::function<double()>& progress) {
  constexpr std::string_view kKept =
      "What was done so far is kept, and the same command resumes the job";
  JobEnding ending{};
  try {
    ending = job();
  } catch (const std::runtime_error& error) {
    end_phase();
    if (!abandon()) throw;
    throw std::runtime_error(fmt::format("{}. {}", error.what(), kKept));
  }
  switch (ending) {
    case JobEnding::complete:
      say(fmt::format("Wrote {} after {}.", output_, duration_text(clock_.elapsed())));
      return ExitStatus::done;
    case JobEnding::was_complete:
      say(fmt::format("{} already holds these results.", output_));
      return ExitStatus::done;
    case JobEnding::stopped_checking:
      say(fmt::format("Stopped by {} while the objective was checked. {}.", stop_cause(), kKept));
      break;
    case JobEnding::stopped_trying:
      say("Stopped before the objective gave its first value.");
      break;
    case JobEnding::stopped:
      say(fmt::format("Stopped by {} at {:.0f}%. {}.", stop_cause(), std::floor(100 * progress()),
                      kKept));
  }
  return ExitStatus::stopped;
}

}  // namespace cmatune
