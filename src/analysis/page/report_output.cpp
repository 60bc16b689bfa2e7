#include "analysis/page/report_output.hpp"

#include <utility>

namespace cmatune {

ReportOutput::ReportOutput(OutputPath page, const std::optional<OutputPath>& figures)
    : page_(std::move(page)) {
  // Before the page, which may go into this folder.
  if (figures) figures_.emplace(*figures);
  const OutputFile checked_before_the_work(page_);
}

void ReportOutput::write(const Report& report) const {
  const auto write_page = [&] {
    OutputFile page(page_);
    page.write(report.html);
    page.commit();
  };
  // A file stands or falls with the figures. A pipe may block, and Ctrl-C must work then.
  if (figures_ && page_.path != "-") {
    figures_->write(report.figures, write_page);
  } else {
    write_page();
    if (figures_) figures_->write(report.figures);
  }
}

}  // namespace cmatune
