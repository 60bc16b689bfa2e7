#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"

namespace cmatune {
namespace {

std::string state_text(const Results& results) {
  const Overview& overview = results.overview();
  double seconds = 0;
  for (const Job& job : overview.jobs) seconds += job.seconds;
  const std::string time =
      fmt::format("{} in {}", duration_text(seconds), counted(std::ssize(overview.jobs), "job"));
  if (results.complete()) return fmt::format("Complete, after {}.", time);
  return fmt::format("{}: {:.0f}% done, {} of {} complete, after {}.{}",
                     results.running() ? "Running" : "Stopped",
                     std::floor(100 * results.progress()),
                     std::ranges::count_if(overview.summaries, &Summary::complete),
                     counted(std::ssize(overview.summaries), "repetition"), time,
                     results.running() ? "" : " The same tune command resumes it.");
}

ExitStatus run_show(const Arguments& arguments) {
  Results results(arguments.text("FILE"));
  if (arguments.has("--json")) {
    fmt::print("{}", summary_json(results));
  } else {
    fmt::print("{}\n\n{}", state_text(results), summary_text(results));
  }
  return ExitStatus::done;
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .summary = "Prints the progress and results of a job, also while it runs",
          .example = "cmatune show f20.h5 --json",
          .options = {{"FILE", "", "What tune was given as --output", true},
                      {"--json", "", "Print one JSON document, with every repetition"}},
          .run = run_show};
}

}  // namespace cmatune
