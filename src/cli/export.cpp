#include <fmt/format.h>

#include <cstdint>
#include <limits>

#include "analysis/export/exports.hpp"
#include "base/text.hpp"
#include "benchmark/export.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "minimize/report/record.hpp"
#include "replay/exports.hpp"
#include "study/plan.hpp"
#include "study/witnesses.hpp"

namespace cmatune {
namespace {

enum class ExportFormat { csv, toml, ioh, trace };

ExportFormat export_format(const Arguments& arguments) {
  const std::string& name = arguments.text("--format");
  if (same_word(name, "trace")) return ExportFormat::trace;
  for (const char* option : {"--candidate", "--validation", "--run"}) {
    if (arguments.has(option)) throw InputError(fmt::format("{} needs --format trace", option));
  }
  if (same_word(name, "csv")) return ExportFormat::csv;
  if (same_word(name, "toml")) return ExportFormat::toml;
  if (same_word(name, "ioh")) return ExportFormat::ioh;
  throw InputError(fmt::format("--format is {}; allowed: csv, toml, ioh, trace", in_quotes(name)));
}

RunAddress run_address(const Arguments& arguments) {
  const auto index = [&](const char* option) -> std::optional<std::int64_t> {
    if (!arguments.has(option)) return {};
    return arguments.integer(option, 0, std::numeric_limits<int>::max());
  };
  const std::int64_t run = index("--run").value_or(0);
  if (!arguments.has("--validation")) return {Phase::tuning, index("--candidate"), run};
  if (arguments.has("--candidate")) throw InputError("give --candidate or --validation, not both");
  return {Phase::validation, index("--validation"), run};
}

void require_leave_to_run(const Arguments& arguments, const TuningProblem& problem) {
  cma_problems(*problem.own);  // Only runs of the CMA-ES can be replayed.
  if (may_run(arguments, problem)) return;
  throw InputError(
      fmt::format("--format {} replays runs, and the objective of {} is code that {} names; give "
                  "--run-objective if you trust the file",
                  arguments.text("--format"), in_quotes(problem.name), arguments.text("FILE")));
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "cmatune: {}\n", warning);
}

void export_study(const Arguments& arguments, Pool& pool) {
  const ExportFormat format = export_format(arguments);
  const Selection selection = selection_of(arguments);
  StoredStudy study = study_of(arguments);
  if (format == ExportFormat::ioh) {
    for (const ProblemSelection& problem : study.select(selection)) {
      require_leave_to_run(arguments, *problem.entry);
    }
    const OutputFolder folder(output_of(arguments, "--output"));
    return print_warnings(export_ioh(study, selection, pool, folder));
  }
  OutputFile output(output_of(arguments, "--output"));
  if (format == ExportFormat::csv) {
    export_candidates(study, selection, output);
  } else if (format == ExportFormat::toml) {
    output.write(tuned_settings_toml(study, selection));
  } else {
    const Summary& summary = study.tuned_repetition(selection);
    require_leave_to_run(arguments, problem_of(study.experiment(), summary.id));
    export_trace(study, summary, run_address(arguments), output);
  }
  output.commit();
}

LogFormat log_format(const std::string& name) {
  if (same_word(name, "coco")) return LogFormat::coco;
  if (same_word(name, "ioh")) return LogFormat::ioh;
  throw InputError(
      fmt::format("--format is {}; allowed for a benchmark: coco, ioh, csv", in_quotes(name)));
}

void export_benchmark(const Arguments& arguments, Pool& pool) {
  const Benchmark benchmark = benchmark_of(arguments);
  const Runtimes runtimes = runtimes_of(benchmark, arguments.optional_text("--problem"));
  if (same_word(arguments.text("--format"), "csv")) {
    OutputFile output(output_of(arguments, "--output"));
    export_runs(runtimes, output);
    return output.commit();
  }
  const LogFormat format = log_format(arguments.text("--format"));
  const OutputFolder folder(output_of(arguments, "--output"));
  std::vector<std::string> warnings;
  const LogSource replay = [&](const Section& section, std::size_t settings) {
    if (settings == 0 && !arguments.has("--same-objective")) {
      require_same_objective(problem_of(benchmark.experiment, {section.problem}),
                             benchmark.header.pilot.witnesses, arguments.text("FILE"));
    }
    return replayed_log(benchmark, section, settings, pool, warnings);
  };
  folder.write(log_files(runtimes, format, arguments.has("--run-objective") ? replay : stored_log,
                         warnings));
  print_warnings(warnings);
}

ExitStatus run_export(const Arguments& arguments, Pool& pool) {
  switch (kind_of_file(arguments)) {
    case FileKind::study:
      export_study(arguments, pool);
      break;
    case FileKind::benchmark:
      export_benchmark(arguments, pool);
      break;
    case FileKind::record:
      export_record(read_record(arguments.text("FILE")), arguments.text("--format"),
                    output_of(arguments, "--output"));
  }
  return ExitStatus::done;
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .summary =
              "Writes candidates, settings, runs for COCO or IOHprofiler, or the trace of one run",
          .example = "cmatune export f20.h5 --format toml --output tuned.toml",
          .options = with_analysis_options(
              {{"--format", "FORMAT",
                "csv: all candidates. toml: the tuned settings. ioh: runs of the tuned and the "
                "default settings, for IOHanalyzer. trace: each generation of one inner run. Of a "
                "benchmark: its runs, as coco, ioh or csv. Of minimize: csv or toml",
                true},
               {"--output", "PATH", "A file, or - for standard output; for ioh and coco, a folder",
                true},
               force_option(),
               {"--candidate", "N", "For trace: this candidate; by default, the tuned one"},
               {"--validation", "N", "For trace: this validation, in place of a candidate"},
               {"--run", "N", "For trace: this one of its runs; by default, 0"}},
              file_option()),
          .run_on_pool = run_export,
          .make_worker = make_replay_worker};
}

}  // namespace cmatune
