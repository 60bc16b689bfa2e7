#include "analysis/importance.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "tuning/models/forest.hpp"

namespace cmatune {
namespace {

constexpr std::size_t kFewestModelRows = 50;

struct Examples {
  std::vector<Code> points;  ///< [row][feature]
  std::vector<double> scores;
};

double variance_of(std::span<const double> values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / values.size();
}

double mean_square_difference(std::span<const double> a, std::span<const double> b) {
  const auto square = [](double x, double y) { return (x - y) * (x - y); };
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{}, square) / a.size();
}

std::vector<double> predictions(const Forest& forest, const Features& features,
                                std::span<const Code> points) {
  std::vector<double> values;
  for (std::size_t first = 0; first < points.size(); first += features.size()) {
    values.push_back(forest.predict(&points[first]).mean);
  }
  return values;
}

/// From two samples A and B, and A with one column from B: the estimators of Saltelli and Jansen.
std::vector<ParameterShare> sobol_indices(const Forest& forest, Features& features,
                                          Random& random) {
  constexpr std::size_t kPoints = 8192;
  const int size = features.size();
  std::vector<Code> a(kPoints * size);
  std::vector<Code> b(a.size());
  features.draw(a, random);
  features.draw(b, random);
  const std::vector<double> at_a = predictions(forest, features, features.visible(a));
  const std::vector<double> at_b = predictions(forest, features, features.visible(b));
  const double mean = std::accumulate(at_b.begin(), at_b.end(), 0.0) / kPoints;
  const double variance = (variance_of(at_a) + variance_of(at_b)) / 2;
  std::vector<ParameterShare> shares;
  for (int feature = 0; feature < size && variance > 0; ++feature) {
    std::vector<Code> mixed = a;
    for (std::size_t i = feature; i < mixed.size(); i += size) mixed[i] = b[i];
    const std::vector<double> at_mixed = predictions(forest, features, features.visible(mixed));
    double covariance = 0;
    for (std::size_t i = 0; i < kPoints; ++i) {
      covariance += (at_b[i] - mean) * (at_mixed[i] - at_a[i]) / kPoints;
    }
    const double total = std::min(mean_square_difference(at_a, at_mixed) / 2 / variance, 1.0);
    shares.push_back({features.axis(feature).domain().parameter,
                      std::clamp(covariance / variance, 0.0, total), total});
  }
  std::ranges::stable_sort(shares, std::greater{}, &ParameterShare::total);
  return shares;
}

}  // namespace

std::optional<Importance> importance_of(const Space& space, std::span<const Row> rows,
                                        double usual_runs) {
  constexpr double kHeldBack = 0.1;
  const Coordinates coordinates(space);
  Features features(coordinates);
  Random random(Stream(0).child("importance"));
  Examples training;
  Examples checking;
  std::vector<double> sound_scores;
  for (const Row& row : rows) {
    const std::vector<double> point = coordinates.known_part_of(row.candidate.configuration);
    const bool is_sound = 2 * row.candidate.runs.count >= usual_runs;
    if (is_sound) sound_scores.push_back(row.score.value);
    Examples& examples = is_sound && random.uniform() < kHeldBack ? checking : training;
    for (int i = 0; i < features.size(); ++i) {
      examples.points.push_back(features.code_at(i, point[i]));
    }
    examples.scores.push_back(row.score.value);
  }
  if (training.scores.size() < kFewestModelRows || checking.scores.empty()) return {};
  if (std::ranges::min(sound_scores) == std::ranges::max(sound_scores)) return {};

  Forest forest;
  forest.fit(features, training.points, training.scores, random, model_kernels());
  const double error =
      mean_square_difference(checking.scores, predictions(forest, features, checking.points));
  Importance importance{sobol_indices(forest, features, random), std::ssize(training.scores),
                        1 - error / variance_of(sound_scores)};
  if (importance.shares.empty()) return {};
  return importance;
}

// The forest takes no weights, so a row is drawn with a chance in proportion to its runs.
std::optional<Importance> importance_of(StoredStudy& study, Summaries summaries,
                                        std::int64_t most_rows) {
  std::ranges::stable_sort(summaries, {}, [](const Summary* one) { return one->id.number; });
  double usual_runs = 1;
  for (const Summary* summary : summaries) {
    if (summary->candidates > 0)
      usual_runs = std::max(usual_runs, 1.0 * summary->inner_runs / summary->candidates);
  }
  double available = 0;
  std::size_t used = 0;
  while (used < summaries.size() &&
         (available < most_rows || summaries[used]->id.number == summaries[used - 1]->id.number)) {
    available += summaries[used++]->inner_runs / usual_runs;
  }
  const double share = most_rows / std::max<double>(available, most_rows);
  Random random(Stream(0).child("sample"));
  std::vector<Row> rows;
  for (const Summary* summary : std::span(summaries).first(used)) {
    for (const Row& row : study.read(*summary).rows) {
      if (random.uniform() * usual_runs < share * row.candidate.runs.count) rows.push_back(row);
    }
  }
  return importance_of(study.experiment().space, rows, usual_runs);
}

}  // namespace cmatune
