#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "cma/parameters.hpp"

namespace cmatune {

/// Some values of one parameter: a list, or else a range with both ends included.
struct Domain {
  const Parameter* parameter = nullptr;
  /// Sorted, with the default first if it depends on the dimension.
  std::vector<Value> list;
  double min = 0;
  double max = 0;
  bool log = false;

  [[nodiscard]] bool contains(Value value) const;
  /// Whether it contains its parameter's value.
  [[nodiscard]] bool holds(const Settings& settings) const {
    return contains(parameter->get(settings));
  }
  /// How many values it holds; 0 for a range of real numbers.
  [[nodiscard]] int levels() const;

  bool operator==(const Domain&) const = default;
};

/// Of the parameter of that name, as a user would spell them.
Domain words_of(std::string_view name, std::initializer_list<std::string_view> words);

}  // namespace cmatune
