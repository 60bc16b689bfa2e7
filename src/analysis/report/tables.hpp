// The parts of the page that are text, as HTML.
#pragma once

#include <string>

#include "analysis/report/figures.hpp"

namespace cmatune {

/// The tuned settings of one problem, and what they gain.
std::string answer_card(const Experiment& experiment, const ProblemFindings& problem);

/// One row per problem and tuner.
std::string tuners_html(Findings problems);

/// Says which analyses were not run, and how to get them; empty if all were.
std::string omissions_html(const Experiment& experiment, Findings problems);

}  // namespace cmatune
