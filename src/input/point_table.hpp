#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "input/csv.hpp"

namespace cmatune {

/// Points, one per line, as people type them and spreadsheets save them.
class PointTable {
 public:
  /// `name` is for messages.
  PointTable(std::istream& input, std::string name, int dimension)
      : lines_(input, std::move(name)), dimension_(dimension) {}

  /// Reads no further than the point's own line, so it suits a pipe. Empty at the end of the input.
  /// Throws InputError.
  std::span<const double> next();

 private:
  void split_line();

  /// Columns are read by position, so other names may mean another order, or a column of labels.
  void check_header() const;

  CsvLines lines_;
  int dimension_;
  bool has_rows_ = false;
  std::vector<std::string> cells_;
  std::vector<double> point_;
};

}  // namespace cmatune
