// The colours and lines that figures share.
#pragma once

#include <cstddef>

#include "analysis/plot/svg.hpp"

namespace cmatune::plot {

constexpr std::string_view kDarkBlue = "#0b5394";
constexpr std::string_view kLightBlue = "#a9cfea";

/// For a level to compare with, such as the score of the default settings.
constexpr Pen kLevelPen{kGrey, 1.3, "5 4"};
/// Broad and pale, for a curve that is drawn first and lies behind the others.
constexpr Pen kReferencePen{"#d9cba3", 6};

/// So many series can be told apart in print, without colour.
constexpr std::size_t kDistinctPens = 12;

/// Further series differ from the first ones in their markers.
Pen series_pen(std::size_t series);

}  // namespace cmatune::plot
