#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/routine.hpp"

namespace cmatune {

using Point = std::vector<double>;

/// Stands between a search that is written as a routine and a caller that asks and tells.
class Probes {
 public:
  explicit Probes(int dimension) : d_(dimension) {}

  void add(const Point& x) { asked_.insert(asked_.end(), x.begin(), x.end()); }
  /// Waits for the `values` of the points that were added.
  Routine evaluate() {
    told_.expect(1);
    co_await told_;
  }
  /// +∞ for one that is not finite.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  /// One after another. Empty once the routine has ended.
  [[nodiscard]] std::span<const double> asked() const { return asked_; }

  /// Resumes the routine, unless the budget has left some points without a value.
  void tell(std::span<const double> values) {
    values_.clear();
    for (auto x = asked_.begin(); const double value : values) {
      values_.push_back(std::isfinite(value) ? value : INFINITY);
      if (values_.back() < best_value_) {
        best_value_ = value;
        best_point_.assign(x, x + d_);
      }
      x += d_;
    }
    count_ += std::ssize(values);
    const bool whole = values.size() * d_ == asked_.size();
    asked_.clear();
    if (whole) told_.arrive();
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double best_value() const { return best_value_; }
  /// Empty while no value was finite.
  [[nodiscard]] const Point& best_point() const { return best_point_; }

 private:
  int d_;
  std::vector<double> asked_;
  std::vector<double> values_;
  Latch told_;
  std::int64_t count_ = 0;
  double best_value_ = INFINITY;
  Point best_point_;
};

}  // namespace cmatune
