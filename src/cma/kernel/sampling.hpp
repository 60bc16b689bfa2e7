#pragma once

#include "cma/kernel/bounds.hpp"
#include "cma/kernel/directions.hpp"
#include "cma/kernel/state.hpp"
#include "cma/quasi_random.hpp"
#include "simd/lane_random.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Draws the offspring.
template <class Dim>
class Sampling {
 public:
  /// Seeds the lane and puts its mean anywhere in the box.
  HWY_INLINE void start(const Settings& settings, const Region& region, int lane, Stream stream,
                        Distribution<Dim>& distribution) {
    const Mask mask = only_lane(lane);
    random_.seed(mask, stream);
    for (int j = 0; j < distribution.d; ++j) {
      const Coordinate& c = region.coordinates[j];
      const double lowest = std::max(c.lower, c.centre - kBound * c.unit);
      const double highest = std::min(c.upper, c.centre + kBound * c.unit);
      const Real anywhere = fma(random_.uniform(mask), highest - lowest, lowest);
      distribution.mean[j] = select(mask, anywhere, distribution.mean[j]);
    }
    if (settings.sampler != Sampler::gaussian) {
      sequences_[lane].start(settings.sampler, distribution.d, stream.child(2));
    }
  }

  /// Fills `population.count` points. `last_step` is the previous generation's Δ.
  HWY_INLINE void sample(const Settings& settings, const Region& region,
                         const Distribution<Dim>& distribution, Real lambda, Real budget_share_left,
                         const Real* last_step, Population& population) {
    const Dim d = distribution.d;
    const int copies = settings.mirrored ? 2 : 1;
    const auto vectors_for = [&](Real points) {
      return settings.mirrored ? floor(fma(points, 0.5, 0.5)) : points;
    };
    const int rows = (population.rows + copies - 1) / copies;
    Real* z = nullptr;
    if (settings.whitening) {
      const Real count = where(lambda > 0, max(vectors_for(lambda), static_cast<int>(d)));
      const int drawn = largest(count);
      z = draw(settings, count, drawn, d);
      whiten_population(z, count, drawn, d, scratch_.at_least(2 * drawn));
    } else {
      z = draw(settings, vectors_for(population.count), rows, d);
    }
    if (settings.threshold) stretch_short(z, rows, d, budget_share_left);
    if (settings.step_size == StepSize::tpa) aim_first_pair(distribution, last_step, copies, z);
    if (is_one_plus_one(settings)) set_all(z, d, 0, equal(distribution.generation, 0));
    if (settings.step_size == StepSize::prior_xnes) {
      vary_step_sizes(distribution, vectors_for(population.count), rows, copies, z, population);
    }
    place(distribution, z, rows, settings.mirrored, population.x.at_least(rows * copies * d));
    correct_bounds(settings, population, d, region.coordinates.data(), random_);
  }

 private:
  HWY_INLINE Real* draw(const Settings& settings, Real count, int rows, Dim d) {
    // Normal numbers come in pairs, and the two-point rule always writes two vectors.
    Real* const z = z_.at_least((rows + 1) * d);
    const int numbers = rows * d;
    if (settings.sampler == Sampler::gaussian) {
      LaneRandom random = random_;
      Real left = count * static_cast<int>(d);
      for (int i = 0; i < numbers; i += 2, left -= 2) {
        const NormalPair pair = random.normals(left > 0);
        z[i] = pair.first;
        z[i + 1] = pair.second;
      }
      random_ = random;
    } else {
      for (int i = 0; i < numbers; ++i) z[i] = 0.5;
      for_each_lane(count > 0, [&](int lane) {
        sequences_[lane].next(lanes(z) + lane, static_cast<int>(at(count, lane)), kLanes);
      });
      // In two passes, since the whole chain is too long for the CPU to overlap with the next.
      Real* const depths = scratch_.at_least(numbers);
      for (int i = 0; i < numbers; ++i) depths[i] = tail_depth(z[i]);
      for (int i = 0; i < numbers; ++i) z[i] = normal_quantile(z[i], depths[i]);
    }
    if (settings.orthogonal) make_orthogonal(z, rows, d);
    return z;
  }

  /// Two-point adaptation (Hansen, Atamna and Auger 2014): the first two offspring lie on the line
  /// of the last step, on either side of the mean.
  static void aim_first_pair(const Distribution<Dim>& distribution, const Real* last_step,
                             int copies, Real* z) {
    const Dim d = distribution.d;
    Vector<Dim> direction;
    distribution.shape.uncolour(last_step, 1, direction);
    const Real stretch = sqrt(squared_norm(z, d) / squared_norm(direction, d));
    const Mask aimed = (distribution.generation > 0) & is_finite(stretch);
    for (int j = 0; j < d; ++j) {
      z[j] = select(aimed, direction[j] * stretch, z[j]);
      if (copies == 1) z[d + j] = select(aimed, -z[j], z[d + j]);
    }
  }

  /// The prior-xNES rule: each vector has a log-normal step size of its own.
  void vary_step_sizes(const Distribution<Dim>& distribution, Real count, int rows, int copies,
                       Real* z, Population& population) {
    const Dim d = distribution.d;
    const Real n = std::max(2, static_cast<int>(d));
    const Real spread = std::numbers::ln2 / (sqrt(n) * log(n));
    const Real centre = log(distribution.sigma);
    Real* const log_sigma = population.log_sigma.at_least(rows * copies);
    for (int i = 0; i < rows; ++i) {
      const Real change = spread * random_.normals(count > i).first;
      const Real factor = exp(change);
      for (int j = 0; j < d; ++j) z[i * d + j] *= factor;
      for (int copy = 0; copy < copies; ++copy) log_sigma[i * copies + copy] = centre + change;
    }
  }

  /// x = m ± σ·A·L·z
  static HWY_INLINE void place(const Distribution<Dim>& distribution, const Real* z, int rows,
                               bool mirrored, Real* x) {
    const Dim d = distribution.d;
    Vector<Dim> mean;
    Vector<Dim> reach;
    for (int j = 0; j < d; ++j) {
      mean[j] = distribution.mean[j];
      reach[j] = distribution.sigma * distribution.scale[j];
    }
    if (mirrored) {
      distribution.shape.colour(z, rows, [&](int i, int j, Real y) {
        x[2 * i * d + j] = fma(reach[j], y, mean[j]);
        x[(2 * i + 1) * d + j] = fnma(reach[j], y, mean[j]);
      });
    } else {
      distribution.shape.colour(
          z, rows, [&](int i, int j, Real y) { x[i * d + j] = fma(reach[j], y, mean[j]); });
    }
  }

  LaneRandom random_{1, 1};
  RealArray z_;
  RealArray scratch_;
  QuasiRandom sequences_[kLanes];
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
