#pragma once

#include <string>

namespace cmatune {

/// The style sheet of every report.
std::string page_style();

}  // namespace cmatune
