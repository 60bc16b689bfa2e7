#pragma once

#include <string>
#include <vector>

#include "cma/parameters.hpp"
#include "input/csv.hpp"

namespace cmatune {

/// The header of a table of settings.
struct CsvHeader {
  /// Stands for the separator of a table with one column; no line contains it.
  static constexpr char kNoSeparator = '\0';

  char separator = kNoSeparator;
  std::vector<std::string> names;
  /// One per name; null for a column that only labels its row.
  std::vector<const Parameter*> parameters;
};

/// Skips title rows and reads the first row that names a parameter. Throws InputError.
CsvHeader read_csv_header(CsvLines& lines);

/// The one that a column of this name holds, or null.
const Parameter* parameter_named(std::string_view name);

}  // namespace cmatune
