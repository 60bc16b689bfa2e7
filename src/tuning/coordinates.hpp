#pragma once

#include <optional>
#include <span>
#include <vector>

#include "simd/scalar.hpp"
#include "space/space.hpp"

namespace cmatune {

/// A tuned parameter as the interval [0, 1]. Each level owns an equal part of it, or on a log scale
/// a part that shrinks with its value.
class Axis {
 public:
  explicit Axis(Domain domain);

  [[nodiscard]] const Domain& domain() const { return domain_; }
  /// 0 for real numbers, and for whole ones that are too many to tell from those.
  [[nodiscard]] int levels() const { return levels_; }
  /// Whether its values are names, which have no order.
  [[nodiscard]] bool categorical() const;

  [[nodiscard]] Value value_at(double position) const;
  /// For a value in the domain.
  [[nodiscard]] double position_of(Value value) const;

  /// For an axis with levels, which count from 0.
  [[nodiscard]] int level_at(double position) const;
  /// `level` − ½ and `level` + ½ give the ends of a level's part.
  [[nodiscard]] double position_of_level(double level) const;

 private:
  [[nodiscard]] double number_at(double position) const;
  [[nodiscard]] double position_of_number(double number) const;

  Domain domain_;
  int levels_;
  /// The number at position 0 and the distance to that at 1, as logarithms on a log scale.
  double origin_;
  double width_;
};

/// A space as the unit cube, with one axis per tuned parameter.
class Coordinates {
 public:
  /// Marks, in a point, a parameter that is not active.
  static constexpr double kInactive = -1;

  /// Throws InputError if the space has nothing to tune.
  explicit Coordinates(Space space);

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] std::span<const Axis> axes() const { return axes_; }
  [[nodiscard]] int size() const { return static_cast<int>(axes_.size()); }
  /// Whether an axis can be inactive.
  [[nodiscard]] bool conditional() const { return conditional_; }

  /// Even if it is forbidden.
  [[nodiscard]] Configuration exactly_at(std::span<const double> point) const;
  /// Where that is forbidden, the parameters to blame are drawn anew, always alike for one point.
  [[nodiscard]] Configuration configuration_at(std::span<const double> point) const;
  [[nodiscard]] Configuration random_configuration(Random& random) const;
  /// Empty if the settings lie outside the space.
  [[nodiscard]] std::optional<std::vector<double>> point_of(
      const Configuration& configuration) const;
  /// Likewise, but a value that lies outside counts as not active.
  [[nodiscard]] std::vector<double> known_part_of(const Configuration& configuration) const;

 private:
  Space space_;
  Configuration fixed_;
  std::vector<Axis> axes_;
  bool conditional_ = false;
};

}  // namespace cmatune
