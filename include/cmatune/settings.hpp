#pragma once

#include <optional>

namespace cmatune {

enum class BoundCorrection { saturate, uniform, cotn, toroidal, mirror, none, project };
/// `logarithmic` is spelled `default` in files.
enum class Weights { logarithmic, equal, halving };
enum class Restart { ipop, bipop, none, same };
enum class StepSize { csa, tpa, msr, psr, xnes, mean_xnes, prior_xnes };
enum class Matrix { full, separable, cholesky, ma, none };
enum class Sampler { gaussian, sobol, halton };
enum class Integers { margin, centering };
enum class Precision { box, point };

/// The settings of the modular CMA-ES. An empty optional takes the default that follows from the
/// dimension and the population size, computed anew at each restart. As they come, they are those
/// of the plain CMA-ES, called `default`.
struct Settings {
  std::optional<double> c1;
  std::optional<double> cc;
  std::optional<double> cmu;
  std::optional<double> cs;
  std::optional<int> lambda;
  double mu_ratio = 0.5;
  double sigma0 = 0.2;  ///< As a share of the box's width.
  BoundCorrection bound_correction = BoundCorrection::saturate;
  bool active = false;
  bool elitist = false;
  bool mirrored = false;
  bool orthogonal = false;
  bool threshold = false;
  Weights weights = Weights::logarithmic;
  Restart restart = Restart::ipop;

  StepSize step_size = StepSize::csa;
  std::optional<double> damping;
  Matrix matrix = Matrix::full;
  Sampler sampler = Sampler::gaussian;
  bool pairwise = false;
  bool sequential = false;
  bool whitening = false;
  double growth = 2;
  double stall_tolerance = 1e-12;

  Precision precision = Precision::box;
  double decoding = 0;
  bool retreat = false;
  double stagnation = 0;
  double bipop_cap = 0;
  Integers integers = Integers::margin;
  double least_step = 0.2;
  double plateau = 0;

  bool operator==(const Settings&) const = default;
};

/// The settings called `auto`: the best that we know for a problem that has not been tuned for.
inline Settings auto_settings() {
  return {.bound_correction = BoundCorrection::project,
          .active = true,
          .mirrored = true,
          .orthogonal = true,
          .restart = Restart::bipop,
          .precision = Precision::point,
          .decoding = 1,
          .retreat = true,
          .stagnation = 1,
          .bipop_cap = 0.5,
          .integers = Integers::centering,
          .plateau = 30};
}

}  // namespace cmatune
