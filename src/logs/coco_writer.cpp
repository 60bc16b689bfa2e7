#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>

#include "logs/coco_format.hpp"
#include "logs/data_file.hpp"

namespace cmatune {
namespace {

/// cocopp needs a finite value for the first evaluation. This one misses every target.
constexpr double kNoValueYet = 1e99;

double coco_value(double error) { return std::isfinite(error) ? error : kNoValueYet; }

std::string coco_rows(const LoggedRun& run) {
  std::string text =
      "% f evaluations | g evaluations | best noise-free fitness - Fopt (0) | measured fitness | "
      "best measured fitness\n";
  for (const auto& [evaluation, error] : rows_of(run))
    text += fmt::format("{0} 0 {1} {1} {1}\n", evaluation, coco_value(error));
  return text;
}

/// cocopp evaluates the name as Python, pastes it into HTML and LaTeX, and takes a header with the
/// word "indicator" for that of another suite.
std::string coco_name(std::string_view name) {
  const std::string plain = boost::replace_all_copy(file_name_part(name), "indicator", "Indicator");
  return plain.empty() ? "cmatune" : plain;
}

}  // namespace

void add_coco_files(const OptimiserLog& log, const std::filesystem::path& folder,
                    std::vector<FolderFile>& files) {
  std::map<int, std::string> indexes;
  for (const auto& [function, dimension, runs] : log.functions) {
    const std::string stem =
        fmt::format("data_f{0}/bbobexp_f{0}_DIM{1}", function.number, dimension);
    std::string& index = indexes[function.number];
    index += fmt::format(
        "suite = 'bbob', funcId = {}, DIM = {}, Precision = 1.000e-08, algId = '{}', "
        "logger = 'bbob', data_format = 'bbob-new2'\n% {}\n{}.dat",
        function.number, dimension, coco_name(log.name), log.info, stem);
    std::string rows;
    for (const LoggedRun& run : runs) {
      index += fmt::format(", {}:{}|{:.1e}", run.instance, run.evaluations,
                           coco_value(run.errors.back()));
      rows += coco_rows(run);
    }
    index += '\n';
    // One is searched by value and the other by evaluations. These rows serve both.
    files.push_back({folder / (stem + ".dat"), rows});
    files.push_back({folder / (stem + ".tdat"), std::move(rows)});
  }
  for (auto& [function, index] : indexes)
    files.push_back({folder / fmt::format("bbobexp_f{}.info", function), std::move(index)});
}

}  // namespace cmatune
