#include "tuning/race/surface.hpp"

#include <algorithm>
#include <utility>

namespace cmatune {
namespace {

/// A range reaches this far beyond its ends. Rates are often best at exactly their smallest or
/// largest value, which would otherwise never be tried.
constexpr double kOverhang = 0.15;
constexpr double kLongestStep = 0.3;

/// Whether it has too many values to try them all by chance.
bool is_fine(const Axis& axis) { return axis.levels() == 0 || axis.levels() > 20; }

/// With probability (1 + x/16)¹⁶, which is near enough to exp(x) and much cheaper.
bool accepts(double x, Random& random) {
  if (x >= 0) return true;
  if (x <= -16) return false;
  double chance = 1 + x / 16;
  for (int i = 0; i < 4; ++i) chance *= chance;
  return random.uniform() < chance;
}

}  // namespace

double random_position(const Axis& axis, Random& random) {
  const double uniform = random.uniform();
  return is_fine(axis) ? uniform * (1 + 2 * kOverhang) - kOverhang : uniform;
}

struct Surface::Walker {
  Point& point;
  double temperature;
  Random& random;
  AxisSet inactive;
  std::vector<double> functions;
  /// For the axis being moved: the height's slope in each function, and the functions at the
  /// position being tried.
  std::vector<double> slopes = functions;
  std::vector<double> tried = functions;
};

Surface::Surface(Basis& basis, std::span<const double> coefficients)
    : basis_(&basis),
      coefficients_(coefficients.begin(), coefficients.begin() + basis.function_count()) {
  std::vector<int> place(basis.function_count());
  for (const Basis::Block& block : basis.blocks()) {
    for (int function = block.first;
         function < block.first + block.paired && !basis.products().empty(); ++function) {
      place[function] = std::ssize(paired_);
      paired_.push_back(function);
    }
  }
  couplings_.resize(place.size() * paired_.size());
  auto coefficient = coefficients.begin() + basis.function_count();
  for (const auto [left, right] : basis.products()) {
    couplings_[left * paired_.size() + place[right]] = *coefficient;
    couplings_[right * paired_.size() + place[left]] = *coefficient++;
  }
}

double Surface::height(std::span<const double> functions) const {
  double sum = 0;
  for (std::size_t i = 0; i < functions.size(); ++i) sum += coefficients_[i] * functions[i];
  for (std::size_t i = 0; i < paired_.size(); ++i) {
    const double* const couplings = couplings_.data() + paired_[i] * paired_.size();
    double slope = 0;
    for (std::size_t j = 0; j < i; ++j) slope += couplings[j] * functions[paired_[j]];
    sum += slope * functions[paired_[i]];
  }
  return sum;
}

void Surface::find_slopes(int axis, Walker& walker) const {
  const Basis::Block& block = basis_->blocks()[axis];
  for (int i = 0; i < block.count; ++i) {
    const double* const couplings = couplings_.data() + (block.first + i) * paired_.size();
    double slope = coefficients_[block.first + i];
    for (std::size_t j = 0; i < block.paired && j < paired_.size(); ++j) {
      slope += couplings[j] * walker.functions[paired_[j]];
    }
    walker.slopes[i] = slope;
  }
}

void Surface::try_position(int axis, double position, Walker& walker) const {
  const Basis::Block& block = basis_->blocks()[axis];
  double* const current = &walker.functions[block.first];
  basis_->evaluate(axis, position, walker.tried.data());
  const double before = std::exchange(walker.point[axis], position);
  // Only the functions that enter products tell apart the values that switch others on or off.
  const bool may_switch =
      block.parent && !std::equal(current, current + block.paired, walker.tried.begin());
  const AxisSet inactive = may_switch ? basis_->inactive_at(walker.point) : walker.inactive;
  if (inactive == walker.inactive) {
    double gain = 0;
    for (int i = 0; i < block.count; ++i) gain += (walker.tried[i] - current[i]) * walker.slopes[i];
    if (accepts(gain / walker.temperature, walker.random)) {
      std::copy_n(walker.tried.begin(), block.count, current);
      return;
    }
  } else {
    std::vector<double> functions = basis_->functions_at(walker.point, inactive);
    const double gain = height(functions) - height(walker.functions);
    if (accepts(gain / walker.temperature, walker.random)) {
      walker.functions = std::move(functions);
      walker.inactive = inactive;
      find_slopes(axis, walker);
      return;
    }
  }
  walker.point[axis] = before;
}

double Surface::walk(Point& point, double temperature, int sweeps, Random& random) const {
  const AxisSet inactive = basis_->inactive_at(point);
  Walker walker{point, temperature, random, inactive, basis_->functions_at(point, inactive)};
  const auto axes = basis_->axes();
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int axis = 0; axis < std::ssize(axes); ++axis) {
      // An inactive axis keeps its position, so that it resumes from a value that was good.
      if (walker.inactive[axis]) continue;
      find_slopes(axis, walker);
      try_position(axis, random_position(axes[axis], random), walker);
      if (!is_fine(axes[axis])) continue;
      // Cubed, for steps of every scale.
      const double step = 2 * random.uniform() - 1;
      const double near = point[axis] + kLongestStep * step * step * step;
      if (near >= -kOverhang && near <= 1 + kOverhang) try_position(axis, near, walker);
    }
  }
  return height(walker.functions);
}

}  // namespace cmatune
