#include <optional>

#include "analysis/page/report_output.hpp"
#include "analysis/report/study_report.hpp"
#include "benchmark/report/benchmark_report.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "minimize/report/record.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

ReportOutput report_output(const Arguments& arguments) {
  return {output_of(arguments, "--output"), arguments.has("--figures")
                                                ? std::optional(output_of(arguments, "--figures"))
                                                : std::nullopt};
}

void report_study(const Arguments& arguments, Pool& pool) {
  const Selection selection = selection_of(arguments);
  StoredStudy study = study_of(arguments);
  const ReportOutput output = report_output(arguments);
  output.write(make_report(
      study, gather_findings(study, selection, pool, arguments.has("--run-objective"))));
}

void report_benchmark(const Arguments& arguments) {
  const Benchmark benchmark = benchmark_of(arguments);
  const ReportOutput output = report_output(arguments);
  output.write(make_report(benchmark, runtimes_to_compare(benchmark, arguments)));
}

void report_record(const Arguments& arguments) {
  const Record record = read_record(arguments.text("FILE"));
  report_output(arguments).write(make_report(record));
}

ExitStatus run_report(const Arguments& arguments, Pool& pool) {
  switch (kind_of_file(arguments)) {
    case FileKind::study:
      report_study(arguments, pool);
      break;
    case FileKind::benchmark:
      report_benchmark(arguments);
      break;
    case FileKind::record:
      report_record(arguments);
  }
  return ExitStatus::done;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Writes figures and statistics as one HTML page, also of an unfinished job",
          .example = "cmatune report f20.h5 --output f20.html",
          .options = with_analysis_options(
              {{"--output", "FILE", "The page, or - for standard output", true},
               {"--figures", "FOLDER", "Also write each figure there, as an SVG file"},
               force_option(),
               compare_option()},
              file_option()),
          .run_on_pool = run_report,
          .make_worker = make_worker_from};
}

}  // namespace cmatune
