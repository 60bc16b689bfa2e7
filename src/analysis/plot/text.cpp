#include "analysis/plot/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace cmatune::plot {
namespace {

/// The bytes that continue a character have no width, so no line ends inside one.
double width_in_ems(unsigned char byte) {
  if (byte >= 0xF0) return 1.3;
  if (byte >= 0xC0) return 1.05;
  if (byte >= 0x80) return 0;
  const auto is_one_of = [&](std::string_view some) { return some.find(byte) != some.npos; };
  if (is_one_of("MWmw@%")) return 1.02;
  if (is_one_of(" .,:;ijlt'()/fr-")) return 0.38;
  return (byte >= 'A' && byte <= 'Z') || is_one_of("&<>=+#") ? 0.78 : 0.6;
}

bool is_xml_character(char32_t code) {
  if (code < 0x20) return code == '\t' || code == '\n' || code == '\r';
  return code != 0xFFFE && code != 0xFFFF && code <= 0x10FFFF;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* const first = next;
    if (!is_xml_character(boost::locale::utf::utf_traits<char>::decode(next, text.end()))) {
      result += "\uFFFD";
      next = first + 1;
    } else if (std::string_view("&<>\"'").find(*first) == std::string_view::npos) {
      result.append(first, next);
    } else {
      result += fmt::format("&#{};", static_cast<int>(*first));
    }
  }
  return result;
}

double text_width(std::string_view text, double size) {
  double widest = 0;
  double ems = 0;
  for (const unsigned char byte : text) {
    ems = byte == '\n' ? 0 : ems + width_in_ems(byte);
    widest = std::max(widest, ems);
  }
  return widest * size;
}

std::string wrapped(std::string_view text, double size, double width) {
  std::string result;
  std::size_t line = 0;
  for (const char byte : text) {
    const double added = size * width_in_ems(byte);
    if (byte != '\n' && added > 0 && result.size() > line &&
        text_width(std::string_view(result).substr(line), size) + added > width) {
      const std::size_t gap = result.find_last_of(" _-/");
      const bool is_inside = byte != ' ' && gap != std::string::npos && gap > line;
      line = is_inside ? gap + 1 : result.size();
      if (result[line - 1] == ' ') result.erase(--line, 1);
      result.insert(line++, 1, '\n');
      if (byte == ' ') continue;
    }
    result += byte;
    if (byte == '\n') line = result.size();
  }
  return result;
}

int line_count(std::string_view text) {
  return text.empty() ? 0 : 1 + static_cast<int>(std::ranges::count(text, '\n'));
}

}  // namespace cmatune::plot
