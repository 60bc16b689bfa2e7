#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace cmatune {

/// The lines of a log that are not blank, trimmed. An index lists all runs in one, of any length.
class LogLines {
 public:
  /// Throws InputError unless it is a plain file that can be read.
  explicit LogLines(std::filesystem::path path);

  /// False at the end of the file.
  bool advance();
  [[nodiscard]] std::string_view text() const;

  /// Throws an InputError that names the file and the line.
  [[noreturn]] void fail(std::string_view message) const;

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::string line_;
  std::int64_t number_ = 0;
};

}  // namespace cmatune
