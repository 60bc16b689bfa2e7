#include "tuning/race/basis.hpp"

#include <algorithm>
#include <numbers>

namespace cmatune {
namespace {

/// A search has about as many points, and fitting takes time with the cube of the terms.
constexpr std::size_t kMostProducts = 2500;

/// The values of `parameter` that switch another parameter on or off.
std::vector<Domain> conditions_on(const Parameter* parameter, const Space& space) {
  std::vector<Domain> found;
  for (const SpaceEntry& entry : space.entries) {
    if (entry.domain.levels() == 1 && entry.when.empty()) continue;
    for (const Domain& condition : entry.conditions()) {
      if (condition.parameter != parameter || std::ranges::count(found, condition) > 0) continue;
      found.push_back(condition);
    }
  }
  return found;
}

/// The indicators, then the polynomials at t in [−1, 1].
void evaluate_number(const Basis::Block& block, const Axis& axis, double position, double t,
                     double* values) {
  const double* const end = values + block.count;
  for (const Domain& jump : block.jumps) *values++ = jump.contains(axis.value_at(position)) ? 1 : 0;
  for (double previous = 1, current = t; values != end; ++values) {
    *values = current;
    current = 2 * t * current - previous;
    previous = *values;
  }
}

}  // namespace

Basis::Basis(const Coordinates& coordinates) : axes_(coordinates.axes()), features_(coordinates) {
  for (const Axis& axis : axes_) add_block(axis, coordinates.space());
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) add_products(blocks_[i], blocks_[j]);
  }
  if (products_.size() > kMostProducts) products_ = {};
}

void Basis::add_block(const Axis& axis, const Space& space) {
  const Domain& domain = axis.domain();
  const int levels = axis.levels();
  const std::vector<Domain> conditions = conditions_on(domain.parameter, space);
  Block block{.first = blocks_.empty() ? 1 : function_count(), .parent = !conditions.empty()};
  if (axis.categorical() && levels > 2) {
    block.count = block.paired = levels;
    for (int i = 0; i < levels * levels; ++i) {
      block.table.push_back(std::numbers::sqrt2 * ((i / levels == i % levels) - 1.0 / levels));
    }
    blocks_.push_back(std::move(block));
    return;
  }
  if (levels != 2) {
    for (const Domain& condition : conditions) {
      // Such as lambda = 1 in a space that begins at 4.
      const auto held = [&](Value value) { return domain.contains(value); };
      if (condition.list.empty() || std::ranges::any_of(condition.list, held)) {
        block.jumps.push_back(condition);
      }
    }
    if (domain.contains(std::nullopt)) block.jumps.push_back({domain.parameter, {std::nullopt}});
  }
  block.paired = std::ssize(block.jumps) + 1;
  block.count = block.paired - 1 + (levels == 0 ? kDegree : std::min(levels - 1, kDegree));
  block.table.resize(levels * block.count);
  for (int level = 0; level < levels; ++level) {
    const double position = axis.position_of_level(level);
    const double lowest = axis.position_of_level(0);
    const double share = (position - lowest) / (axis.position_of_level(levels - 1) - lowest);
    evaluate_number(block, axis, position, 2 * share - 1, &block.table[level * block.count]);
  }
  blocks_.push_back(std::move(block));
}

void Basis::add_products(const Block& left, const Block& right) {
  for (int i = 0; i < left.paired; ++i) {
    for (int j = 0; j < right.paired; ++j) products_.push_back({left.first + i, right.first + j});
  }
}

void Basis::evaluate(int axis, double position, double* values) const {
  const Block& block = blocks_[axis];
  position = std::clamp(position, 0.0, 1.0);
  if (block.table.empty()) {
    evaluate_number(block, axes_[axis], position, 2 * position - 1, values);
  } else {
    std::copy_n(&block.table[axes_[axis].level_at(position) * block.count], block.count, values);
  }
}

AxisSet Basis::inactive_at(const Point& point) {
  std::vector<Code> codes(point.size());
  for (int axis = 0; axis < std::ssize(point); ++axis) {
    codes[axis] = features_.code_at(axis, std::clamp(point[axis], 0.0, 1.0));
  }
  const std::span<const Code> visible = features_.visible(codes);
  AxisSet inactive;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    inactive[axis] = visible[axis] == kInactiveCode;
  }
  return inactive;
}

std::vector<double> Basis::functions_at(const Point& point, const AxisSet& inactive) const {
  std::vector<double> functions(function_count());
  functions[0] = 1;
  for (int axis = 0; axis < std::ssize(point); ++axis) {
    if (!inactive[axis]) evaluate(axis, point[axis], &functions[blocks_[axis].first]);
  }
  return functions;
}

void Basis::fill_terms(std::span<const double> functions, std::vector<double>& terms) const {
  terms.resize(term_count());
  auto term = std::ranges::copy(functions, terms.begin()).out;
  for (const auto [left, right] : products_) *term++ = functions[left] * functions[right];
}

}  // namespace cmatune
