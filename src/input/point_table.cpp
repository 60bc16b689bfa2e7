#include "input/point_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "input/spelling.hpp"

namespace cmatune {
namespace {

/// A space stands for any blanks. A line has one kind of separator, so that "1,5 2,5" is refused
/// and not read as four numbers.
char separator_of(std::string_view line) {
  const auto has = [&](auto part) { return line.find(part) != std::string_view::npos; };
  if (has(';')) return ';';
  if (has('|')) return '|';
  if (!has(',') || has("\" \"")) return ' ';
  return has('\t') && !has(",\t") && !has("\t,") && !has(", ") ? ' ' : ',';
}

bool is_name(const std::string& cell) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == ' '; };
  return !cell.empty() && std::isalpha(static_cast<unsigned char>(cell.front())) != 0 &&
         std::ranges::all_of(cell, fits) && !parse_number(cell);
}

}  // namespace

std::span<const double> PointTable::next() {
  point_.clear();
  while (point_.empty() && lines_.advance()) {
    if (lines_.looks_like_comment()) continue;
    split_line();
    if (cells_.empty()) continue;
    if (!std::exchange(has_rows_, true) && std::ranges::all_of(cells_, is_name)) {
      check_header();
      continue;
    }
    for (const std::string& cell : cells_) {
      const std::optional<double> number = parse_decimal(cell);
      if (!number) {
        lines_.fail(fmt::format("coordinate {} is {}; allowed: a number, as in -1.5 or 2e-3",
                                point_.size() + 1, in_quotes(cell)));
      }
      point_.push_back(*number);
    }
    if (std::ssize(point_) != dimension_) {
      lines_.fail(fmt::format("the number of coordinates is {}; allowed: {}, the dimension",
                              point_.size(), dimension_));
    }
  }
  return point_;
}

void PointTable::split_line() {
  std::string_view line = trimmed(lines_.text());
  const char separator = separator_of(line);
  std::string without_tabs;
  if (line.find('\t') != std::string_view::npos) {
    std::ranges::replace(without_tabs = line, '\t', ' ');
    line = without_tabs;
  }
  if (!split_cells(line, separator, cells_)) lines_.fail("a quote is opened and never closed");
  if (separator == ' ') std::erase(cells_, "");
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

void PointTable::check_header() const {
  std::string names;
  for (const std::string& cell : cells_) names += bare_name(cell) + ' ';
  std::string from_zero;
  std::string from_one;
  for (int j = 0; j < dimension_; ++j) {
    from_zero += fmt::format("x{} ", j);
    from_one += fmt::format("x{} ", j + 1);
  }
  const std::string letters = std::string("x y z ").substr(0, 2 * dimension_);
  if (names == from_zero || names == from_one || names == letters) return;
  lines_.fail(fmt::format("the header is {}; allowed: none, or x1 to x{} in their order",
                          in_quotes(lines_.text()), dimension_));
}

}  // namespace cmatune
