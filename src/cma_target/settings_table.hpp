// Tables of settings, one per row, as people and spreadsheets save them.
#pragma once

#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "space/schema.hpp"

namespace cmatune {

struct SettingsRow {
  Configuration settings;
  /// One per column, to echo: unquoted and trimmed, a parameter's decimal comma made a point.
  std::vector<std::string> cells;
};

/// Throws InputError with the file's name, the line and the column.
class SettingsTable {
 public:
  /// Hears of each row that is skipped though it might have been meant for scoring.
  using Notice = std::function<void(const std::string&)>;

  /// Reads up to the header and no further. `name` is for messages.
  SettingsTable(std::istream& input, std::string name, Notice notice = {});
  ~SettingsTable();

  /// The header's cells, also those that name no parameter.
  [[nodiscard]] const std::vector<std::string>& columns() const;

  /// Reads no further than the row's own line, so it suits a pipe. Empty at the end of the input.
  std::optional<SettingsRow> next();

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace cmatune
