#include "benchmark/runtimes/ert_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/statistics.hpp"
#include "benchmark/runtimes/restarts.hpp"

namespace cmatune {
namespace {

/// The lower the better.
using Standing = std::pair<int, double>;

/// Those of `a`, then those of `b`.
std::vector<Standing> standings(const ObservedRuns& a, const ObservedRuns& b, int target) {
  std::vector<const ObservedRun*> runs;
  std::int64_t cutoff = std::numeric_limits<std::int64_t>::max();
  for (const ObservedRuns* side : {&a, &b}) {
    for (const ObservedRun& run : *side) {
      runs.push_back(&run);
      if (!run.hit(target)) cutoff = std::min(cutoff, run.evaluations);
    }
  }
  const auto hit_in_time = [&](const ObservedRun* run) {
    return run->hit(target) && run->hitting_times[target] <= cutoff;
  };
  // Of a run that went on, only the targets that it had hit by then are known.
  const bool errors_are_known = std::ranges::all_of(
      runs, [&](const ObservedRun* run) { return hit_in_time(run) || run->evaluations <= cutoff; });
  std::vector<Standing> all;
  for (const ObservedRun* run : runs) {
    const std::vector<std::int64_t>& times = run->hitting_times;
    const auto hits = static_cast<int>(std::ranges::upper_bound(times, cutoff) - times.begin());
    all.push_back(hit_in_time(run)
                      ? Standing(0, times[target])
                      : Standing(target + 1 - hits, errors_are_known ? run->final_error : 0));
  }
  return all;
}

/// In the last cell of each row, which is that of the target.
void mark_best(std::span<ErtRow> rows, const FunctionRuns& function, int target,
               std::size_t tests) {
  const auto standing = [&](const ErtRow& row) {
    const double ert = row.cells.back().ert;
    return std::pair(ert, std::isinf(ert) ? median_final_error(function.runs[row.optimiser]) : 0);
  };
  ErtRow& best = *std::ranges::min_element(rows, {}, standing);
  double p = 0;
  for (ErtRow& row : rows) {
    row.cells.back().is_best = standing(row) == standing(best);
    if (&row == &best) continue;
    p = std::max(
        p, p_value_of_lead(function.runs[best.optimiser], function.runs[row.optimiser], target));
  }
  best.cells.back().p_value = std::min(1.0, p * tests);
}

}  // namespace

double p_value_of_lead(const ObservedRuns& a, const ObservedRuns& b, int target) {
  const std::vector<Standing> all = standings(a, b, target);
  std::vector<Standing> sorted = all;
  std::ranges::sort(sorted);
  std::vector<double> places;
  places.reserve(all.size());
  for (const Standing& one : all)
    places.push_back(std::ranges::lower_bound(sorted, one) - sorted.begin());
  const double excess =
      rank_excess(std::span(places).subspan(a.size()), std::span(places).first(a.size())).pairs;
  const double ert = expected_runtime(a, target);
  const bool spent_less =
      evaluations_towards(a, target) / a.size() < evaluations_towards(b, target) / b.size();
  if (excess <= 0 || ert > expected_runtime(b, target) || !(std::isinf(ert) || spent_less))
    return 1;
  // COCO corrects neither for ties nor for continuity.
  const double variance = 1.0 * a.size() * b.size() * (all.size() + 1) / 12;
  return std::erfc(excess / std::sqrt(variance) / std::numbers::sqrt2);
}

std::vector<ErtRow> ert_rows(const Runtimes& runtimes, const Section& section,
                             const FunctionRuns& function) {
  std::vector<ErtRow> rows;
  std::size_t rivals = 0;  // The reference comes last.
  for (std::size_t i = 0; i < runtimes.optimisers.size(); ++i) {
    if (function.runs[i].empty()) continue;
    rows.push_back({i});
    rivals += runtimes.optimisers[i].origin == Optimiser::Origin::reference ? 0 : 1;
  }
  for (const int target : table_targets(section)) {
    for (auto& [optimiser, cells] : rows) {
      const ObservedRuns& runs = function.runs[optimiser];
      cells.push_back({expected_runtime(runs, target), runtime_dispersion(runs, target),
                       successes(runs, target)});
    }
    if (rivals > 1)
      mark_best(std::span(rows).first(rivals), function, target, section.functions.size());
  }
  return rows;
}

std::vector<int> table_targets(const Section& section) {
  constexpr double kCocoColumns[] = {1e1, 1, 1e-1, 1e-2, 1e-3, 1e-5, 1e-7, 1e-8};
  constexpr int kColumns = std::size(kCocoColumns);
  const std::vector<double>& values = section.target_values;
  std::vector<int> targets;
  for (const double value : kCocoColumns) {
    const auto found = std::ranges::find(values, value);
    if (found != values.end()) targets.push_back(static_cast<int>(found - values.begin()));
  }
  if (std::ssize(targets) == kColumns && targets.back() + 1 == section.target_count) return targets;
  targets.clear();
  const int columns = std::min(kColumns, section.counted_targets());
  for (int i = 1; i <= columns; ++i)
    targets.push_back(section.first_target + i * section.counted_targets() / columns - 1);
  return targets;
}

std::string target_label(const Section& section, int target) {
  const std::vector<double>& values = section.target_values;
  if (values.empty()) return fmt::format("#{}", target + 1);
  // With digits enough to tell it from its neighbours.
  const auto text = [&](int i, int digits) {
    return i < 0 || i >= std::ssize(values) ? "" : fmt::format("{:.{}g}", values[i], digits);
  };
  int digits = 3;
  while (digits < std::numeric_limits<double>::max_digits10 &&
         (text(target, digits) == text(target - 1, digits) ||
          text(target, digits) == text(target + 1, digits)))
    ++digits;
  return text(target, digits);
}

double median_final_error(const ObservedRuns& runs) {
  std::vector<double> errors;
  errors.reserve(runs.size());
  for (const ObservedRun& run : runs) errors.push_back(run.final_error);
  const double middle = median(std::move(errors));
  // Interpolation between infinite errors gives NaN.
  return std::isnan(middle) ? std::numeric_limits<double>::infinity() : middle;
}

std::string runtime_text(double evaluations) {
  if (evaluations < 9.95) return fmt::format("{:.2g}", evaluations);
  if (evaluations < 99999.5 || std::isinf(evaluations)) return fmt::format("{:.0f}", evaluations);
  const std::string text = fmt::format("{:.1e}", evaluations);
  const std::size_t e = text.find('e');
  return fmt::format("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 1)));
}

std::string significance_mark(double p) {
  if (p >= 0.05) return "";
  return p >= 0.01 ? "*" : fmt::format("*{:.0f}", std::min(-std::ceil(std::log10(p)), 9.0));
}

}  // namespace cmatune
