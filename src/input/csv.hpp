// Lines and cells of a CSV file (RFC 4180), with any separator and any line ending.
#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cmatune {

/// Splits a record into trimmed, unquoted cells. False if it ends inside quotes.
bool split_cells(std::string_view record, char separator, std::vector<std::string>& cells);

/// As `parse_number`, but the decimal mark may be a comma.
std::optional<double> parse_decimal(std::string_view cell);

/// Never reads past the end of the line it returns, so it does not stall on a pipe.
class CsvLines {
 public:
  /// `name` is for messages.
  CsvLines(std::istream& input, std::string name) : input_(input), name_(std::move(name)) {}

  /// False at the end of the input.
  bool advance();
  [[nodiscard]] const std::string& text() const { return text_; }

  /// A label may well start with #, so a comment has a space after it. A code fence counts too.
  [[nodiscard]] bool looks_like_comment() const;

  /// Splits the current line, and the following ones while a quote is open.
  void split(char separator, std::vector<std::string>& cells);

  /// The message after the file's name and the current line's number.
  [[nodiscard]] std::string located(std::string_view message) const;
  /// Throws that as an InputError.
  [[noreturn]] void fail(std::string_view message) const;

 private:
  bool append_line();

  std::istream& input_;
  std::string name_;
  std::string text_;
  std::int64_t lines_read_ = 0;
  std::int64_t number_ = 0;
  bool after_return_ = false;
};

/// The text as a cell of a comma-separated file: quoted where needed, and behind an apostrophe if
/// a spreadsheet would take it for a formula.
std::string csv_cell(std::string_view text);

}  // namespace cmatune
