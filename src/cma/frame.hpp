#pragma once

#include <span>
#include <vector>

#include "cma/box.hpp"
#include "cma/region.hpp"

namespace cmatune {

/// The coordinates in which the CMA-ES searches a user's box, and the way back from them.
///
/// With the precision of the box, every variable is mapped onto [−5, 5]. With that of the point,
/// real variables stay in their own units, where floating point resolves a small value however far
/// away the bounds are.
class Frame {
 public:
  /// The box has passed `check_box`. Whatever is wanted, one that is very wide or has a start or a
  /// step gets the precision of the point.
  Frame(const Box& box, Precision wanted);

  [[nodiscard]] const Region& region() const { return region_; }

  /// Whether the CMA-ES's coordinates are the user's.
  [[nodiscard]] bool is_identity() const { return is_identity_; }

  /// Maps coordinate j of points that are stored as [row][coordinate][lane]. What is not finite
  /// stays so.
  void to_user(int j, const double* points, int rows, int lanes, double* mapped) const;

  /// Of whole points, one after another.
  void to_user(std::span<const double> points, std::vector<double>& mapped) const;

 private:
  /// value = offset + x·factor
  struct Mapping {
    double lower;
    double upper;
    double offset;
    double factor;
    std::vector<double> values;  ///< Of a listed variable.
  };

  void add_listed(const Box& box, int j);
  void add_range(const Box& box, int j);

  Region region_;
  std::vector<Mapping> mappings_;
  bool is_identity_ = true;
};

}  // namespace cmatune
