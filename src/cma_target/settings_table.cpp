#include "cma_target/settings_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cma_target/csv_header.hpp"
#include "cmatune/error.hpp"
#include "input/spelling.hpp"

namespace cmatune {
namespace {

/// The whole number that a cell such as "1,024" is, if its mark separates thousands.
std::optional<double> grouped_reading(std::string_view cell, char separator) {
  const std::size_t lead = cell.find_first_not_of("0123456789");
  if (lead == 0 || lead > 3 || cell.size() < lead + 4 || cell[0] == '0') return {};
  const std::string_view mark = cell.substr(lead, cell.size() - lead - 3);
  const std::string_view tail = cell.substr(cell.size() - 3);
  constexpr std::array<std::string_view, 5> kMarks{",", "'", " ", "\u00A0", "\u202F"};
  // A point does so only where decimal commas are at home.
  const bool groups = mark == "." ? separator == ';' : std::ranges::count(kMarks, mark) > 0;
  if (!groups || tail.find_first_not_of("0123456789") != std::string_view::npos) return {};
  return parse_number(std::string(cell.substr(0, lead)).append(tail));
}

/// As spreadsheets label the rows that sum up a table.
bool is_summary_label(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kWords{"total", "totals",  "subtotal", "grandtotal",
                                                   "sum",   "average", "mean"};
  return std::ranges::count(kWords, bare_name(cell)) > 0;
}

}  // namespace

class SettingsTable::Reader {
 public:
  Reader(std::istream& input, std::string name, Notice notice)
      : lines_(input, std::move(name)),
        header_(read_csv_header(lines_)),
        notice_(std::move(notice)) {}

  [[nodiscard]] const std::vector<std::string>& columns() const { return header_.names; }

  std::optional<SettingsRow> next() {
    while (lines_.advance()) {
      std::optional<SettingsRow> row = lines_.looks_like_comment() ? read_commented() : read_row();
      if (!row) continue;
      has_rows_ = true;
      return row;
    }
    return {};
  }

 private:
  std::optional<SettingsRow> read_row() {
    SettingsRow row;
    row.cells.reserve(columns().size());
    lines_.split(header_.separator, row.cells);
    if (is_blank(row.cells)) return {};
    if (has_rows_ && sums_up(row.cells)) {
      tell(lines_.located(fmt::format(
          "skipped {}, which seems to sum up the rows above; to score it, give it another label",
          in_quotes(lines_.text()))));
      return {};
    }
    fit_to_header(row.cells);
    if (row.cells == columns()) return {};  // Files joined end to end repeat the header.
    for (std::size_t i = 0; i < row.cells.size(); ++i) read_cell(i, row.cells[i], row.settings);
    return row;
  }

  /// Where rows begin with a label, a line is no comment if it reads as a row.
  std::optional<SettingsRow> read_commented() {
    std::vector<std::string> cells;
    const bool closed = split_cells(lines_.text(), header_.separator, cells);
    if (header_.parameters.front() != nullptr || !closed || cells.size() < 2) return {};
    try {
      return read_row();
    } catch (const InputError& error) {
      tell(fmt::format("{}. The line is skipped as a comment", error.what()));
      return {};
    }
  }

  /// Such a row has no other text among its labels, unlike that of a problem named "sum".
  [[nodiscard]] bool sums_up(const std::vector<std::string>& cells) const {
    bool found = false;
    for (std::size_t i = 0; i < std::min(cells.size(), columns().size()); ++i) {
      if (is_summary_label(cells[i])) {
        found = true;
      } else if (header_.parameters[i] == nullptr && !cells[i].empty() &&
                 !parse_decimal(cells[i])) {
        return false;
      }
    }
    return found;
  }

  void tell(const std::string& message) const {
    if (notice_) notice_(message);
  }

  [[nodiscard]] bool is_blank(const std::vector<std::string>& cells) const {
    // CSV writers spell a row of one empty cell "" to tell it from a blank line.
    if (columns().size() == 1 && lines_.text() == "\"\"") return false;
    return std::ranges::all_of(cells, &std::string::empty);
  }

  void fit_to_header(std::vector<std::string>& cells) const {
    while (cells.size() > columns().size() && cells.back().empty()) cells.pop_back();
    if (cells.size() == columns().size()) return;
    const bool comma_may_be_decimal = header_.separator == ',' && cells.size() > columns().size();
    lines_.fail(fmt::format("the row {} has {} cells, but the header has {}{}",
                            in_quotes(lines_.text()), cells.size(), columns().size(),
                            comma_may_be_decimal ? "; write decimals with a point" : ""));
  }

  void read_cell(std::size_t column, std::string& cell, Configuration& settings) const {
    const Parameter* parameter = header_.parameters[column];
    if (parameter == nullptr) {
      // Only an index, which comes before all named columns, may go without a name.
      const auto names = std::span(columns()).first(column + 1);
      if (cell.empty() || !names.back().empty() ||
          std::ranges::all_of(names, &std::string::empty)) {
        return;
      }
      lines_.fail(fmt::format("column {} holds {} but has no name", column + 1, in_quotes(cell)));
    }
    if (parameter->kind != ParameterKind::choice) make_plain_number(*parameter, cell);
    try {
      parameter->set(settings, parse_value(*parameter, cell));
    } catch (const InputError& error) {
      lines_.fail(error.what());
    }
  }

  /// Rewrites decimal commas and separated thousands.
  void make_plain_number(const Parameter& parameter, std::string& cell) const {
    const auto as_decimal = parse_decimal(cell);
    const auto grouped = grouped_reading(cell, header_.separator);
    if (!grouped || *grouped > parameter.max) {
      if (as_decimal) std::ranges::replace(cell, ',', '.');
    } else if (as_decimal && (parameter.kind == ParameterKind::real || cell.ends_with("000"))) {
      lines_.fail(fmt::format("{} is {}, which can mean {} or {}; write one of those",
                              parameter.name, in_quotes(cell), *as_decimal, *grouped));
    } else {
      cell = fmt::to_string(*grouped);
    }
  }

  CsvLines lines_;
  CsvHeader header_;
  Notice notice_;
  bool has_rows_ = false;
};

SettingsTable::SettingsTable(std::istream& input, std::string name, Notice notice)
    : reader_(std::make_unique<Reader>(input, std::move(name), std::move(notice))) {}

SettingsTable::~SettingsTable() = default;

const std::vector<std::string>& SettingsTable::columns() const { return reader_->columns(); }

std::optional<SettingsRow> SettingsTable::next() { return reader_->next(); }

}  // namespace cmatune
