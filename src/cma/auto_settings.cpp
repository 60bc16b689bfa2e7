#include "cma/auto_settings.hpp"

#include <algorithm>
#include <cmath>

#include "cma/frame.hpp"
#include "cma/parameters.hpp"

namespace cmatune {
namespace {

struct TunedRow {
  int dimension;
  int budget_per_dimension;
  int lambda;
  double surrogate_tolerance;
  double archive;
  double trust_radius;
  double local_share;
};

/// The output of jobs/auto/auto.toml.
// clang-format off
constexpr TunedRow kTunedRows[] = {
    {2, 100, 6, 0.77, 2.7, 1.1, 0.094},
    {2, 500, 6, 0.69, 2.4, 1.5, 0.3},
    {5, 100, 6, 0.69, 2.9, 1.4, 0.066},
    {5, 500, 6, 0.7, 2.6, 1.4, 0.28},
    {10, 100, 21, 0.61, 2.3, 1.7, 0.033},
    {10, 500, 14, 0.43, 2.5, 1.6, 0.098},
    {20, 100, 9, 0.43, 2.9, 1.3, 0.11},
    {20, 500, 19, 0.29, 2.8, 1.5, 0.13},
};
// clang-format on

/// With more variables a model costs more time than it is likely to save.
constexpr int kMostForFullSurrogate = 14;
constexpr int kMostForAnySurrogate = 40;

/// The nearest by the ratio of dimensions and then by that of budgets.
const TunedRow& nearest_row(double dimension, double budget) {
  const auto ratio = [](double a, double b) { return std::max(a / b, b / a); };
  return *std::ranges::min_element(kTunedRows, {}, [&](const TunedRow& row) {
    return std::pair(ratio(dimension, row.dimension),
                     ratio(budget / dimension, row.budget_per_dimension));
  });
}

void take_row(const TunedRow& row, Settings& settings) {
  settings.lambda = row.lambda;
  settings.surrogate_tolerance = row.surrogate_tolerance;
  settings.archive = row.archive;
  settings.trust_radius = row.trust_radius;
  settings.local_share = row.local_share;
}

}  // namespace

Settings auto_settings(const Box& box, std::int64_t budget, int batch) {
  Settings settings = auto_settings();
  const Region region = Frame(box, settings.precision).region();
  const int d = box.dimension();
  if (d > kMostForFullSurrogate) settings.surrogate = Surrogate::diagonal;
  if (d > kMostForAnySurrogate) settings.surrogate = Surrogate::none;
  if (region.discrete_count() > 0) {
    // A local search would polish the real variables for discrete ones that are still wrong.
    settings.local_search = LocalSearches::none;
    settings.coordinate_search = false;
  } else if (d <= kMostForAnySurrogate) {
    take_row(nearest_row(d, budget), settings);
  }
  if (batch > 1) {
    settings.batch = batch;
    settings.coordinate_search = false;  // It asks for one point at a time.
    const int lambda = *effective_settings(settings, region).lambda;
    settings.lambda = (lambda + batch - 1) / batch * batch;
  }
  return settings;
}

}  // namespace cmatune
