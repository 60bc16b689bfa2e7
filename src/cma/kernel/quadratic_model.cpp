#include "cma/kernel/quadratic_model.hpp"

#include <algorithm>

#include "cma/kernel/state.hpp"
#include "simd/math.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

namespace {

/// Of the transforms that a fit chooses from. Those under 0 flatten an objective that is steeper
/// than a quadratic, and those over 0 round a cone.
constexpr double kBends[] = {0, -1, 0.5, -5, 3};
constexpr int kBendCount = std::size(kBends);

/// u + b·u², or ln(1 − b·u)/−b. Under 0 it is u.
HWY_INLINE Real bent(Real u, Real bend) {
  const Real over = max(u, 0);
  const Real rounded = fma(bend * over, over, u);
  if (!any(bend < 0)) return rounded;
  return select((bend < 0) & (u > 0), log(fnma(min(bend, 0), over, 1)) / -bend, rounded);
}

HWY_INLINE Real slope_of_bent(Real u, double bend) {
  return bend < 0 ? 1 / fnma(bend, u, 1) : fma(2 * bend, u, 1);
}

/// Of the first `size` of some rising values. Penalties are the worst values, if they are about
/// equal and far above the rest.
HWY_INLINE Real count_without_penalties(VectorView values, Real size) {
  constexpr double kFarAbove = 1e3;
  Real worst = 0;
  for (int i = 0; i < values.size; ++i) worst = select(size > i, values[i] - values[0], worst);
  Real count = size;
  for (int i = 2; i < values.size; ++i) {
    const Real below = values[i - 1] - values[0];
    const Real own = values[i] - values[0];
    count = select((size > i) & (below > 0) & (own > kFarAbove * below) & (own > 0.99 * worst), i,
                   count);
  }
  return count;
}

}  // namespace

// The features are 1, z, |z|², and the products zⱼzₖ for k ≤ j, or the squares alone.
void QuadraticModel::configure(const Settings& settings, int dimension) {
  settings_ = settings;
  d_ = dimension;
  features_ = 2 + d_ + (settings.surrogate == Surrogate::full ? triangle_size(d_) : d_);
  capacity_rows_ = 0;
  size_ = 0;
}

void QuadraticModel::start(int lane, int lambda) {
  const int usual = static_cast<int>(settings_.archive * features_);
  const int capacity = std::clamp(5 * lambda / 3, usual, 4 * usual);
  at(capacity_, lane) = capacity;
  at(size_, lane) = at(next_, lane) = 0;
  at(penalty_, lane) = kInfinity;
  capacity_rows_ = std::max(capacity_rows_, capacity);
}

void QuadraticModel::add(MatrixView x, VectorView values, Real count) {
  const MatrixRef archive = points();
  for (int i = x.rows - 1; i >= 0; --i) {
    const Mask taken = (count > i) & (capacity_ > i) & is_finite(values[i]);
    for_each_lane(taken, [&](int lane) {
      const VectorRef row = archive[static_cast<int>(at(next_, lane))];
      for (int j = 0; j < d_; ++j) at(row[j], lane) = at(x[i][j], lane);
      at(row[d_], lane) = at(values[i], lane);
    });
    next_ += where(taken, 1);
    size_ = max(size_, next_);
    next_ = where(next_ < capacity_, next_);
  }
}

void QuadraticModel::whiten(VectorView x, VectorRef z) {
  for (int j = 0; j < d_; ++j) z[j] = x[j] - centre_[j];
  const MatrixView w = w_.matrix(d_, d_);
  for (int j = d_ - 1; j >= 0; --j) z[j] = dot(z.first(j + 1), w[j]);
}

void QuadraticModel::features_of(VectorView z, Real weight, VectorRef features) const {
  features[0] = weight;
  features[d_ + 1] = weight * squared_norm(z);
  const bool full = settings_.surrogate == Surrogate::full;
  for (int j = 0, n = d_ + 2; j < d_; ++j) {
    const Real weighted = features[1 + j] = weight * z[j];
    for (int k = full ? 0 : j; k <= j; ++k) features[n++] = weighted * z[k];
  }
}

/// Also sets the scale of the values: 0 at the best and 1 at the median.
MatrixView QuadraticModel::rank_points() {
  const MatrixView archive = points().first(largest(size_));
  const VectorRef values = values_.vector(archive.rows);
  for (int i = 0; i < values.size; ++i) values[i] = select(size_ > i, archive[i][d_], kPadding);
  ranking_.rank(values, values.first(0), size_, values.size);
  const MatrixRef ranked = ranked_.matrix(archive.rows, d_ + 1);
  ranking_.gather<Dimension<0>>(archive, ranked);
  Real median = best_ = ranked[0][d_];
  count_ = count_without_penalties(ranked.column(d_), size_);
  for (int i = 1; i < ranked.rows; ++i) median = select(count_ > 2 * i, ranked[i][d_], median);
  unit_ = median - best_;
  penalty_ = kInfinity;
  for (int i = 0; i < ranked.rows; ++i) {
    penalty_ = select(equal(count_, i) & (size_ > i), ranked[i][d_], penalty_);
  }
  return ranked;
}

