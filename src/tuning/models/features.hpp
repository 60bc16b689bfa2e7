// A space as the random forest sees it. Each value is a 32-bit code, chosen so that one test
// without a branch serves numbers and categories alike.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "simd/scalar.hpp"
#include "tuning/coordinates.hpp"

namespace cmatune {

/// A number's position in fixed point, or one bit for a category. 1 stands for an inactive
/// parameter, below all numbers and apart from all categories.
using Code = std::uint32_t;
constexpr Code kInactiveCode = 1;

struct Split {
  Code mask = 0;
  Code threshold = 0;
  int feature = 0;

  [[nodiscard]] bool goes_right(const Code* point) const {
    return (point[feature] & mask) > threshold;
  }
};

class Features {
 public:
  /// The coordinates must outlive it.
  explicit Features(const Coordinates& coordinates);

  [[nodiscard]] int size() const { return coordinates_.size(); }
  [[nodiscard]] const Axis& axis(int feature) const { return coordinates_.axes()[feature]; }

  /// Every way to split each feature with few values, feature by feature.
  [[nodiscard]] std::span<const Split> listed_splits() const { return listed_splits_; }
  /// The other features, which are split between neighbouring values of the data.
  [[nodiscard]] std::span<const int> fine_features() const { return fine_features_; }

  [[nodiscard]] Code code_at(int feature, double position) const;
  [[nodiscard]] Code code_of_level(int feature, int level) const { return codes_[feature][level]; }
  [[nodiscard]] double position_of(int feature, Code code) const;
  [[nodiscard]] Configuration configuration_at(std::span<const Code> point) const;

  /// Fills [point][feature] with uniform values, for inactive parameters too.
  void draw(std::span<Code> points, Random& random) const;
  /// The points with `kInactiveCode` for their inactive parameters. Valid until the next call.
  std::span<const Code> visible(std::span<const Code> points);

 private:
  struct Condition {
    int feature;
    Domain domain;
    bool operator==(const Condition&) const = default;
  };

  [[nodiscard]] std::vector<double> positions_of(std::span<const Code> point) const;
  void hide_inactive(std::span<Code> point);
  void list_splits(int feature);
  void note_condition(const Domain& domain);

  const Coordinates& coordinates_;
  /// [feature][level]
  std::vector<std::vector<Code>> codes_;
  std::vector<Split> listed_splits_;
  std::vector<int> fine_features_;
  std::vector<Condition> conditions_;
  /// Which features are inactive follows from which conditions hold, so it is worked out once.
  std::unordered_map<std::string, std::vector<int>> inactive_by_conditions_;
  std::vector<Code> visible_;
};

}  // namespace cmatune
