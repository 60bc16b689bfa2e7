// Which tuner did best, and how surely.
#pragma once

#include "analysis/page/page.hpp"
#include "analysis/report/figures.hpp"

namespace cmatune {

/// For each problem: who won, and a table of the tuners, also on held-out cases.
void add_tuner_tables(Page& page, Findings problems);

/// Over all problems on which every tuner has been validated. Adds nothing for a single tuner.
void add_overall_ranking(Page& page, Findings problems);

}  // namespace cmatune
