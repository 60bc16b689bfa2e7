// Only for a caller that still writes a report's files itself. Others include study_report.hpp, and
// give the report to ReportOutput of page/report_output.hpp.
#pragma once

#include "analysis/report/study_report.hpp"

namespace cmatune {

using Figure = Report::SavedFigure;

}  // namespace cmatune
