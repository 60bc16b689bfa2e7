#pragma once

#include <optional>

#include "cma/kernel/state.hpp"
#include "cma/local/local_search.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The local searches of some lanes, whose points are evaluated together.
class LocalLanes {
 public:
  explicit LocalLanes(int dimension) : d_(dimension) {}

  std::optional<LocalSearch>& operator[](int lane) { return searches_[lane]; }

  /// The points that the searches in these lanes ask for.
  Population& ask(Mask mask) {
    asked_.count = 0;
    for_each_lane(mask, [&](int lane) {
      const std::span<const double> points = searches_[lane]->ask();
      Real* const x = asked_.x.at_least(points.size());
      for (std::size_t i = 0; i < points.size(); ++i) at(x[i], lane) = points[i];
      at(asked_.count, lane) = static_cast<double>(points.size()) / d_;
      at(used_, lane) = searches_[lane]->used();
    });
    asked_.rows = largest(asked_.count);
    asked_.values.at_least(asked_.rows);
    return asked_;
  }

  /// What each run had spent at `ask`.
  [[nodiscard]] Real used() const { return used_; }

  /// Hands over the values of those points. Tells where the search has ended.
  Mask tell(Mask mask) {
    Mask ended = no_lanes();
    for_each_lane(mask, [&](int lane) {
      values_.resize(static_cast<int>(at(asked_.count, lane)));
      for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = at(asked_.values[i], lane);
      searches_[lane]->tell(values_);
      if (searches_[lane]->ask().empty()) ended = ended | only_lane(lane);
    });
    return ended;
  }

 private:
  int d_;
  std::optional<LocalSearch> searches_[kLanes];
  Population asked_;
  Real used_ = 0;
  std::vector<double> values_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
