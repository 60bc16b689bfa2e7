#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "benchmark/summary/summary.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "cmatune/error.hpp"
#include "minimize/report/record.hpp"
#include "storage/stored_log.hpp"

namespace cmatune {
namespace {

std::string state_text(const Results& results) {
  const Overview& overview = results.overview();
  const std::string time = time_spent_text(overview.jobs);
  if (results.complete()) return fmt::format("Complete, after {}.", time);
  return fmt::format("{}: {:.0f}% done, {} of {} complete, after {}.{}",
                     results.running() ? "Running" : "Stopped",
                     std::floor(100 * results.progress()),
                     std::ranges::count_if(overview.summaries, &Summary::complete),
                     counted(std::ssize(overview.summaries), "repetition"), time,
                     results.running() ? "" : " The same tune command resumes it.");
}

void show_study(const Arguments& arguments) {
  Results results(arguments.text("FILE"));
  if (arguments.has("--problem")) {
    throw InputError(fmt::format("show takes --problem only for a benchmark, and {} is a study",
                                 arguments.text("FILE")));
  }
  if (arguments.has("--json")) return fmt::print("{}", summary_json(results));
  fmt::print("{}\n\n{}", state_text(results), summary_text(results));
}

void show_benchmark(const Arguments& arguments) {
  const Benchmark benchmark = benchmark_of(arguments);
  const Runtimes runtimes = runtimes_to_compare(benchmark, arguments);
  if (arguments.has("--json")) return fmt::print("{}", benchmark_json(benchmark, runtimes));
  const SummaryDetail detail = arguments.has("--ert") ? SummaryDetail::erts : SummaryDetail::ecdfs;
  fmt::print("{}\n\n{}", benchmark_state(benchmark), benchmark_text(runtimes, detail));
}

void show_record(const Arguments& arguments) {
  const Record record = read_record(arguments.text("FILE"));
  fmt::print("{}", arguments.has("--json") ? summary_json(record) : summary_text(record));
}

ExitStatus run_show(const Arguments& arguments) {
  switch (kind_of_file(arguments)) {
    case FileKind::study:
      show_study(arguments);
      break;
    case FileKind::benchmark:
      show_benchmark(arguments);
      break;
    case FileKind::record:
      show_record(arguments);
  }
  return ExitStatus::done;
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .summary = "Prints the progress and results of a job, also while it runs",
          .example = "cmatune show f20.h5 --json",
          .options = {file_option(),
                      {"--json", "", "Print one JSON document, with every repetition or function"},
                      {"--ert", "", "For a benchmark: also a table of ERTs for each function"},
                      {"--problem", "NAME", "For a benchmark: only this problem"},
                      compare_option()},
          .run = run_show};
}

}  // namespace cmatune
