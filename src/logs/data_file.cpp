#include "logs/data_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "logs/log_lines.hpp"

namespace cmatune {
namespace {

/// Of the best value so far, in every format whose header does not name a column raw_y.
constexpr std::size_t kUsualColumn = 2;

std::vector<std::string_view> words_in(std::string_view line) {
  std::vector<std::string_view> words;
  while (!(line = trimmed(line)).empty()) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
    line.remove_prefix(words.back().size());
  }
  return words;
}

void add_row(LoggedRun& run, std::int64_t evaluation, double value) {
  const double error = std::isnan(value) ? std::numeric_limits<double>::infinity() : value;
  run.evaluations = evaluation;
  if (!run.errors.empty() && error >= run.errors.back()) return;
  run.improved_at.push_back(evaluation);
  run.errors.push_back(error);
}

}  // namespace

std::vector<LoggedRun> read_data_file(const std::filesystem::path& path) {
  LogLines lines(path);
  std::vector<LoggedRun> runs;
  std::size_t column = kUsualColumn;
  bool follows_header = true;
  while (lines.advance()) {
    const std::vector<std::string_view> words = words_in(lines.text());

    if (words[0].starts_with('%') || words[0].starts_with('"') || words[0] == "evaluations") {
      const auto named = std::ranges::find(words, "raw_y");
      column = named == words.end() ? kUsualColumn : named - words.begin();
      follows_header = true;
      continue;
    }
    if (std::exchange(follows_header, false)) runs.emplace_back();
    const std::int64_t least = std::max<std::int64_t>(runs.back().evaluations, 1);
    const std::optional<std::int64_t> evaluation = parse_whole(words[0]);
    const auto value = column < words.size() ? parse_number(words[column]) : std::nullopt;
    if (!evaluation || *evaluation < least || !value) {
      lines.fail(fmt::format(
          "the row is {}; allowed: a count of evaluations, {} or more, and a value in column {}",
          in_quotes(lines.text()), least, column + 1));
    }
    add_row(runs.back(), *evaluation, *value);
  }
  return runs;
}

std::filesystem::path data_path(const std::filesystem::path& index, std::string name) {
  std::ranges::replace(name, '\\', '/');
  return index.parent_path() / name;
}

std::vector<std::pair<std::int64_t, double>> rows_of(const LoggedRun& run) {
  std::vector<std::pair<std::int64_t, double>> rows;
  for (std::size_t i = 0; i < run.errors.size(); ++i)
    rows.emplace_back(run.improved_at[i], run.errors[i]);
  // Readers take the length of a run from its last row.
  if (run.evaluations > run.improved_at.back())
    rows.emplace_back(run.evaluations, run.errors.back());
  return rows;
}

}  // namespace cmatune
