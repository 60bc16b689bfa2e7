// What `show` and `report` say alike about a record.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "minimize/report/record.hpp"

namespace cmatune {

/// A sentence on how far the run has come.
std::string state_text(const Record& record);

/// Labels and values: the problem, the best value, and what went wrong. Without the best point.
std::vector<std::pair<std::string, std::string>> facts_of(const Record& record);

}  // namespace cmatune
