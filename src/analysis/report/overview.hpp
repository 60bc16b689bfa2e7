#pragma once

#include "analysis/page/page.hpp"
#include "analysis/report/figures.hpp"

namespace cmatune {

/// All problems at a glance: their verdicts, their gains, and which tuner did best.
void add_overview(Page& page, Findings problems);

}  // namespace cmatune
