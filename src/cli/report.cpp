#include <optional>

#include "analysis/report/page.hpp"
#include "cli/analysis_options.hpp"
#include "cli/commands.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

ExitStatus run_report(const Arguments& arguments, Pool& pool) {
  const Selection selection = selection_of(arguments);
  StoredStudy study = study_of(arguments);
  // Before the page, which may go into this folder.
  std::optional<OutputFolder> folder;
  if (arguments.has("--figures")) folder.emplace(output_of(arguments, "--figures"));
  const OutputPath page_path = output_of(arguments, "--output");
  const OutputFile checked_before_the_work(page_path);
  const Report report =
      make_report(study, gather_findings(study, selection, pool, arguments.has("--run-objective")));
  const auto write_page = [&] {
    OutputFile page(page_path);
    page.write(report.html);
    page.commit();
  };
  std::vector<FolderFile> figures;
  figures.reserve(report.figures.size());
  for (const Figure& figure : report.figures) {
    figures.push_back({figure.name + ".svg", figure.drawing.svg});
  }
  // A file stands or falls with the figures. A pipe may block, and Ctrl-C must work then.
  if (folder && page_path.path != "-") {
    folder->write(figures, write_page);
  } else {
    write_page();
    if (folder) folder->write(figures);
  }
  return ExitStatus::done;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Writes figures and statistics as one HTML page, also of an unfinished job",
          .example = "cmatune report f20.h5 --output f20.html",
          .options = with_analysis_options({
              {"--output", "FILE", "The page, or - for standard output", true},
              {"--figures", "FOLDER", "Also write each figure there, as an SVG file"},
              force_option(),
          }),
          .run_on_pool = run_report,
          .make_worker = make_worker_from};
}

}  // namespace cmatune
