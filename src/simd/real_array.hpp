#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "simd/lanes.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Stands in for std::vector<Real>, whose code would be compiled without the kernel's instruction
/// set. The elements start as zero.
class RealArray {
 public:
  RealArray() = default;
  explicit RealArray(std::size_t size) : numbers_(size * kLanes) {}

  [[nodiscard]] HWY_INLINE std::size_t size() const { return numbers_.size() / kLanes; }
  HWY_INLINE Real* data() { return reinterpret_cast<Real*>(numbers_.data()); }
  [[nodiscard]] HWY_INLINE const Real* data() const {
    return reinterpret_cast<const Real*>(numbers_.data());
  }
  HWY_INLINE Real& operator[](std::size_t i) { return data()[i]; }
  HWY_INLINE const Real& operator[](std::size_t i) const { return data()[i]; }

  /// Grows if it must, and keeps its contents.
  HWY_INLINE Real* at_least(std::size_t count) {
    if (count * kLanes > numbers_.size()) grow(count);
    return data();
  }

 private:
  /// Cold, or callers would spill their vectors for a call that hardly ever comes.
  [[gnu::cold]] HWY_NOINLINE void grow(std::size_t size) { numbers_.resize(size * kLanes); }

  std::vector<double, boost::alignment::aligned_allocator<double, alignof(Real)>> numbers_;
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
