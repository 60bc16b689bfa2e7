#include "benchmark/report/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.hpp"
#include "benchmark/runtimes/ert_table.hpp"
#include "benchmark/runtimes/restarts.hpp"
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

PageTable::Cell ert_page_cell(const ErtCell& cell, bool is_reference, double reference_ert) {
  if (cell.successes == 0) return {"∞" + significance_mark(cell.p_value)};
  if (is_reference) return {runtime_text(cell.ert)};
  std::string note = "(" + runtime_text(cell.dispersion) + ")";
  if (std::isfinite(reference_ert)) note += " ×" + runtime_text(cell.ert / reference_ert);
  return {runtime_text(cell.ert) + significance_mark(cell.p_value), cell.is_best, note};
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
  const std::vector<double> budgets{10, 100, 1000};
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

PageTable ert_page_table(const Runtimes& runtimes, const Section& section) {
  const std::vector<int> targets = table_targets(section);
  const bool has_reference = runtimes.optimisers.back().origin == Optimiser::Origin::reference;
  PageTable table{{{"Target", true}}};
  for (const int target : targets) table.columns.push_back({target_label(section, target)});
  table.columns.push_back({"Solved"});
  for (const FunctionRuns& function : section.functions) {
    PageTable::Group& group = table.groups.emplace_back();
    group.heading = function_title(function.function);
    for (const auto& [optimiser, cells] : ert_rows(runtimes, section, function)) {
      const auto& [name, origin] = runtimes.optimisers[optimiser];
      const bool is_reference = origin == Optimiser::Origin::reference;
      PageTable::Row& row = group.rows.emplace_back(PageTable::Row{{name}});
      for (std::size_t t = 0; t < targets.size(); ++t) {
        const double reference =
            has_reference ? expected_runtime(function.runs.back(), targets[t]) : NAN;
        row.push_back(ert_page_cell(cells[t], is_reference, reference));
      }
      if (is_reference) continue;
      row.push_back(
          {fmt::format("{}/{}", cells.back().successes, function.runs[optimiser].size())});
    }
  }
  return table;
}

PageTable settings_page_table(const Benchmark& benchmark, const Runtimes& runtimes) {
  PageTable table{{{"Settings", true}, {"On", true}, {"Changes from the default", true}}};
  for (const std::string& name : benchmark.settings_names()) {
    std::vector<std::pair<std::string, std::vector<std::string>>> variants;
    for (const Section& section : runtimes.sections) {
      const std::string changes = changed_parameters(
          benchmark.header.entries[benchmark.entry_index(name, section.problem, section.held_out)]);
      auto same = std::ranges::find(variants, changes, &decltype(variants)::value_type::first);
      if (same == variants.end()) same = variants.insert(same, {changes, {}});
      same->second.push_back(section.title());
    }
    for (const auto& [changes, titles] : variants) {
      table.add_row(
          {{name},
           {variants.size() == 1 ? "all problems" : fmt::to_string(fmt::join(titles, "; "))},
           {changes}});
    }
  }
  return table;
}

}  // namespace cmatune
