#pragma once

#include <span>
#include <string>

#include "storage/results.hpp"

namespace cmatune {

/// Compares the tuners on one problem, and again on its held-out cases, in under 100 columns.
/// `summaries` are that problem's.
std::string tuner_tables(Results& results, const TuningProblem& entry,
                         std::span<const Summary> summaries);

}  // namespace cmatune
