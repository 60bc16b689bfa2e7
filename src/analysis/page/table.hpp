#pragma once

#include <string>
#include <utility>
#include <vector>

namespace cmatune {

/// A table of a page. All its strings are plain text. Where a screen is too narrow for it, each row
/// becomes a block in which every value stands under its heading.
struct PageTable {
  struct Column {
    std::string heading;
    bool is_text = false;  ///< Text is set left and wraps; numbers are set right.
  };

  struct Cell {
    std::string text;
    bool bold = false;
    std::string note;  ///< In small print below the text, such as its interval.
  };

  /// One cell per column. Missing ones at the end are empty.
  using Row = std::vector<Cell>;

  /// Rows under one heading, which may be empty.
  struct Group {
    std::string heading;
    std::vector<Row> rows;
  };

  static constexpr int kMostColumns = 40;

  std::vector<Column> columns;
  std::vector<Group> groups;

  /// To the last group.
  void add_row(Row row) {
    if (groups.empty()) groups.emplace_back();
    groups.back().rows.push_back(std::move(row));
  }
};

std::string html_of(const PageTable& table);

}  // namespace cmatune
