#pragma once

#include <string>

#include "analysis/report/findings.hpp"

namespace cmatune {

/// The tuned settings of one problem and what they gain, as HTML.
std::string answer_card(const Experiment& experiment, const ProblemFindings& findings);

}  // namespace cmatune
