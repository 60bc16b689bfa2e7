// Drives a Search in tests.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cma/search.hpp"

namespace cmatune::test {

using Point = std::vector<double>;
using Function = std::function<double(const Point&)>;

double sphere(const Point& x);
/// Condition 1e6, along the axes.
double ellipsoid(const Point& x);
double rotated_ellipsoid(const Point& x);
double rosenbrock(const Point& x);
/// Has no optimum, so a sound step-size rule lengthens its steps.
double slope(const Point& x);

SearchSpec continuous_spec(const Settings& settings, int dimension, std::uint64_t seed = 1);

/// At its first generation; the origin itself gave no value.
std::unique_ptr<Search> search_from_origin(const Settings& settings, int dimension);

std::vector<Point> asked_points(Search& search);

/// Asks and tells once, and gives the values.
std::vector<double> step(Search& search, const Function& function);

/// Evaluations until a value under 1e-8; more than the budget if there was none.
std::int64_t evaluations_to_solve(const SearchSpec& spec, const Function& function);

}  // namespace cmatune::test
