// Gallagher's peaks of one instance. Unlike elsewhere, a vector here holds several peaks at one
// point. Peaks are compared by their score, the logarithm of their value.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "problems/bbob/instance.hpp"
#include "problems/bbob/transforms.hpp"
#include "simd/real_array.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL::bbob_lanes {

using PeakSet = std::bitset<128>;

/// A block is `kLanes` peaks: their heights, then a slope and an intercept for each coordinate.
constexpr int block_size(int d) { return 1 + 2 * d; }

/// Writes blocks with `slots` peaks in all; the last chosen peak fills the slots left over.
inline void write_blocks(Real* blocks, const std::vector<bbob::Peak>& peaks, const PeakSet& chosen,
                         int slots) {
  const int d = static_cast<int>(peaks[0].centre.size());
  std::vector<const bbob::Peak*> members;
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    if (chosen[k]) members.push_back(&peaks[k]);
  }
  members.resize(slots, members.back());
  for (int slot = 0; slot < slots; ++slot) {
    const int lane = slot % kLanes;
    Real* const block = blocks + slot / kLanes * block_size(d);
    const bbob::Peak& peak = *members[slot];
    at(block[0], lane) = peak.log_height;
    for (int i = 0; i < d; ++i) {
      at(block[1 + 2 * i], lane) = peak.slopes[i];
      at(block[2 + 2 * i], lane) = -peak.slopes[i] * peak.centre[i];
    }
  }
}

/// The distances of a block's peaks along coordinate i, each in its own units.
HWY_INLINE Real peak_distance(const Real* block, int i, double z) {
  return fma(block[1 + 2 * i], z, block[2 + 2 * i]);
}

/// Raises each of `best` to a block's scores at one lane of the matching point.
template <int kPoints, class Dimension>
HWY_INLINE void raise_to_scores(Real (&best)[kPoints], const Real* block,
                                const Real* const (&points)[kPoints], int lane, Dimension d) {
  Real scores[kPoints];
  for (Real& score : scores) score = block[0];
  for (int i = 0; i < d; ++i) {
    for (int p = 0; p < kPoints; ++p) {
      const Real distance = peak_distance(block, i, at(points[p][i], lane));
      scores[p] = fnma(distance, distance, scores[p]);
    }
  }
  for (int p = 0; p < kPoints; ++p) best[p] = max(scores[p], best[p]);
}

HWY_INLINE double highest_lane(Real a) { return hn::GetLane(hn::MaxOfLanes(kRealTag, a.raw)); }

/// Fills `ceilings` with each peak's highest score in the box that one lane of `low` and `high`
/// gives, and returns a score that the best peak reaches everywhere in it. The bounds use the same
/// operations as the scores, all monotonic, so they hold to the last bit.
template <class Dimension>
HWY_INLINE double bound_scores(const RealArray& blocks, const Real* low, const Real* high, int lane,
                               Dimension d, Real* ceilings) {
  Real assured = -kInfinity;
  const Real* const end = blocks.data() + blocks.size();
  for (const Real* block = blocks.data(); block != end; block += block_size(d)) {
    Real most = block[0];
    Real least = block[0];
    for (int i = 0; i < d; ++i) {
      const Real from = peak_distance(block, i, at(low[i], lane));
      const Real to = peak_distance(block, i, at(high[i], lane));
      const Real nearest = clamp(0, from, to);
      const Real farthest = max(-from, to);
      most = fnma(nearest, nearest, most);
      least = fnma(farthest, farthest, least);
    }
    *ceilings++ = most;
    assured = max(least, assured);
  }
  return highest_lane(assured);
}

/// In the plane, a grid tells for each cell which few peaks can win there.
struct PeakGrid {
  static constexpr int kSideBits = 6;
  static constexpr int kSide = 1 << kSideBits;
  /// The inner cells cover the box in any rotation, and the outer ones the rest of the plane.
  static constexpr double kCellsPerUnit = (kSide - 3) / (2 * 7.08);
  static constexpr int kGroupPeaks = 8;
  static constexpr int kGroupSize = kGroupPeaks / kLanes * block_size(2);

  /// The group of each cell. Group 0 scores +∞: in its cells too many peaks can win.
  std::vector<std::uint16_t> cells;
  RealArray groups;

