// Vectors and matrices whose every entry is a vector of lanes. Eigen cannot serve here: its
// algorithms branch on values, and its blocking depends on the CPU.
//
// A …View reads entries that something else owns, and a …Ref may write them. Both cost nothing once
// they are inlined, where their sizes and strides become constants.
#pragma once

#include "cma/limits.hpp"
#include "simd/real_array.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// The dimension as a type. With kFixed above 0 the compiler unrolls every loop over coordinates
/// and keeps points in registers.
template <int kFixed>
struct Dimension {
  static constexpr bool kIsFixed = kFixed > 0;
  static constexpr int kCapacity = kIsFixed ? kFixed : kMostVariables;
  int value;
  constexpr operator int() const { return kIsFixed ? kFixed : value; }
};

template <class T>
struct VectorOf {
  T* data;
  int size;
  int stride = 1;

  HWY_INLINE T& operator[](int i) const { return data[i * stride]; }
  HWY_INLINE VectorOf first(int count) const { return {data, count, stride}; }
  HWY_INLINE VectorOf from(int i) const { return {data + i * stride, size - i, stride}; }
  HWY_INLINE operator VectorOf<const T>() const { return {data, size, stride}; }
};
using VectorView = VectorOf<const Real>;
using VectorRef = VectorOf<Real>;

/// A list of rows. Points and steps are rows, so a column is one coordinate of them all.
template <class T>
struct MatrixOf {
  T* data;
  int rows;
  int columns;
  int down = columns;  ///< The stride from row to row.
  int across = 1;

  HWY_INLINE VectorOf<T> operator[](int i) const { return {data + i * down, columns, across}; }
  HWY_INLINE VectorOf<T> column(int j) const { return transposed()[j]; }
  HWY_INLINE MatrixOf first(int count) const { return {data, count, columns, down, across}; }
  HWY_INLINE MatrixOf from(int i) const {
    return {data + i * down, rows - i, columns, down, across};
  }
  HWY_INLINE MatrixOf columns_from(int j) const { return transposed().from(j).transposed(); }
  HWY_INLINE MatrixOf transposed() const { return {data, columns, rows, across, down}; }
  /// Row after row, if there are no gaps between them.
  HWY_INLINE VectorOf<T> entries() const { return {data, rows * columns}; }
  HWY_INLINE operator MatrixOf<const T>() const { return {data, rows, columns, down, across}; }
};
using MatrixView = MatrixOf<const Real>;
using MatrixRef = MatrixOf<Real>;

constexpr int triangle_size(int rows) { return rows * (rows + 1) / 2; }

/// A lower triangle, or that half of a symmetric matrix: each row ends on the diagonal.
template <class T>
struct TriangleOf {
  T* data;
  int rows;
  int top = 0;  ///< How many rows `from` has left out.

  HWY_INLINE VectorOf<T> operator[](int j) const {
    return {data + triangle_size(top + j), top + j + 1};
  }
  HWY_INLINE TriangleOf first(int count) const { return {data, count, top}; }
  HWY_INLINE TriangleOf from(int j) const { return {data, rows - j, top + j}; }
  HWY_INLINE VectorOf<T> entries() const { return {data, triangle_size(rows)}; }
  HWY_INLINE operator TriangleOf<const T>() const { return {data, rows, top}; }
};
using TriangleView = TriangleOf<const Real>;
using TriangleRef = TriangleOf<Real>;

HWY_INLINE void copy(VectorView from, VectorRef to) {
  for (int i = 0; i < from.size; ++i) to[i] = from[i];
}

/// Owns one point or direction per lane.
template <class Dim>
class Vector {
 public:
  /// Leaves the entries unset.
  HWY_INLINE explicit Vector(Dim d) : d_(d) {}
  HWY_INLINE Vector(Dim d, Real value) : d_(d) {
    for (int j = 0; j < d; ++j) entries_[j] = value;
  }
  /// Copies d entries, not the whole capacity.
  HWY_INLINE Vector(const Vector& other) : d_(other.d_) { copy(other, *this); }

  HWY_INLINE Real& operator[](int j) { return entries_[j]; }
  HWY_INLINE const Real& operator[](int j) const { return entries_[j]; }
  HWY_INLINE operator VectorRef() { return {entries_, d_}; }
  HWY_INLINE operator VectorView() const { return {entries_, d_}; }
  HWY_INLINE MatrixRef as_row() { return {entries_, 1, d_}; }

 private:
  Dim d_;
  Real entries_[Dim::kCapacity];
};

/// Owns as many entries as have been asked of it. Growing keeps them, but not the views of them.
struct Buffer : RealArray {
  HWY_INLINE VectorRef vector(int size) { return {at_least(size), size}; }
  HWY_INLINE MatrixRef matrix(int rows, int columns) {
    return {at_least(rows * columns), rows, columns};
  }
};

HWY_INLINE void copy(VectorView from, VectorRef to, Mask mask) {
  for (int i = 0; i < from.size; ++i) to[i] = select(mask, from[i], to[i]);
}

HWY_INLINE void fill(VectorRef v, Real value, Mask mask) {
  for (int i = 0; i < v.size; ++i) v[i] = select(mask, value, v[i]);
}

template <class Rows>
HWY_INLINE void set_identity(Rows m, Mask mask) {
  fill(m.entries(), 0, mask);
  for (int j = 0; j < m.rows; ++j) m[j][j] = select(mask, 1, m[j][j]);
}

HWY_INLINE void operator*=(VectorRef v, Real factor) {
  for (int i = 0; i < v.size; ++i) v[i] *= factor;
}

/// v ← v − factor·u
HWY_INLINE void subtract_multiple(VectorRef v, Real factor, VectorView u) {
  for (int i = 0; i < u.size; ++i) v[i] = fnma(factor, u[i], v[i]);
}

/// A term a·b that is rounded only as it is added, so that a chain of `fma` reads as a sum.
struct Term {
  Real a;
  Real b;
};
HWY_INLINE Real operator+(Real sum, Term term) { return fma(term.a, term.b, sum); }

template <int kCount, class Rows, class Take>
HWY_INLINE void multiply_rows(Rows m, int first, VectorView v, Take take) {
  Real sums[kCount];
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) sums[i] = v.size == 0 ? 0 : v[0] * m[first + i][0];
  for (int k = 1; k < v.size; ++k) {
#pragma GCC unroll 4
    for (int i = 0; i < kCount; ++i) sums[i] = fma(v[k], m[first + i][k], sums[i]);
  }
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) take(first + i, sums[i]);
}

/// take(i, dot(v, m[i])) for each row. Several sums are in flight at once, because one alone would
/// wait for each of its additions.
template <class Rows, class Take>
HWY_INLINE void multiply(Rows m, VectorView v, Take take) {
  int i = 0;
  for (; i + 4 <= m.rows; i += 4) multiply_rows<4>(m, i, v, take);
  if (i + 2 <= m.rows) multiply_rows<2>(m, i, v, take);
  if (m.rows % 2 == 1) multiply_rows<1>(m, m.rows - 1, v, take);
}

/// Σ aₖbₖ over the entries of a, in their order.
HWY_INLINE Real dot(VectorView a, VectorView b) {
  if (a.size == 0) return 0;
  Real sum = a[0] * b[0];
  for (int k = 1; k < a.size; ++k) sum = fma(a[k], b[k], sum);
  return sum;
}

HWY_INLINE Real squared_norm(VectorView v) { return dot(v, v); }

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
