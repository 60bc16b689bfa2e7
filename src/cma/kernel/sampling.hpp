#pragma once

#include "cma/kernel/bounds.hpp"
#include "cma/kernel/directions.hpp"
#include "cma/quasi_random.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

/// Draws the offspring.
template <class Dim>
class Sampling {
 public:
  /// Seeds the lane and puts its mean anywhere in the box.
  HWY_INLINE void start(State<Dim>& s, int lane, Stream stream) {
    const Mask mask = only_lane(lane);
    random_.seed(mask, stream);
    for (int j = 0; j < s.d; ++j) {
      const Coordinate& c = s.region.coordinates[j];
      const Real anywhere = fma(random_.uniform(mask), c.highest() - c.lowest(), c.lowest());
      s.mean[j] = select(mask, anywhere, s.mean[j]);
    }
    const Sampler sampler = s.settings.sampler;
    if (sampler != Sampler::gaussian) sequences_[lane].start(sampler, s.d, stream.child(2));
  }

  /// Fills `population.count` points.
  HWY_INLINE void sample(State<Dim>& s, Real budget_share_left) {
    const Settings& settings = s.settings;
    const auto vectors_for = [&](Real points) {
      return settings.mirrored ? floor(fma(points, 0.5, 0.5)) : points;
    };
    const Real count = vectors_for(s.population.count);
    const int rows = settings.mirrored ? (s.population.rows + 1) / 2 : s.population.rows;
    // Whitening needs d vectors, and a whole generation's even as the budget ends.
    const Real drawn =
        settings.whitening ? where(s.running(), max(vectors_for(s.rates.lambda), int{s.d})) : count;
    MatrixRef z = draw(s, drawn, settings.whitening ? largest(drawn) : rows);
    if (settings.orthogonal) make_orthogonal(z, s.d);
    if (settings.whitening) whiten_population(z, drawn, s.scratch);
    z = z.first(rows);
    if (settings.threshold) stretch_short(z, budget_share_left);
    if (settings.step_size == StepSize::tpa) aim_first_pair(s, z);
    if (is_one_plus_one(settings)) fill(z[0], 0, equal(s.generation, 0));
    if (settings.step_size == StepSize::prior_xnes) vary_step_sizes(s, count, z);
    correct_bounds(s, place(s, z), random_, outside_);
  }

 private:
  /// z ~ N(0, I)  (38)
  HWY_INLINE MatrixRef draw(State<Dim>& s, Real count, int rows) {
    // Normal numbers come in pairs, and the two-point rule always writes two vectors.
    const MatrixRef vectors = s.z.matrix(rows + 1, s.d).first(rows);
    const VectorRef z = vectors.entries();
    if (s.settings.sampler == Sampler::gaussian) {
      LaneRandom random = random_;
      Real left = count * vectors.columns;
      for (int i = 0; i < z.size; i += 2, left -= 2) {
        const NormalPair pair = random.normals(left > 0);
        z[i] = pair.first;
        z[i + 1] = pair.second;
      }
      random_ = random;
    } else {
      for (int i = 0; i < z.size; ++i) z[i] = 0.5;
      for_each_lane(count > 0, [&](int lane) {
        sequences_[lane].next(lanes(z.data) + lane, static_cast<int>(at(count, lane)), kLanes);
      });
      // In two passes, since the whole chain is too long for the CPU to overlap with the next.
      const VectorRef depths = s.scratch.vector(z.size);
      for (int i = 0; i < z.size; ++i) depths[i] = tail_depth(z[i]);
      for (int i = 0; i < z.size; ++i) z[i] = normal_quantile(z[i], depths[i]);
    }
    return vectors;
  }

  /// Two-point adaptation (Hansen, Atamna and Auger 2014): the first two offspring lie on the line
  /// of the last step, on either side of the mean.
  static HWY_INLINE void aim_first_pair(const State<Dim>& s, MatrixRef z) {
    Vector<Dim> direction = s.delta;
    s.shape.apply_l_inverse(direction);
    const Real stretch = sqrt(squared_norm(z[0]) / squared_norm(direction));
    const Mask aimed = (s.generation > 0) & is_finite(stretch);
    for (int j = 0; j < s.d; ++j) {
      z[0][j] = select(aimed, direction[j] * stretch, z[0][j]);
      if (!s.settings.mirrored) z[1][j] = select(aimed, -z[0][j], z[1][j]);
    }
  }

  /// The prior-xNES rule: each vector has a log-normal step size of its own.
  void vary_step_sizes(State<Dim>& s, Real count, MatrixRef z) {
    const Real n = std::max(2, z.columns);
    const Real spread = std::numbers::ln2 / (sqrt(n) * log(n));
    const Real centre = log(s.sigma);
    const MatrixRef log_sigma = s.population.log_sigma.matrix(z.rows, s.settings.mirrored ? 2 : 1);
    for (int i = 0; i < z.rows; ++i) {
      const Real change = spread * random_.normals(count > i).first;
      z[i] *= exp(change);
      fill(log_sigma[i], centre + change, all_lanes());
    }
  }

  /// x = m ± σ·A·y for y = L·z  (39, 40)
  static HWY_INLINE MatrixRef place(State<Dim>& s, MatrixView z) {
    const MatrixRef x = s.population.x.matrix(s.settings.mirrored ? 2 * z.rows : z.rows, s.d);
    const Vector<Dim> mean = s.mean;
    Vector<Dim> reach(s.d);
    for (int j = 0; j < s.d; ++j) reach[j] = s.reach(j);
    if (s.settings.mirrored) {
      s.shape.apply_l(z, [&](int i, int j, Real y) {
        x[2 * i][j] = fma(reach[j], y, mean[j]);
        x[2 * i + 1][j] = fnma(reach[j], y, mean[j]);
      });
    } else {
      s.shape.apply_l(z, [&](int i, int j, Real y) { x[i][j] = fma(reach[j], y, mean[j]); });
    }
    return x.first(s.population.rows);
  }

  LaneRandom random_{1, 1};
  std::vector<Entry> outside_;
  QuasiRandom sequences_[kLanes];
};

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
