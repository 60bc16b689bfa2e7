#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "cma/kernel/state.hpp"
#include "problems/problem.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// A goal's targets are followed by this many that no value hits.
constexpr int kTargetsAtOnce = 8;

/// Notes when each lane's run hits its targets, and its best value.
///
/// Whether a point hits is unpredictable, and a branch on it would cost as much as the rest of an
/// easy evaluation. So the hits of a generation are first gathered as the bits of a word.
class HitRecorder {
 public:
  explicit HitRecorder(int targets) : stride_(targets + kTargetsAtOnce), times_(kLanes * stride_) {}

  /// The run has hit `reached` targets in its earlier segments.
  HWY_INLINE void assign(int lane, const Goal& padded, int reached) {
    runs_[lane] = {padded.targets.data(), reached};
    best_ = select(only_lane(lane), kInfinity, best_);
    offset_ = select(only_lane(lane), padded.offset, offset_);
    next_target_ = select(only_lane(lane), padded.targets[reached], next_target_);
  }

  HWY_INLINE void idle(int lane) { next_target_ = select(only_lane(lane), kPadding, next_target_); }

  [[nodiscard]] HWY_INLINE int reached(int lane) const { return runs_[lane].reached; }
  /// By target; valid for those that were hit since `assign`.
  [[nodiscard]] HWY_INLINE const std::uint32_t* times(int lane) const {
    return &times_[lane * stride_];
  }

  /// Since `assign`. A run ends with the point that hits its last target, even in mid-generation.
  [[nodiscard]] HWY_INLINE double best(int lane) const {
    const bool solved = runs_[lane].reached == stride_ - kTargetsAtOnce;
    return solved ? runs_[lane].last_hit : at(best_, lane);
  }

  /// `used` is what each run had spent before this generation. Tells which have hit their last.
  HWY_INLINE Mask record(const Population& population, Real used) {
    const int rows = population.rows;
    const Real* const values = population.values.data();
    const Real offset = offset_;
    Real limit = next_target_;
    Real best = best_;
    for (int first = 0; first < rows; first += kRowsPerWord) {
      std::uint64_t hits = 0;
      for (int i = std::min(kRowsPerWord, rows - first), row = first; i > 0; --i, ++row) {
        const Real gap = values[row] - offset;
        hits |= std::uint64_t{lane_bits(gap <= limit)} << (row - first) * kLanes;
        limit = min(gap, limit);
        best = min(values[row], best);
      }
      for (; hits != 0; hits &= hits - 1) {
        const unsigned place = first * kLanes + std::countr_zero(hits);
        const int lane = static_cast<int>(place % kLanes);
        note(lane, lanes(values)[place],
             static_cast<std::uint32_t>(at(used, lane)) + place / kLanes + 1);
      }
    }
    best_ = best;
    return equal(next_target_, -kInfinity);
  }

 private:
  static constexpr int kRowsPerWord = 64 / kLanes;

  struct LaneRun {
    const double* targets;
    int reached;
    double last_hit = 0;  ///< The value that hit the latest target.
  };

  /// Stamps the next few targets whether they are hit or not; a later hit stamps them again.
  HWY_INLINE void note(int lane, double value, std::uint32_t evaluation) {
    const Real gap = value - at(offset_, lane);
    const double* const targets = runs_[lane].targets;
    std::uint32_t* const times = &times_[lane * stride_];
    int reached = runs_[lane].reached;
    for (int hit = kTargetsAtOnce; hit == kTargetsAtOnce; reached += hit) {
      constexpr hn::CappedTag<std::uint32_t, kTargetsAtOnce> kTimesTag;
      for (std::size_t i = 0; i < kTargetsAtOnce; i += hn::Lanes(kTimesTag)) {
        hn::StoreU(hn::Set(kTimesTag, evaluation), kTimesTag, times + reached + i);
      }
      hit = 0;
      for (int i = 0; i < kTargetsAtOnce; i += kLanes) {
        hit += std::popcount(lane_bits(gap <= Real(hn::LoadU(kRealTag, targets + reached + i))));
      }
    }
    runs_[lane].last_hit = reached > runs_[lane].reached ? value : runs_[lane].last_hit;
    runs_[lane].reached = reached;
    at(next_target_, lane) = targets[reached];
  }

  Real offset_ = 0;
  Real best_ = kInfinity;
  Real next_target_ = kPadding;
  LaneRun runs_[kLanes] = {};
  int stride_;
  std::vector<std::uint32_t> times_;  ///< [lane][target]
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
