#pragma once

#include <span>
#include <vector>

#include "cma/limits.hpp"
#include "cmatune/variable.hpp"

namespace cmatune {

/// Where a user wants the search to look, and to begin, in the variables' own units.
struct Box {
  std::vector<Variable> variables;
  std::vector<double> start = {};  ///< May be empty.
  std::vector<double> step = {};   ///< The first standard deviations. May be empty.

  [[nodiscard]] int dimension() const { return static_cast<int>(variables.size()); }
  [[nodiscard]] bool contains(std::span<const double> point) const;

  bool operator==(const Box&) const = default;
};

/// Throws InputError, naming the variable by its number from 1.
void check_box(const Box& box);

}  // namespace cmatune
