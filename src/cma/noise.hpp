// The best of many noisy values is a lucky one. This notices noise, and spends some evaluations on
// finding out which point is good, and how good.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cmatune {

/// Whether two values of one point differ by more than the order of a sum can explain.
bool differ_by_noise(double first, double second);

/// The values that one point gave when it was evaluated again and again.
struct Repeats {
  std::vector<double> x;
  std::int64_t found_at = 0;  ///< The number of its first evaluation.
  int count = 0;              ///< Of the finite values.
  double mean = 0;
  double squares = 0;  ///< Σ (value − mean)²

  void add(double value);
  /// Of the mean; NaN under two values.
  [[nodiscard]] double standard_error() const;
};

/// Races a few points by their mean values. The winner is then measured on evaluations that played
/// no part in its choice, and so owe nothing to luck. An ask and tell of `evaluations` in all.
class Runoff {
 public:
  Runoff(std::vector<Repeats> contenders, std::int64_t evaluations);

  /// One after another; empty at the end.
  [[nodiscard]] std::span<const double> ask() const { return points_; }
  /// `first_number` is that of the first of these evaluations.
  void tell(std::span<const double> values, std::int64_t first_number);

  /// At the end. Empty if the winner gave no finite value.
  [[nodiscard]] std::optional<Repeats> winner() const;

 private:
  void drop_the_beaten();
  void plan_round();

  std::vector<Repeats> contenders_;
  std::int64_t left_to_choose_;
  std::int64_t left_to_measure_;
  int repeats_ = 1;  ///< Of each contender in this round.
  bool measuring_ = false;
  std::vector<double> points_;
};

}  // namespace cmatune