// Good points weigh more, and near ones much more, as a quadratic's error grows with distance.
void QuadraticModel::set_up(MatrixView ranked, Mask usable, VectorRef log_slopes) {
  constexpr double kLossByRank = 0.8;
  constexpr double kCore = 0.2;
  const MatrixRef data = least_squares_.data(features_, kBendCount, ranked.rows);
  const VectorRef z = work_.vector(d_);
  fill(log_slopes, 0, all_lanes());
  Real total = 0;
  for (int i = 0; i < ranked.rows; ++i) {
    const Mask real = usable & (count_ > i);
    whiten(ranked[i], z);
    fill(z, 0, !real);
    const Real by_rank = where(real, 1 - kLossByRank * i / count_);
    const Real weight = by_rank / fma(squared_norm(z), 1.0 / d_, kCore);
    features_of(z, weight, data.column(i));
    const Real u = where(real, (ranked[i][d_] - best_) / unit_);
    for (int k = 0; k < kBendCount; ++k) {
      data[features_ + k][i] = weight * bent(u, kBends[k]);
      if (k > 0) log_slopes[k] = fma(by_rank, log(slope_of_bent(u, kBends[k])), log_slopes[k]);
    }
    total += by_rank;
  }
  log_slopes *= 1 / total;
}

Mask QuadraticModel::fit(VectorView centre, MatrixView w) {
  if (largest(size_) == 0) return no_lanes();
  copy(centre, centre_.vector(d_));
  for (int j = 0; j < d_; ++j) copy(w[j], w_.matrix(d_, d_)[j]);
  const MatrixView ranked = rank_points();
  const Mask usable = (count_ > d_ + 2) & (unit_ > 0) & is_finite(unit_);
  Real log_slopes[kBendCount];
  set_up(ranked, usable, {log_slopes, kBendCount});

  // While points are few, the penalty on all but 1, z and |z|² holds the model near a sphere.
  const VectorRef ridge = ridge_.vector(features_);
  for (int j = 0; j < features_; ++j) ridge[j] = j < d_ + 2 ? 1e-10 : 1e-5;
  least_squares_.fit(ridge);

  // The likeliest transform, as in Box and Cox (1964). Their factor is 2, but a little less
  // ranks better.
  constexpr double kJacobianFactor = 1.85;
  constexpr double kCostOfBending = 0.04;
  Real chosen = bend_ = 0;
  Real least = log(least_squares_.misfit(0)) - kCostOfBending;
  for (int k = 1; k < kBendCount; ++k) {
    const Real cost = fnma(kJacobianFactor, log_slopes[k], log(least_squares_.misfit(k)));
    chosen = select(cost < least, k, chosen);
    bend_ = select(cost < least, kBends[k], bend_);
    least = min(cost, least);
  }
  least_squares_.solve(chosen, coefficients_.vector(features_));
  return usable;
}

Real QuadraticModel::predict(VectorView x) {
  const VectorRef work = work_.vector(d_ + features_);
  whiten(x, work.first(d_));
  features_of(work.first(d_), 1, work.from(d_));
  return dot(work.from(d_), coefficients_.vector(features_));
}

Real QuadraticModel::transformed(Real value) const { return bent((value - best_) / unit_, bend_); }

void QuadraticModel::apply_hessian(VectorView v, VectorRef product) {
  const bool full = settings_.surrogate == Surrogate::full;
  for (int j = 0, n = d_ + 2; j < d_; ++j) {
    product[j] = 2 * coefficients_[d_ + 1] * v[j];
    for (int k = full ? 0 : j; k <= j; ++k, ++n) {
      product[j] = fma(coefficients_[n], v[k], product[j]);
      product[k] = fma(coefficients_[n], v[j], product[k]);
    }
  }
}

// Conjugate gradients that stop at the radius (Steihaug 1983).
void QuadraticModel::minimise(Real radius, VectorRef x) {
  const MatrixRef work = work_.matrix(4, d_);
  const VectorRef z = work[0];
  const VectorRef gradient = work[1];
  const VectorRef p = work[2];
  const VectorRef hp = work[3];
  for (int j = 0; j < d_; ++j) {
    z[j] = 0;
    gradient[j] = coefficients_[1 + j];
    p[j] = -gradient[j];
  }
  Real square = squared_norm(gradient);
  const Real negligible = 1e-20 * square;
  Mask going = square > 0;
  for (int step = 0; step < d_ + 2 && any(going); ++step) {
    apply_hessian(p, hp);
    const Real curvature = dot(p, hp);
    const Real pp = squared_norm(p);
    const Real zp = dot(z, p);
    const Real to_radius = (sqrt(fma(zp, zp, pp * (radius * radius - squared_norm(z)))) - zp) / pp;
    const Mask inside = square < to_radius * curvature;
    const Real length = select(inside, square / curvature, to_radius);
    for (int j = 0; j < d_; ++j) z[j] = select(going, fma(length, p[j], z[j]), z[j]);
    subtract_multiple(gradient, -length, hp);
    const Real next = squared_norm(gradient);
    for (int j = 0; j < d_; ++j) p[j] = next / square * p[j] - gradient[j];
    square = next;
    going = going & inside & (square > negligible);
  }
  const MatrixView w = w_.matrix(d_, d_);
  for (int j = 0; j < d_; ++j) {
    z[j] = (z[j] - dot(z.first(j), w[j])) / w[j][j];
    x[j] = centre_[j] + z[j];
  }
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
