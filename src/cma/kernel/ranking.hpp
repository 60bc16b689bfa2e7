#pragma once

#include <bit>

#include "cma/kernel/sorting.hpp"
#include "cma/kernel/vectors.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The exact, stable order of a pool of values.
///
/// A key is a value's distance from the best, with the point's number and a mark in its lowest
/// bits, so that an exchange is just a min and a max. Where those bits were needed to tell two
/// values apart, which is rare, the lane is put right afterwards.
class Ranking {
 public:
  /// `values` may hold +∞, and NaN for padding, which sorts last. `count` is how many are not
  /// padding. The order is exact for the first `wanted` ranks. `marks` are 1 or 0, or empty.
  HWY_INLINE void rank(VectorView values, VectorView marks, Real count, int wanted) {
    constexpr double kWorst = 0x1p1000;
    const int padded = whole_sort_blocks(values.size);
    number_mask_ = 2 * (std::bit_ceil(static_cast<std::uint64_t>(padded)) - 1);
    // Without the sign too, which a distance of −0 has.
    const Bits value_mask = ~(number_mask_ | kMark) & (~std::uint64_t{0} >> 1);
    const VectorRef keys = keys_.vector(padded);

    const Real best = best_of(values);
    const Real base = where(best < kInfinity, best);
    Real ties = 0;
    Mask exact = all_lanes();
    // The extra exponent step keeps keys normal, even if a user's library has turned denormals off.
    Bits number = std::uint64_t{1} << 52;
    for (int i = 0; i < values.size; ++i, number = number + 2) {
      const Real value = values[i];
      const Bits distance = as_bits(min(min(kWorst, value - base), 2 * kWorst)) & value_mask;
      const Real restored = as_real(distance) + base;
      exact = exact & !((restored < value) | (restored > value));
      ties += where(equal(value, best), 1);
      const Bits key = distance + number;
      keys[i] = as_real(marks.size > 0 ? select(marks[i] > 0, key + kMark, key) : key);
    }
    for (int i = values.size; i < padded; ++i) keys[i] = kInfinity;
    sort_lanes(keys.data, padded);
    best_ = best;
    ties_ = ties;

    Real close = 0;  // GCC would carry a Mask through a general register, which is slow.
    Real previous = as_real(as_bits(keys[0]) & value_mask);
    Real rank = 1;
    for (int i = 1; i <= wanted && i < values.size; ++i, rank += 1) {
      const Real distance = as_real(as_bits(keys[i]) & value_mask);
      close = select(equal(distance, previous) & (rank < count), 1, close);
      previous = distance;
    }
    for_each_lane((close > 0) & !exact,
                  [&](int lane) { finish_order(values, at(count, lane), lane); });
  }

  /// Puts the first `count` of another order of the same pool behind the first `own` of this one.
  HWY_NOINLINE void append(const Ranking& other, Real own, Real count) {
    for (int lane = 0; lane < kLanes; ++lane) {
      Real* const behind = keys_.data() + static_cast<int>(at(own, lane));
      for (int i = 0; i < at(count, lane); ++i) at(behind[i], lane) = at(other.keys_[i], lane);
    }
  }

  /// Fills `to` with the best rows of `from`, in order.
  template <class Dim>
  HWY_INLINE void gather(MatrixView from, MatrixRef to) const {
    // Lanes share the loop over a long row. Short rows are faster one by one.
    constexpr int kTogether = Dim::kIsFixed ? 1 : kLanes;
    const auto* keys = reinterpret_cast<const std::uint64_t*>(keys_.data());
    const std::uint64_t number_mask = number_mask_;
    for (int rank = 0; rank < to.rows; ++rank, keys += kLanes) {
#pragma GCC unroll 8
      for (int first = 0; first < kLanes; first += kTogether) {
        const Real* rows[kTogether];
        for (int i = 0; i < kTogether; ++i) {
          rows[i] = from.data + (keys[first + i] & number_mask) / 2 * to.columns;
        }
        for (int j = 0; j < to.columns; ++j) {
          for (int i = 0; i < kTogether; ++i)
            at(to[rank][j], first + i) = at(rows[i][j], first + i);
        }
      }
    }
  }

  HWY_INLINE Mask is_marked(int rank) const { return has_bit(as_bits(keys_[rank]), kMark); }
  [[nodiscard]] HWY_INLINE Real best() const { return best_; }
  /// How many values equal the best.
  [[nodiscard]] HWY_INLINE Real ties() const { return ties_; }

 private:
  static constexpr std::uint64_t kMark = 1;

  static HWY_INLINE Real best_of(VectorView values) {
    Real even = min(values[values.size - 1], kInfinity);
    Real odd = even;
    for (int i = 0; i + 1 < values.size; i += 2) {
      even = min(values[i], even);
      odd = min(values[i + 1], odd);
    }
    return min(even, odd);
  }

  /// An insertion sort by the true values. Equal values have equal distances, so they are in order.
  HWY_NOINLINE void finish_order(VectorView values, int count, int lane) {
    auto* const keys = reinterpret_cast<std::uint64_t*>(keys_.data()) + lane;
    const auto value_of = [&](auto key) { return at(values[(key & number_mask_) / 2], lane); };
    for (int i = 1; i < count; ++i) {
      const std::uint64_t key = keys[i * kLanes];
      int place = i;
      for (; place > 0 && value_of(key) < value_of(keys[(place - 1) * kLanes]); --place) {
        keys[place * kLanes] = keys[(place - 1) * kLanes];
      }
      keys[place * kLanes] = key;
    }
  }

  Real best_ = 0;
  Real ties_ = 0;
  Buffer keys_;
  std::uint64_t number_mask_ = 0;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
