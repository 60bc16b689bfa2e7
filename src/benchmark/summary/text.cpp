#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "benchmark/runtimes/ert_table.hpp"
#include "benchmark/runtimes/shares.hpp"
#include "benchmark/summary/summary.hpp"
#include "storage/stored_log.hpp"

namespace cmatune {
namespace {

using TextRow = std::vector<std::string>;

/// The first column is set left, and the others right. A row of one cell is a heading.
std::string aligned(const std::vector<TextRow>& rows) {
  // A letter of UTF-8 has one byte that does not continue another.
  const auto width_of = [](const std::string& cell) -> std::size_t {
    return std::ranges::count_if(cell, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<std::size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size() && row.size() > 1; ++i)
      widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(row.size() > 1 ? widths[i] - width_of(row[i]) : 0, ' ');
      text += "  " + (i == 0 ? row[i] + padding : padding + row[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

TextRow budget_row(std::string title, std::span<const double> budgets) {
  TextRow row{std::move(title)};
  for (const double budget : budgets) row.push_back(fmt::format("{:g}", budget));
  return row;
}

TextRow share_row(std::string name, std::span<const double> shares) {
  TextRow row{std::move(name)};
  for (const double share : shares) row.push_back(fmt::format("{:.3f}", share));
  return row;
}

std::string share_table(const Runtimes& runtimes, const Section& section) {
  const std::vector<double> budgets = round_budgets(section);
  const FunctionGroup all = all_functions(section);
  std::vector<TextRow> rows{budget_row("evaluations/d", budgets)};
  rows[0].insert(rows[0].end(), {"AUC", "s.e.", "log AUC", "solved"});
  for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i) {
    if (!all.is_covered_by(i)) continue;
    const PooledScores scores = pooled_scores(section, all, i);
    TextRow& row = rows.emplace_back(share_row(
        runtimes.optimisers[i].name, target_shares(section, all, i, budgets, Restarts::none)));
    row.insert(row.end(),
               {fmt::format("{:.4f}", scores.auc),
                std::isnan(scores.auc_error) ? "" : fmt::format("{:.4f}", scores.auc_error),
                fmt::format("{:.4f}", scores.log_auc), fmt::format("{:.3f}", scores.solved)});
  }
  return aligned(rows);
}

std::string ecdf_table(const Runtimes& runtimes, const Section& section) {
  const std::span<const double> budgets = kEcdfDecades;
  std::vector<TextRow> rows{{"ECDF, with simulated restarts"},
                            budget_row("evaluations/d", budgets)};
  std::vector<FunctionGroup> groups = bbob_groups(section);
  groups.insert(groups.begin(), all_functions(section));
  for (const FunctionGroup& group : groups) {
    if (groups.size() > 1) rows.push_back({group.name});
    for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i) {
      if (!group.is_covered_by(i)) continue;
      rows.push_back(share_row("  " + runtimes.optimisers[i].name,
                               target_shares(section, group, i, budgets, Restarts::simulated)));
    }
  }
  return aligned(rows);
}

std::string ert_cell_text(const ErtCell& cell, Optimiser::Origin origin) {
  const bool has_spread = cell.successes > 0 && origin != Optimiser::Origin::reference;
  return runtime_text(cell.ert) + (has_spread ? "(" + runtime_text(cell.dispersion) + ")" : "") +
         significance_mark(cell.p_value);
}

std::string ert_table(const Runtimes& runtimes, const Section& section) {
  const std::vector<int> targets = table_targets(section);
  std::vector<TextRow> rows{{"ERT (dispersion); * marks a significant lead"}, {"target"}};
  for (const int target : targets) rows[1].push_back(target_label(section, target));
  rows[1].emplace_back("solved");
  for (const FunctionRuns& function : section.functions) {
    rows.push_back({function_title(function.function)});
    for (const auto& [optimiser, cells] : ert_rows(runtimes, section, function)) {
      const auto& [name, origin] = runtimes.optimisers[optimiser];
      TextRow& row = rows.emplace_back(TextRow{"  " + name});
      for (const ErtCell& cell : cells) row.push_back(ert_cell_text(cell, origin));
      if (origin == Optimiser::Origin::reference) continue;
      row.push_back(fmt::format("{}/{}", cells.back().successes, function.runs[optimiser].size()));
    }
  }
  return aligned(rows);
}

/// Empty if the optimiser has all functions, or is not from a log.
std::string remark_on_gaps(const Runtimes& runtimes, std::size_t optimiser) {
  const auto& [name, origin] = runtimes.optimisers[optimiser];
  std::vector<std::string> titles;
  for (const Section& section : runtimes.sections) {
    if (!section.functions.empty() && !all_functions(section).is_covered_by(optimiser))
      titles.push_back(section.title());
  }
  if (titles.empty() || origin != Optimiser::Origin::log) return {};
  return fmt::format(
      "The log of {} lacks functions of {}, and is left out wherever those are pooled.", name,
      fmt::join(titles, " and "));
}

/// Such runs count as missing every target, which would hide a broken objective.
std::string remark_on_empty_runs(const Section& section) {
  std::int64_t all = 0;
  std::int64_t empty = 0;
  for (const FunctionRuns& function : section.functions) {
    for (const ObservedRuns& runs : std::span(function.runs).first(section.entries.size())) {
      all += std::ssize(runs);
      empty += std::ranges::count_if(
          runs, [](const ObservedRun& run) { return !std::isfinite(run.final_error); });
    }
  }
  if (empty == 0) return {};
  return fmt::format(
      "On {}, {} of {} found no finite value; check the objective, its box and its start.",
      section.title(), empty, counted(all, "run"));
}

}  // namespace

std::string benchmark_state(const Benchmark& benchmark) {
  const std::string time = time_spent_text(benchmark.header.jobs);
  if (benchmark.complete()) return fmt::format("Complete, after {}.", time);
  return fmt::format("{}: {:.0f}% done, after {}.{}", benchmark.running ? "Running" : "Stopped",
                     std::floor(100 * benchmark.progress()), time,
                     benchmark.running ? "" : " The same benchmark command resumes it.");
}

std::string section_text(const Section& section) {
  std::string text =
      fmt::format("{}; dimension {}, budget {}, {}", section.objective, section.dimension,
                  section.budget, counted(section.instances, "instance"));
  if (section.runs_per_instance > 1) text += fmt::format(" of {} runs", section.runs_per_instance);
  text += ", " + counted(section.counted_targets(), "target");
  if (section.functions.empty()) return text + "; not done yet";
  if (std::ssize(section.functions) == section.planned_functions) return text;
  return text + fmt::format("; {} of the functions so far", section.functions.size());
}

std::vector<std::string> remarks_on(const Runtimes& runtimes) {
  std::vector<std::string> remarks;
  remarks.reserve(runtimes.sections.size() + runtimes.optimisers.size());
  for (const Section& section : runtimes.sections) remarks.push_back(remark_on_empty_runs(section));
  for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i)
    remarks.push_back(remark_on_gaps(runtimes, i));
  std::erase(remarks, "");
  return remarks;
}

std::string benchmark_text(const Runtimes& runtimes, SummaryDetail detail) {
  std::string text = "The share of targets reached within each budget:\n";
  for (const Section& section : runtimes.sections) {
    text += fmt::format("\n{}: {}\n", section.title(), section_text(section));
    if (section.functions.empty()) continue;
    text += share_table(runtimes, section);
    if (detail >= SummaryDetail::ecdfs) text += '\n' + ecdf_table(runtimes, section);
    if (detail >= SummaryDetail::erts) text += '\n' + ert_table(runtimes, section);
  }
  for (const std::string& remark : remarks_on(runtimes)) text += '\n' + remark + '\n';
  return text;
}

}  // namespace cmatune
