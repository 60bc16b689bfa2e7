// The results of a study as `tune` and `show` print them.
#pragma once

#include <string>

#include "storage/results.hpp"

namespace cmatune {

/// For each problem: a table of its tuners if it was tuned several times, then the best settings.
std::string summary_text(Results& results);

std::string summary_json(Results& results);

}  // namespace cmatune
