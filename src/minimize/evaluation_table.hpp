#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cmatune {

/// Points and values are in the user's units and sign.
struct Evaluation {
  std::int64_t number = 0;  ///< From 1.
  int restarts = 0;
  std::vector<double> x;
  double value = 0;
  /// Why the objective gave no value, under `failures = "worst"`; else empty.
  std::string failure = {};
};

/// The evaluations of `minimize` as columns, by rising number. A kill leaves gaps in the numbers.
struct EvaluationTable {
  std::size_t dimension = 0;
  std::vector<std::int64_t> numbers = {};
  std::vector<int> restarts = {};
  std::vector<double> points = {};
  std::vector<double> values = {};
  std::vector<int> failed = {};  ///< 1 or 0
  std::string failure = {};      ///< That of the first one that failed.

  [[nodiscard]] std::size_t size() const { return numbers.size(); }
  [[nodiscard]] std::int64_t last_number() const { return numbers.empty() ? 0 : numbers.back(); }
  [[nodiscard]] std::span<const double> point(std::size_t row) const {
    return std::span(points).subspan(row * dimension, dimension);
  }
  [[nodiscard]] std::optional<std::size_t> row_of(std::int64_t number) const;

  /// Unless its number is there already.
  void insert(const Evaluation& evaluation);
};

}  // namespace cmatune
