#include "input/csv.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cmatune/error.hpp"

namespace cmatune {
namespace {

constexpr std::size_t kLongestRecord = 100'000;
constexpr int kMostLinesInRecord = 100;

/// Moves the text up to the closing quote from `record` to `cell`. False if there is none.
bool take_quoted(std::string_view& record, std::string& cell) {
  while (true) {
    const std::size_t quote = record.find('"');
    if (quote == std::string_view::npos) return false;
    cell += record.substr(0, quote);
    record.remove_prefix(quote + 1);
    if (!record.starts_with('"')) return true;
    cell += '"';
    record.remove_prefix(1);
  }
}

}  // namespace

bool split_cells(std::string_view record, char separator, std::vector<std::string>& cells) {
  cells.clear();
  while (true) {
    std::string quoted;
    if (trimmed(record.substr(0, record.find(separator))).starts_with('"')) {
      record.remove_prefix(record.find('"') + 1);
      if (!take_quoted(record, quoted)) return false;
    }
    const std::size_t end = record.find(separator);
    cells.emplace_back(trimmed(quoted)).append(trimmed(record.substr(0, end)));
    if (end == std::string_view::npos) return true;
    record.remove_prefix(end + 1);
  }
}

std::optional<double> parse_decimal(std::string_view cell) {
  if (const std::optional<double> number = parse_number(cell)) return number;
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return parse_number(with_point);
}

bool CsvLines::append_line() {
  std::streambuf& bytes = *input_.rdbuf();
  constexpr int kEnd = std::streambuf::traits_type::eof();
  int byte = bytes.sbumpc();
  if (after_return_ && byte == '\n') byte = bytes.sbumpc();
  if (byte == kEnd) return false;
  ++lines_read_;
  for (; byte != kEnd && byte != '\n' && byte != '\r'; byte = bytes.sbumpc()) {
    if (byte == 0) fail("this is not UTF-8 text; save the table as \"CSV UTF-8\"");
    if (text_.size() == kLongestRecord) {
      fail(fmt::format("the row is too long; allowed: {} bytes", kLongestRecord));
    }
    text_ += static_cast<char>(byte);
  }
  after_return_ = byte == '\r';
  return true;
}

bool CsvLines::advance() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  text_.clear();
  number_ = lines_read_ + 1;
  const bool found = append_line();
  if (text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
  return found;
}

void CsvLines::split(char separator, std::vector<std::string>& cells) {
  while (!split_cells(text_, separator, cells)) {
    const bool room = lines_read_ - number_ < kMostLinesInRecord && text_.size() < kLongestRecord;
    text_ += '\n';
    if (!room || !append_line()) fail("a quote is opened and never closed");
  }
}

bool CsvLines::looks_like_comment() const {
  const std::string_view line = trimmed(text_);
  return line == "#" || line.starts_with("# ") || line.starts_with("```");
}

std::string CsvLines::located(std::string_view message) const {
  return fmt::format("{}, line {}: {}", name_, number_, message);
}

void CsvLines::fail(std::string_view message) const { throw InputError(located(message)); }

std::string csv_cell(std::string_view text) {
  std::string cell;
  if (text.find_first_of("=+-@\t\r") == 0 && !parse_number(text)) cell += '\'';
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  const bool plain = text.find_first_of(",;\"\t\r\n") == std::string_view::npos;
  return plain ? cell : '"' + cell + '"';
}

}  // namespace cmatune
