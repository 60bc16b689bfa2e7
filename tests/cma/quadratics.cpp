#include "cma/quadratics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cmatune::test {

Quadratic::Quadratic(Random& random, int dimension, bool with_start, bool with_integers) {
  const double share_on_bounds = std::clamp(1.4 * random.uniform() - 0.2, 0.0, 1.0);
  const bool alike = random.below(2) == 0;
  const double common_magnitude = random.uniform();
  for (int j = 0; j < dimension; ++j) {
    add_variable(random, with_integers && random.below(2) == 0, random.uniform() < share_on_bounds,
                 alike ? common_magnitude : random.uniform());
  }
  for (int j = 0; j < dimension && with_start; ++j) {
    const Variable& variable = box_.variables[j];
    const double near = optimum_[j] + 3 * lengths_[j] * random.normal();
    box_.start.push_back(
        std::clamp(variable.whole ? std::round(near) : near, variable.lower, variable.upper));
  }
}

void Quadratic::add_variable(Random& random, bool whole, bool on_bound, double magnitude) {
  const double width = whole ? std::ceil(std::pow(10, 4 * magnitude * random.uniform()))
                             : std::pow(10, 32 * magnitude - 12);
  const bool too_wide = !whole && random.below(3) == 0;
  const double length = too_wide ? width * std::pow(10, -12 * random.uniform()) : width;
  double optimum = length * 4 * (random.uniform() - 0.5);
  double below = width * (on_bound ? random.below(2) : random.uniform());
  if (whole) {
    optimum = std::round(optimum);
    below = std::round(below);
  }
  double above = width - below;
  if (too_wide && !on_bound && random.below(2) == 0) {
    // As in [0, 1e9] for a quantity of about 1.
    (random.below(2) == 0 ? below : above) = length * random.uniform();
  }
  box_.variables.push_back({optimum - below, optimum + above, whole});
  optimum_.push_back(optimum);
  lengths_.push_back(length);
  // Half of the bounds are pressed against; the others merely touch the optimum.
  slopes_.push_back(on_bound && random.below(2) == 0 ? (below == 0 ? 1 : -1) * random.uniform()
                                                     : 0);
  coupling_.push_back(1.8 * random.uniform() - 0.9);
}

double Quadratic::operator()(std::span<const double> x) const {
  double sum = 0;
  double last = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double z = (x[j] - optimum_[j]) / lengths_[j];
    const double mixed = z + coupling_[j] * last;
    sum += mixed * mixed + slopes_[j] * z;
    last = z;
  }
  return sum;
}

std::string Quadratic::describe() const {
  std::string text;
  for (int j = 0; j < box_.dimension(); ++j) {
    const Variable& variable = box_.variables[j];
    text += fmt::format("{} in [{}, {}]{}, length {}, slope {}\n", optimum_[j], variable.lower,
                        variable.upper, variable.whole ? ", whole" : "", lengths_[j], slopes_[j]);
  }
  return text;
}

}  // namespace cmatune::test
