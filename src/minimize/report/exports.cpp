#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iterator>

#include "analysis/export/exports.hpp"
#include "base/text.hpp"
#include "cma/parameters.hpp"
#include "cmatune/error.hpp"
#include "minimize/report/answer.hpp"
#include "minimize/report/record.hpp"
#include "space/configuration_file.hpp"

namespace cmatune {
namespace {

void write_evaluations(const Record& record, OutputFile& output) {
  constexpr std::size_t kBlock = 1 << 20;
  const EvaluationTable& table = record.table;
  std::string text = "evaluation,restarts,value,best_so_far,failed";
  for (std::size_t i = 0; i < table.dimension; ++i) text += fmt::format(",x_{}", i + 1);
  text += '\n';
  const std::vector<std::size_t> improving = improving_rows(table, record.sign());
  auto next = improving.begin();
  std::string best;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::string value = number_cell(table.values[row]);
    if (next != improving.end() && *next == row) {
      best = value;
      ++next;
    }
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{}\n", table.numbers[row],
                   table.restarts[row], value, best, table.failed[row],
                   fmt::join(table.point(row), ","));
    if (text.size() < kBlock) continue;
    output.write(text);
    text.clear();
  }
  output.write(text);
}

}  // namespace

void export_record(const Record& record, std::string_view format, const OutputPath& target) {
  if (!same_word(format, "csv") && !same_word(format, "toml")) {
    throw InputError(fmt::format("--format is {}; allowed for {}, a record of minimize: csv, toml",
                                 in_quotes(format), record.path.string()));
  }
  OutputFile output(target);
  if (same_word(format, "csv")) {
    write_evaluations(record, output);
  } else {
    output.write(fmt::format("# The settings that {} was made with.\n{}",
                             in_quotes(record.path.filename().string()),
                             format_configuration(cma_schema(), record.settings)));
  }
  output.commit();
}

}  // namespace cmatune
