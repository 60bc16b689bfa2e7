// An entry of an index has three lines: pairs of key and value, a comment, and the data files, each
// followed by its runs as instance:evaluations|error.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "input/csv.hpp"
#include "logs/coco_format.hpp"
#include "logs/data_file.hpp"
#include "logs/ioh_format.hpp"
#include "logs/log_lines.hpp"

namespace cmatune {
namespace {

using IndexHeader = std::map<std::string, std::string, std::less<>>;

/// A value in quotes may hold commas.
IndexHeader header_pairs(std::string_view line) {
  IndexHeader pairs;
  for (std::size_t sign = 0; (sign = line.find('=')) != std::string_view::npos;) {
    const std::string key(trimmed(line.substr(0, sign)));
    line = trimmed(line.substr(sign + 1));
    const bool is_quoted = line.starts_with('\'') || line.starts_with('"');
    const std::size_t end =
        std::min(is_quoted ? line.find(line[0], 1) : line.find(','), line.size());
    pairs[key] = is_quoted ? line.substr(1, end - 1) : line.substr(0, end);
    line.remove_prefix(std::min(line.find(',', end), line.size() - 1) + 1);
  }
  return pairs;
}

class CocoIndexReader {
 public:
  explicit CocoIndexReader(std::filesystem::path index) : index_(std::move(index)) {}

  std::vector<OptimiserLog> read() {
    std::vector<OptimiserLog> logs;
    while (next_line()) {
      IndexHeader header = header_pairs(lines_.text());
      const int number = whole_in(header["funcId"], "funcId");
      const int dimension = whole_in(header["DIM"], "DIM");
      // Logs from before 2016 name no suite.
      const FunctionName function =
          header.contains("funcName")
              ? known_ioh_function({header["suite"], number, header["funcName"]},
                                   header["maximization"] == "T")
              : FunctionName{header.try_emplace("suite", kBbobSuite).first->second, number};
      if (!next_line()) lines_.fail("the entry lacks the line with its data files");
      logs.emplace_back(OptimiserLog{header["algId"]}).add(function, dimension, read_runs());
    }
    return logs;
  }

 private:
  bool next_line() {
    while (lines_.advance()) {
      if (!lines_.text().starts_with('%')) return true;
    }
    return false;
  }

  [[nodiscard]] int whole_in(std::string_view text, std::string_view what) const {
    const std::optional<std::int64_t> number = parse_whole(text);
    if (!number || *number < 0 || *number > std::numeric_limits<int>::max()) {
      lines_.fail(fmt::format("{} is {}; allowed: a whole number, in a log of one objective", what,
                              text.empty() ? "missing" : in_quotes(text)));
    }
    return static_cast<int>(*number);
  }

  std::vector<LoggedRun> read_runs() {
    std::vector<std::string> cells;
    split_cells(lines_.text(), ',', cells);
    std::vector<LoggedRun> runs;
    std::deque<LoggedRun>* unread = nullptr;
    for (const std::string_view cell : cells) {
      if (cell.ends_with("dat")) {
        unread = &unread_in(data_path(index_, std::string(cell)).replace_extension(".dat"));
        continue;
      }
      if (cell.empty() || cell.find('=') != std::string_view::npos) continue;
      // A run that was interrupted has only its instance here, and perhaps no rows.
      const std::size_t colon = cell.find(':');
      if (unread == nullptr || unread->empty()) {
        if (unread != nullptr && colon == std::string_view::npos) continue;
        lines_.fail(fmt::format("no data file holds the run {}", in_quotes(cell)));
      }
      LoggedRun& run = runs.emplace_back(std::move(unread->front()));
      unread->pop_front();
      run.instance = whole_in(cell.substr(0, colon), "an instance");
      if (colon == std::string_view::npos) continue;
      const std::string_view rest = cell.substr(colon + 1);
      const std::optional<std::int64_t> length = parse_whole(rest.substr(0, rest.find('|')));
      if (!length)
        lines_.fail(fmt::format("a run is {}; allowed: as in 1:250|1e-3", in_quotes(cell)));
      run.evaluations = std::max(run.evaluations, *length);
    }
    return runs;
  }

  /// Several entries may share a file.
  std::deque<LoggedRun>& unread_in(const std::filesystem::path& path) {
    const auto [found, is_new] = unread_.try_emplace(path);
    if (is_new) {
      std::vector<LoggedRun> runs = read_data_file(path);
      std::ranges::move(runs, std::back_inserter(found->second));
    }
    return found->second;
  }

  std::filesystem::path index_;
  LogLines lines_{index_};
  std::map<std::filesystem::path, std::deque<LoggedRun>> unread_;
};

}  // namespace

std::vector<OptimiserLog> read_coco_index(const std::filesystem::path& index) {
  return CocoIndexReader(index).read();
}

}  // namespace cmatune
