// Text in figures and pages.
#pragma once

#include <string>
#include <string_view>

namespace cmatune::plot {

/// As the text or an attribute's value in XML or HTML. What XML cannot hold, such as control
/// characters and bytes that are not UTF-8, becomes U+FFFD.
std::string escaped(std::string_view text);

/// Of the longest line, in pixels, on the safe side for the usual sans-serif fonts.
double text_width(std::string_view text, double size);

/// With line breaks, at spaces where it can, so that no line is wider. Nothing else is lost, since
/// two names may differ in any letter.
std::string wrapped(std::string_view text, double size, double width);

int line_count(std::string_view text);

/// From one line to the next, in units of the font's size.
constexpr double kLineHeight = 1.2;

}  // namespace cmatune::plot
