#include "base/units.hpp"

#include <fmt/format.h>

#include <cmath>

namespace cmatune {

std::string duration_text(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f}s", seconds);
  const double whole = std::round(seconds);
  if (whole < 60) return fmt::format("{:.0f}s", whole);
  const double minutes = std::floor(whole / 60);
  if (minutes < 60) return fmt::format("{:.0f}m{:02.0f}s", minutes, std::fmod(whole, 60));
  return fmt::format("{:.0f}h{:02.0f}m", std::floor(minutes / 60), std::fmod(minutes, 60));
}

std::string size_text(double bytes) {
  for (const char* unit : {"kB", "MB", "GB"}) {
    bytes /= 1000;
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
  }
  return fmt::format("{:.1f} TB", bytes / 1000);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace cmatune
