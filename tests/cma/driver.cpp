#include "cma/driver.hpp"

#include <cmath>
#include <numeric>

namespace cmatune::test {

double sphere(const Point& x) { return std::inner_product(x.begin(), x.end(), x.begin(), 0.0); }

double ellipsoid(const Point& x) {
  const double ratio = std::pow(1e6, 1.0 / static_cast<double>(x.size() - 1));
  double sum = 0;
  for (const double coordinate : x) sum = sum * ratio + coordinate * coordinate;
  return sum;
}

double rotated_ellipsoid(const Point& x) {
  Point turned = x;
  for (std::size_t j = 0; j + 1 < x.size(); ++j) {
    const double first = 0.6 * turned[j] - 0.8 * turned[j + 1];
    turned[j + 1] = 0.8 * turned[j] + 0.6 * turned[j + 1];
    turned[j] = first;
  }
  return ellipsoid(turned);
}

double rosenbrock(const Point& x) {
  double sum = 0;
  for (std::size_t j = 0; j + 1 < x.size(); ++j) {
    sum += 100 * std::pow(x[j] * x[j] - x[j + 1], 2) + std::pow(x[j] - 1, 2);
  }
  return sum;
}

double slope(const Point& x) { return x[0]; }

SearchSpec continuous_spec(const Settings& settings, int dimension, std::uint64_t seed) {
  return {
      .settings = settings, .region = {std::vector<Coordinate>(dimension)}, .stream = Stream(seed)};
}

std::unique_ptr<Search> search_from_origin(const Settings& settings, int dimension) {
  SearchSpec spec = continuous_spec(settings, dimension);
  spec.region.start.assign(dimension, 0);
  std::unique_ptr<Search> search = make_search(spec);
  search->tell(std::vector<double>{NAN});
  return search;
}

std::vector<Point> asked_points(Search& search) {
  const auto dimension = std::ssize(search.distribution().mean);
  const std::span<const double> asked = search.ask();
  std::vector<Point> points;
  for (auto x = asked.begin(); x != asked.end(); x += dimension) {
    points.emplace_back(x, x + dimension);
  }
  return points;
}

std::vector<double> step(Search& search, const Function& function) {
  std::vector<double> values;
  for (const Point& x : asked_points(search)) values.push_back(function(x));
  search.tell(values);
  return values;
}

std::int64_t evaluations_to_solve(const SearchSpec& spec, const Function& function) {
  const auto search = make_search(spec);
  std::int64_t evaluations = 0;
  while (!search->ask().empty()) {
    for (const double value : step(*search, function)) {
      ++evaluations;
      if (value < 1e-8) return evaluations;
    }
  }
  return spec.budget + 1;
}

}  // namespace cmatune::test
