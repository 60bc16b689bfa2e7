// The modules that reshape a generation's normal vectors, the rows of z.
#pragma once

#include <algorithm>

#include "cma/kernel/vectors.hpp"
#include "simd/math.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Gram–Schmidt within each block of d vectors; each keeps its length (Wang et al. 2014).
template <class Dim>
HWY_INLINE void make_orthogonal(MatrixRef z, Dim d) {
  // Room for a whole group of dot products, or GCC 15 warns of code that is never reached.
  using Products = Real[std::max(Dim::kCapacity, 4)];
  Products inverse_squares;
  for (int first = 0; first < z.rows; first += d) {
    const MatrixRef block = z.from(first);
#pragma GCC unroll 2
    for (int i = 0; i < z.columns; ++i) {
      if (i == block.rows) break;
      const VectorRef v = block[i];
      const Real square = squared_norm(v);
      if (i + 1 < d) inverse_squares[i] = 1 / square;
      if (i == 0) continue;
      const MatrixView earlier = block.first(i);
      Products along;
      multiply(earlier, v, [&](int k, Real product) { along[k] = product * inverse_squares[k]; });
      multiply(earlier.transposed(), {along, i}, [&](int j, Real shadow) { v[j] -= shadow; });
      v *= sqrt(square / squared_norm(v));
    }
  }
}

/// Makes the columns orthonormal over the lane's `count` vectors, at least d of them, and
/// multiplies each vector by its former length.
HWY_INLINE void whiten_population(MatrixRef z, Real count, Buffer& scratch) {
  const MatrixRef room = scratch.matrix(3, z.rows);
  const VectorRef lengths = room[0];
  const VectorRef column = room[1];
  for (int i = 0; i < z.rows; ++i) {
    fill(z[i], 0, count <= i);
    lengths[i] = sqrt(squared_norm(z[i]));
  }
  for (int j = 0; j < z.columns; ++j) {
    copy(z.column(j), column);
    const Real inverse_length = 1 / sqrt(squared_norm(column));
    for (int i = 0; i < z.rows; ++i) z[i][j] = (column[i] *= inverse_length) * lengths[i];
    const MatrixRef later = z.columns_from(j + 1);
    const VectorRef along = room[2].first(later.columns);
    multiply(later.transposed(), column, [&](int k, Real product) { along[k] = product; });
    for (int i = 0; i < z.rows; ++i) subtract_multiple(later[i], column[i], along);
  }
}

/// Threshold convergence (Piad-Morffis et al. 2015): a vector shorter than
/// T = √d·(share of the budget left)^γ is mirrored at T.
HWY_INLINE void stretch_short(MatrixRef z, Real budget_share_left) {
  constexpr double kGamma = 0.995;
  const Real twice_t = 2 * std::sqrt(z.columns) * pow(budget_share_left, kGamma);
  for (int i = 0; i < z.rows; ++i) z[i] *= max(twice_t / sqrt(squared_norm(z[i])) - 1, 1);
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
