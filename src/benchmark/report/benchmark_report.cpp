#include "benchmark/report/benchmark_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/page/provenance.hpp"
#include "base/units.hpp"
#include "benchmark/report/figures.hpp"
#include "benchmark/report/tables.hpp"
#include "benchmark/summary/summary.hpp"

namespace cmatune {
namespace {

std::string benchmark_title(const Benchmark& benchmark) {
  constexpr std::size_t kMostNames = 4;
  const std::vector<std::string> names = benchmark.settings_names();
  return names.size() > kMostNames ? fmt::format("Benchmark of {} settings", names.size())
                                   : fmt::format("Benchmark of {}", fmt::join(names, ", "));
}

bool shows_reference(const Runtimes& runtimes) {
  return runtimes.optimisers.back().origin == Optimiser::Origin::reference;
}

void add_scores(Page& page, const Runtimes& runtimes) {
  page.section("scores", "Scores");
  page.paragraph(
      "A run hits a target when its best value is that good. The last columns give the share "
      "of targets hit by so many evaluations, where d is the dimension. The AUC is that share "
      "averaged over the budget, and the log AUC the same on a logarithmic axis. A run is solved "
      "if it hit the last target. Higher is better, and the highest is bold.");
  page.add(score_page_table(runtimes));
  if (!shows_reference(runtimes)) return;
  page.aside(
      "Best 2009 is no single optimiser. For each function, dimension and target it is the lowest "
      "ERT among the 31 entries of the BBOB-2009 workshop. Its figures are those of the COCO "
      "platform, by the NumBBO/CoCO team.");
}

void add_ecdfs(Page& page, const Runtimes& runtimes) {
  page.section("ecdf", "Runtime distributions");
  page.add(pooled_ecdf_figure(runtimes));
  for (int number = 0; const Section& section : runtimes.sections) {
    if (const auto figure = group_ecdf_figure(runtimes, section, ++number)) page.add(*figure);
  }
}

void add_scaling(Page& page, const Runtimes& runtimes) {
  const std::vector<plot::Figure> figures = scaling_figures(runtimes);
  if (!figures.empty()) page.section("scaling", "Scaling with dimension");
  for (const plot::Figure& figure : figures) page.add(figure);
}

void add_erts(Page& page, const Runtimes& runtimes) {
  page.section("ert", "Expected runtimes");
  page.paragraph(
      "The expected runtime (ERT) is all evaluations spent on a target, divided by the runs that "
      "hit it; the lowest is bold. In brackets is half the distance between the 10th and 90th "
      "percentiles of runtimes with simulated restarts.");
  page.paragraph(
      "A star marks an optimiser that leads each of the others in a rank-sum test, with p < 0.05 "
      "after a Bonferroni correction for the number of functions; *² is p < 0.01, *³ is p < 0.001, "
      "and so on. Runs that missed the target are ranked by how far they came.");
  for (const Section& section : runtimes.sections) {
    if (section.functions.empty()) continue;
    page.folded(
        fmt::format("{}: {}", section.title(), counted(std::ssize(section.functions), "function")),
        runtimes.sections.size() == 1, [&] {
          if (section.target_values.empty())
            page.aside("Each instance has targets of its own, so they are numbered here.");
          for (const PageTable& table : ert_page_tables(runtimes, section)) page.add(table);
        });
  }
}

}  // namespace

Report make_report(const Benchmark& benchmark, const Runtimes& runtimes) {
  Page page(benchmark_title(benchmark));
  if (!benchmark.complete()) {
    page.notice(benchmark_state(benchmark) +
                " This page shows the functions that all settings have finished.");
  }
  for (const std::string& remark : remarks_on(runtimes)) page.notice(remark);
  const auto has_runs = [](const Section& section) { return !section.functions.empty(); };
  if (std::ranges::any_of(runtimes.sections, has_runs)) {
    add_scores(page, runtimes);
    add_ecdfs(page, runtimes);
    add_scaling(page, runtimes);
    add_erts(page, runtimes);
  }
  page.section("settings", "Settings");
  page.add(settings_page_table(benchmark, runtimes));
  add_provenance(page, benchmark.header.jobs, benchmark.header.experiment);
  return std::move(page).finish();
}

}  // namespace cmatune
