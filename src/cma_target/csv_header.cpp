#include "cma_target/csv_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "base/text.hpp"
#include "input/spelling.hpp"

namespace cmatune {
namespace {

constexpr int kMostTitleRows = 20;

/// A column with one of these words in its name is passed on. Any other unknown column may be a
/// parameter by another name, such as "popsize", and scoring its default would mislead.
constexpr std::array<std::string_view, 26> kLabelWords{
    "id",    "name",    "label", "note",       "comment",   "remark",     "description",
    "index", "unnamed", "row",   "number",     "date",      "config",     "configuration",
    "trial", "problem", "tuner", "repetition", "candidate", "generation", "evaluations",
    "auc",   "stderr",  "rank",  "final",      "score"};

bool is_label(std::string_view name) {
  const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
  for (auto word = name.begin(); word != name.end();) {
    const auto end = std::find_if_not(word, name.end(), is_letter);
    const std::string bare = bare_name({word, end});
    for (const std::string_view label : kLabelWords) {
      if (bare == label || bare == std::string(label) + 's') return true;
    }
    word = std::find_if(end, name.end(), is_letter);
  }
  return name == "#";
}

/// How much the cells look like a header; 0 if not at all.
int header_likeness(const std::vector<std::string>& cells) {
  const std::vector<std::string_view> names = cma_schema().names();
  int likeness = 0;
  for (const std::string& cell : cells) {
    likeness += parameter_named(cell) ? 2 : nearest_name(cell, names) ? 1 : 0;
  }
  return likeness;
}

/// The separator that makes the line most like a header. Empty if none makes it one.
std::optional<char> header_separator(std::string_view line, std::string_view separators) {
  std::optional<char> best;
  int most = 0;
  std::vector<std::string> cells;
  for (const char separator : separators) {
    split_cells(line, separator, cells);
    // "lambda," has two columns, though its letters alone spell a parameter.
    const int likeness = 2 * header_likeness(cells);
    const int points = likeness + (likeness > 0 && cells.size() > 1 ? 1 : 0);
    if (points <= most) continue;
    most = points;
    best = cells.size() > 1 ? separator : CsvHeader::kNoSeparator;
  }
  return best;
}

[[noreturn]] void refuse_column(const CsvLines& lines, std::string_view name) {
  const std::vector<std::string_view> names = cma_schema().names();
  lines.fail(fmt::format(
      "unknown column {}{}; allowed: {}. To pass a column on unread, put one of the words id, "
      "name, label or note in its name",
      in_quotes(name), spelling_hint(name, names), fmt::join(names, ", ")));
}

CsvHeader split_header(CsvLines& lines, char separator) {
  CsvHeader header{.separator = separator};
  lines.split(separator, header.names);
  while (header.names.back().empty()) header.names.pop_back();
  for (const std::string& name : header.names) {
    const Parameter* parameter = parameter_named(name);
    if (parameter == nullptr && !name.empty() && !is_label(name)) refuse_column(lines, name);
    if (parameter != nullptr && std::ranges::count(header.parameters, parameter) > 0) {
      lines.fail(fmt::format("the column {} appears twice", parameter->name));
    }
    header.parameters.push_back(parameter);
  }
  return header;
}

bool holds_only_numbers(std::string_view line) {
  return line.find_first_not_of("0123456789.,;|+-eE\" \t") == std::string_view::npos;
}

}  // namespace

const Parameter* parameter_named(std::string_view name) {
  const std::string bare = bare_name(name);
  for (const Parameter& parameter : cma_schema().parameters) {
    if (bare_name(parameter.name) == bare) return &parameter;
  }
  return nullptr;
}

CsvHeader read_csv_header(CsvLines& lines) {
  std::string separators = ",;\t|";
  std::vector<std::string> titles;
  while (std::ssize(titles) <= kMostTitleRows && lines.advance()) {
    const std::string_view line = lines.text();
    if (line.find_first_not_of(",;|\" \t") == std::string_view::npos) continue;
    if (line.starts_with("```")) continue;
    const std::size_t start = line.starts_with('"') ? 1 : 0;
    if (line.size() > start + 4 && same_word(line.substr(start, 4), "sep=")) {
      separators = line.substr(start + 4, 1);
      continue;
    }
    if (const auto separator = header_separator(line, separators)) {
      return split_header(lines, *separator);
    }
    titles.emplace_back(line);
    // The data has begun. A program on a pipe waits for an answer, so do not read on.
    if (holds_only_numbers(line)) break;
  }
  lines.fail(fmt::format("no header so far{}; allowed: a row with some of the names {}",
                         titles.empty() ? "" : ", only " + in_quotes(titles[0]),
                         fmt::join(cma_schema().names(), ", ")));
}

}  // namespace cmatune
