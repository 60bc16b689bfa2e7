#include "benchmark/report/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.hpp"
#include "benchmark/runtimes/ert_table.hpp"
#include "benchmark/runtimes/shares.hpp"
#include "benchmark/summary/summary.hpp"
#include "cma/parameters.hpp"

namespace cmatune {
namespace {

/// In each column of numbers, the highest of the rows that take part.
void embolden_highest(std::vector<PageTable::Row>& rows, std::size_t taking_part) {
  const auto contest = std::span(rows).first(taking_part);
  for (std::size_t column = 1; taking_part > 1 && column < rows[0].size(); ++column) {
    // They are shares, all written with the same digits.
    const auto text = [&](const PageTable::Row& row) { return row[column].text; };
    const auto [lowest, highest] = std::ranges::minmax(contest, {}, text);
    for (PageTable::Row& row : contest)
      row[column].bold = text(row) == text(highest) && text(row) != text(lowest);
  }
}

/// As in "*²".
std::string raised_mark(double p) {
  constexpr const char* kRaised[] = {"²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  const std::string mark = significance_mark(p);
  return mark.size() < 2 ? mark : "*" + std::string(kRaised[mark[1] - '2']);
}

PageTable::Cell ert_page_cell(const ErtCell& cell, bool is_reference) {
  if (cell.successes == 0) return {"∞" + raised_mark(cell.p_value)};
  return {runtime_text(cell.ert) + raised_mark(cell.p_value), cell.is_best,
          is_reference ? "" : "(" + runtime_text(cell.dispersion) + ")"};
}

std::string changed_parameters(const BenchmarkEntry& entry) {
  const Configuration configuration = configuration_of(parameters_of(entry));
  std::vector<std::string> pairs;
  for (const Parameter& parameter : cma_schema().parameters) {
    const Value value = parameter.get(configuration);
    if (value != parameter.default_value)
      pairs.push_back(parameter.name + " = " + short_value(parameter, value));
  }
  return pairs.empty() ? "none" : fmt::to_string(fmt::join(pairs, ", "));
}

}  // namespace

PageTable score_page_table(const Runtimes& runtimes) {
  std::vector<double> budgets{10, 100, 1000};
  std::erase_if(budgets, [&](double budget) {
    return std::ranges::none_of(runtimes.sections, [&](const Section& section) {
      return budget * section.dimension < section.budget;
    });
  });
  PageTable table{{{"Optimiser", true}, {"AUC"}, {"Log AUC"}, {"Solved"}}};
  for (const double budget : budgets) table.columns.push_back({fmt::format("By {}·d", budget)});
  table.columns.push_back({"By the end"});
  for (const Section& section : runtimes.sections) {
    auto& [heading, rows] = table.groups.emplace_back();
    heading = fmt::format("{}: {}", section.title(), section_text(section));
    const FunctionGroup all = all_functions(section);
    const double whole = 1.0 * section.budget / section.dimension;
    std::size_t rivals = 0;
    for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i) {
      if (!all.is_covered_by(i)) continue;
      rivals += runtimes.optimisers[i].origin == Optimiser::Origin::reference ? 0 : 1;
      const PooledScores scores = pooled_scores(section, all, i);
      const auto share_by = [&](double budget) -> PageTable::Cell {
        if (budget > whole) return {};
        return {
            fmt::format("{:.3f}", target_shares(section, all, i, {&budget, 1}, Restarts::none)[0])};
      };
      PageTable::Row& row = rows.emplace_back(PageTable::Row{
          {runtimes.optimisers[i].name},
          {fmt::format("{:.4f}", scores.auc), false,
           std::isnan(scores.auc_error) ? "" : fmt::format("s.e. {:.4f}", scores.auc_error)},
          {fmt::format("{:.4f}", scores.log_auc)},
          {fmt::format("{:.3f}", scores.solved)}});
      for (const double budget : budgets) row.push_back(share_by(budget));
      row.push_back(share_by(whole));
    }
    embolden_highest(rows, rivals);
  }
  return table;
}

std::vector<PageTable> ert_page_tables(const Runtimes& runtimes, const Section& section) {
  constexpr std::size_t kFunctionsInTable = 4;
  PageTable empty{{{"Optimiser", true}}};
  for (const int target : table_targets(section))
    empty.columns.push_back({"Target " + target_label(section, target)});
  empty.columns.push_back({"Solved"});
  std::vector<PageTable> tables;
  for (const FunctionRuns& function : section.functions) {
    if (tables.empty() || tables.back().groups.size() == kFunctionsInTable) tables.push_back(empty);
    PageTable::Group& group = tables.back().groups.emplace_back();
    group.heading = function_title(function.function);
    for (const auto& [optimiser, cells] : ert_rows(runtimes, section, function)) {
      const auto& [name, origin] = runtimes.optimisers[optimiser];
      const bool is_reference = origin == Optimiser::Origin::reference;
      PageTable::Row& row = group.rows.emplace_back(PageTable::Row{{name}});
      for (const ErtCell& cell : cells) row.push_back(ert_page_cell(cell, is_reference));
      if (is_reference) continue;
      row.push_back(
          {fmt::format("{}/{}", cells.back().successes, function.runs[optimiser].size())});
    }
  }
  return tables;
}

PageTable settings_page_table(const Benchmark& benchmark, const Runtimes& runtimes) {
  PageTable table{{{"Settings", true}, {"On", true}, {"Changes from the default", true}}};
  const std::vector<std::string> names = benchmark.settings_names();
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::vector<std::pair<std::string, std::vector<std::string>>> variants;
    for (const Section& section : runtimes.sections) {
      const std::string changes = changed_parameters(benchmark.header.entries[section.entries[i]]);
      auto same = std::ranges::find(variants, changes, &decltype(variants)::value_type::first);
      if (same == variants.end()) same = variants.insert(same, {changes, {}});
      same->second.push_back(section.title());
    }
    for (const auto& [changes, titles] : variants) {
      table.add_row(
          {{names[i]},
           {variants.size() == 1 ? "all problems" : fmt::to_string(fmt::join(titles, "; "))},
           {changes}});
    }
  }
  return table;
}

}  // namespace cmatune