  /// The index into `cells` is in the low 32 bits.
  static HWY_INLINE Bits cell_of(const Real* z) {
    // Adding 2⁵² rounds to an integer. NaN goes to an outer cell.
    const auto index = [](Real coordinate) {
      const Real rounded = fma(coordinate, kCellsPerUnit, 0x1p52 + 0.5 * kSide);
      return as_bits(min(max(rounded, 0x1p52), 0x1p52 + (kSide - 1)));
    };
    return shift_left<kSideBits>(index(z[0])) + index(z[1]);
  }
};

inline PeakSet contenders_in_cell(const RealArray& blocks, int row, int column) {
  // Neighbouring cells overlap by far more than the rounding errors of their edges.
  constexpr double kHalfWidth = 0.500001 / PeakGrid::kCellsPerUnit;
  const auto middle = [](int i) { return (i - 0.5 * PeakGrid::kSide) / PeakGrid::kCellsPerUnit; };
  const Real low[] = {middle(row) - kHalfWidth, middle(column) - kHalfWidth};
  const Real high[] = {middle(row) + kHalfWidth, middle(column) + kHalfWidth};
  Real ceilings[PeakSet().size() / kLanes];
  const double assured = bound_scores(blocks, low, high, 0, Plane(), ceilings);
  PeakSet contenders;
  for (std::size_t b = 0; b < blocks.size() / block_size(2); ++b) {
    contenders |= PeakSet(lane_bits(ceilings[b] >= assured)) << b * kLanes;
  }
  return contenders;
}

/// Unless it `is_filled`, which takes as long as some 10,000 points, every point meets all peaks.
inline PeakGrid make_grid(const std::vector<bbob::Peak>& peaks, const RealArray& blocks,
                          bool is_filled) {
  constexpr int kSide = PeakGrid::kSide;
  PeakGrid grid;
  grid.cells.resize(std::size_t{kSide} * kSide);
  std::vector<PeakSet> groups{PeakSet().set()};
  for (int row = 1; is_filled && row < kSide - 1; ++row) {
    for (int column = 1; column < kSide - 1; ++column) {
      const PeakSet contenders = contenders_in_cell(blocks, row, column);
      if (contenders.count() > PeakGrid::kGroupPeaks) continue;
      // Sharing groups between neighbours keeps the grid in the cache.
      const auto size_with = [&](std::size_t group) {
        return (groups[group] | contenders).count();
      };
      std::uint16_t* const cell = &grid.cells[row * kSide + column];
      *cell = size_with(cell[-1]) < size_with(cell[-kSide]) ? cell[-1] : cell[-kSide];
      if (size_with(*cell) > PeakGrid::kGroupPeaks) {
        *cell = static_cast<std::uint16_t>(groups.size());
        groups.emplace_back();
      }
      groups[*cell] |= contenders;
    }
  }
  grid.groups = RealArray(groups.size() * PeakGrid::kGroupSize);
  write_blocks(grid.groups.data(), {{kInfinity, {0, 0}, {0, 0}}}, 1, PeakGrid::kGroupPeaks);
  for (std::size_t group = 1; group < groups.size(); ++group) {
    write_blocks(&grid.groups[group * PeakGrid::kGroupSize], peaks, groups[group],
                 PeakGrid::kGroupPeaks);
  }
  return grid;
}

struct Peaks {
  RealArray blocks;
  PeakGrid grid;  ///< Empty beyond two dimensions.

  Peaks(const std::vector<bbob::Peak>& peaks, bool is_kept) {
    const int d = static_cast<int>(peaks[0].centre.size());
    const int block_count = (static_cast<int>(peaks.size()) + kLanes - 1) / kLanes;
    blocks = RealArray(block_count * block_size(d));
    write_blocks(blocks.data(), peaks, PeakSet().set(), block_count * kLanes);
    if (d == 2) grid = make_grid(peaks, blocks, is_kept);
  }

  [[nodiscard]] std::size_t bytes() const {
    return (blocks.size() + grid.groups.size()) * sizeof(Real) +
           grid.cells.size() * sizeof(std::uint16_t);
  }
};

}  // namespace cmatune::CMATUNE_KERNEL::bbob_lanes
CMATUNE_AFTER_KERNEL
