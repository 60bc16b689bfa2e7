#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cma/frame.hpp"
#include "cma/noise.hpp"
#include "cma/search.hpp"

namespace cmatune {

struct BestPoint {
  std::vector<double> x;
  /// For a noisy objective, the mean of evaluations that played no part in choosing the point.
  double value = 0;
  std::int64_t found_at = 0;  ///< The number of its first evaluation, from 1.
  /// Of the value, if the objective is noisy; NaN after a single evaluation.
  std::optional<double> standard_error = {};
};

struct MinimizerSpec {
  Box box;
  Settings settings;
  Stream stream;
  std::int64_t budget = kLargestBudget;
  /// As in `SearchSpec`.
  std::optional<double> value_scale = {};
  /// From this many evaluations on, the best point is now and then evaluated again, to notice
  /// noise. Empty for never.
  std::optional<std::int64_t> noise_checks_from = {};
  /// Evaluations that came before this search, and count against the budget.
  std::int64_t spent = 0;
  /// The best of those, if it is the box's start. It is not asked for again.
  std::optional<BestPoint> known_start = {};
  /// A point to ask for before the search begins. May be empty.
  std::vector<double> first_point = {};
};

/// One run of the CMA-ES in the user's units, by ask and tell, and its best point.
class Minimizer {
 public:
  /// The box has passed `check_box`, and the settings `check_settings`.
  explicit Minimizer(const MinimizerSpec& spec);

  /// Points one after another, unchanged until `tell`: the start, a generation or part of one, or
  /// good points again. Empty once the run has ended.
  [[nodiscard]] std::span<const double> ask() const { return points_; }
  /// One value per point. NaN and infinities rank last.
  void tell(std::span<const double> values);

  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] std::int64_t evaluations() const { return evaluations_; }
  [[nodiscard]] int restarts() const { return search_->restarts(); }
  /// Empty while no value was finite.
  [[nodiscard]] const std::optional<BestPoint>& best() const {
    return noisy_ ? measured_ : lowest_;
  }

  /// Whether `best` may be a lucky value, since no noise check has been made yet.
  [[nodiscard]] bool doubts_best() const { return next_look_ && !has_looked_; }

  /// Like `best`, with some values of the points asked for; NaN for those that have not come.
  [[nodiscard]] std::optional<BestPoint> best_with(std::span<const double> values) const;

 private:
  enum class Purpose { first_point, search, noise_check, runoff };

  void note_lowest(std::span<const double> values, std::optional<BestPoint>& lowest) const;
  void tell_search(std::span<const double> values);
  void tell_noise_check(double value);
  void tell_runoff(std::span<const double> values);
  void begin_runoff(std::int64_t evaluations);
  void plan_noise_work();
  void plan();

  int dimension_;
  std::int64_t budget_;
  Frame frame_;
  std::unique_ptr<Search> search_;
  Purpose purpose_ = Purpose::search;
  std::vector<double> points_;
  std::int64_t evaluations_;
  /// The lowest single value; with noise, since the last runoff.
  std::optional<BestPoint> lowest_;

  /// When the next noise check is due or, with noise, the next runoff.
  std::optional<std::int64_t> next_look_;
  bool has_looked_ = false;
  bool noisy_ = false;
  bool had_last_runoff_ = false;
  std::vector<double> start_;
  /// With noise, the mean of a search is better than any point that it drew.
  std::vector<double> best_mean_;
  double best_mean_score_ = std::numeric_limits<double>::infinity();
  std::optional<Runoff> runoff_;
  std::optional<BestPoint> measured_;
};

}  // namespace cmatune
