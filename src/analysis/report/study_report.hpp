#pragma once

#include "analysis/page/page.hpp"
#include "analysis/report/figures.hpp"

namespace cmatune {

Report make_report(const StoredStudy& study, Findings problems);

}  // namespace cmatune
