#include "logs/log_lines.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cmatune/error.hpp"

namespace cmatune {

LogLines::LogLines(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code unknown;
  if (is_regular_file(path_, unknown)) file_.open(path_, std::ios::binary);
  if (!file_.is_open()) throw InputError(fmt::format("cannot read the log {}", path_.string()));
}

bool LogLines::advance() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (std::getline(file_, line_)) {
    if (++number_ == 1 && line_.starts_with(kByteOrderMark)) line_.erase(0, kByteOrderMark.size());
    if (!text().empty()) return true;
  }
  return false;
}

std::string_view LogLines::text() const { return trimmed(line_); }

void LogLines::fail(std::string_view message) const {
  throw InputError(fmt::format("{}, line {}: {}", path_.string(), number_, message));
}

}  // namespace cmatune
