#include "benchmark/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <set>
#include <utility>

#include "analysis/export/exports.hpp"
#include "base/text.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "input/csv.hpp"
#include "logs/coco_format.hpp"
#include "logs/ioh_format.hpp"
#include "replay/replay.hpp"

namespace cmatune {
namespace {

using Sections = std::vector<const Section*>;

Sections sections_for(const Runtimes& runtimes, LogFormat format,
                      std::vector<std::string>& warnings) {
  Sections sections;
  for (const Section& section : runtimes.sections) {
    const std::string title = in_quotes(section.title());
    if (std::ssize(section.functions) < section.planned_functions)
      warnings.push_back(fmt::format("the functions of {} that are not done are left out", title));
    if (section.functions.empty()) continue;
    if (format == LogFormat::ioh || section.functions[0].function.suite == kBbobSuite) {
      sections.push_back(&section);
    } else {
      warnings.push_back(fmt::format("{} is left out, since it is not COCO's own BBOB", title));
    }
  }
  if (!sections.empty()) return sections;
  throw InputError(format == LogFormat::coco
                       ? "--format is coco, but the benchmark has no finished runs on COCO's own "
                         "BBOB functions; allowed for other problems: ioh, csv"
                       : "the benchmark has no finished runs yet");
}

/// Readers merge runs that share optimiser, function and dimension, so sections that would be
/// merged are written apart.
std::vector<Sections> parts_of(const Sections& sections) {
  std::set<std::pair<int, int>> seen;
  std::set<std::string> suites;
  bool recur = false;
  std::vector<Sections> apart;
  for (const Section* section : sections) {
    apart.push_back({section});
    for (const FunctionRuns& runs : section->functions) {
      recur |= !seen.emplace(runs.function.number, section->dimension).second;
      suites.insert(runs.function.suite == kUnknownSuite ? runs.function.name
                                                         : runs.function.suite);
    }
  }
  return recur || suites.size() > 1 ? apart : std::vector(1, sections);
}

IohInstances instances_in(const Sections& sections) {
  std::set<int> instances;
  for (const Section* section : sections) {
    for (const ObservedRun& run : section->functions[0].runs[0]) instances.insert(run.instance);
  }
  return IohInstances(instances);
}

/// Some file systems ignore letter case.
std::string unused_folder(std::string_view name, std::set<std::string>& used) {
  const std::string plain = file_name_part(name);
  const std::string stem = plain.empty() ? "runs" : plain;
  std::string folder = stem;
  for (int n = 2; !used.insert(boost::to_lower_copy(folder)).second; ++n)
    folder = fmt::format("{}_{}", stem, n);
  return folder;
}

}  // namespace

OptimiserLog stored_log(const Section& section, std::size_t settings) {
  OptimiserLog log{.info =
                       "CMA-ES of cmatune; values before the last are the targets that were hit"};
  for (const FunctionRuns& function : section.functions) {
    for (const ObservedRun& run : function.runs[settings])
      log.add(function.function, section.dimension, {logged(run)});
  }
  return log;
}

OptimiserLog replayed_log(const Benchmark& benchmark, const Section& section, std::size_t settings,
                          Pool& pool, std::vector<std::string>& warnings) {
  const std::size_t index = section.entries[settings];
  const BenchmarkEntry& entry = benchmark.header.entries[index];
  const CaseSet& cases = benchmark.cases_of(entry);
  const std::vector<ReplayedRun> runs =
      replay_runs(benchmark.experiment, pool, cma_problem(cases),
                  entry.held_out ? CaseKind::held_out : CaseKind::tuning,
                  benchmark.request(entry, {0, cases.runs_per_candidate()}));
  const auto went_alike = [&](const RunsByNumber::value_type& stored) {
    return std::ranges::equal(stored.second.hitting_times, runs[stored.first].results.hitting_times,
                              [](auto a, auto b) { return std::cmp_equal(a, b); });
  };
  if (!std::ranges::all_of(benchmark.runs[index], went_alike)) {
    warnings.push_back(fmt::format(
        "the runs of {} on {} did not go as in the benchmark; the objective is noisy or has "
        "changed, or another version of cmatune made the file",
        in_quotes(entry.settings), in_quotes(section.title())));
  }
  OptimiserLog log{.info = "CMA-ES of cmatune"};
  add_replayed(log, cma_problem(cases), runs);
  std::erase_if(log.functions, [&](const LoggedFunction& one) {
    return std::ranges::none_of(section.functions, [&](const FunctionRuns& done) {
      return done.function.number == one.function.number;
    });
  });
  return log;
}

std::vector<FolderFile> log_files(const Runtimes& runtimes, LogFormat format,
                                  const LogSource& source, std::vector<std::string>& warnings) {
  const std::vector<Sections> parts = parts_of(sections_for(runtimes, format, warnings));
  std::vector<FolderFile> files;
  std::set<std::string> part_folders;
  for (const Sections& sections : parts) {
    const std::string title = sections[0]->title();
    const std::filesystem::path root = parts.size() > 1 ? unused_folder(title, part_folders) : "";
    const IohInstances instances = instances_in(sections);
    if (std::string warning = instances.warning(in_quotes(title));
        format == LogFormat::ioh && !warning.empty())
      warnings.push_back(std::move(warning));
    std::set<std::string> folders;
    for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i) {
      const std::string own_folder = unused_folder(runtimes.optimisers[i].name, folders);
      // COCO's names lose all signs, and readers would merge two that became the same.
      const std::string& name =
          format == LogFormat::coco ? own_folder : runtimes.optimisers[i].name;
      OptimiserLog log{parts.size() > 1 ? fmt::format("{} ({})", name, title) : name};
      for (const Section* section : sections) {
        OptimiserLog more = source(*section, i);
        log.info = more.info;
        std::ranges::move(more.functions, std::back_inserter(log.functions));
      }
      const std::filesystem::path folder = root / own_folder;
      format == LogFormat::coco ? add_coco_files(log, folder, files)
                                : add_ioh_files(log, instances, folder, files);
    }
  }
  return files;
}

void export_runs(const Runtimes& runtimes, OutputFile& output) {
  int targets = 0;
  for (const Section& section : runtimes.sections)
    targets = std::max(targets, section.counted_targets());
  std::string text =
      "settings,problem,held_out,function,dimension,instance,evaluations,final_error";
  for (int t = 1; t <= targets; ++t) text += fmt::format(",hit_{}", t);
  output.write(text + '\n');
  for (const Section& section : runtimes.sections) {
    for (const FunctionRuns& function : section.functions) {
      text.clear();
      for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i) {
        for (const ObservedRun& run : function.runs[i]) {
          text += fmt::format("{},{},{},{},{},{},{},{}", csv_cell(runtimes.optimisers[i].name),
                              csv_cell(section.problem), section.held_out, function.function.number,
                              section.dimension, run.instance, run.evaluations,
                              number_cell(run.final_error));
          for (int t = section.first_target; t < section.first_target + targets; ++t)
            text += run.hit(t) ? fmt::format(",{}", run.hitting_times[t]) : ",";
          text += '\n';
        }
      }
      output.write(text);
    }
  }
}

}  // namespace cmatune
