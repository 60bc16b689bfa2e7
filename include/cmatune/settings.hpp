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
enum class Placement { random, centre, best };
enum class LocalSearches { none, first, later };
enum class Surrogate { none, diagonal, full };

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

  Surrogate surrogate = Surrogate::none;
  double surrogate_tolerance = 0.5;
  double archive = 2;
  double surrogate_budget = 2000;
  double trust_radius = 1.15;
  LocalSearches local_search = LocalSearches::none;
  double local_share = 0.05;
  double local_last = 0;
  double local_patience = 10;
  double difference_step = 2e-4;
  double roughness = 10;
  bool coordinate_search = false;
  double rate_adaptation = 0;
  Placement first_mean = Placement::random;
  Placement restart_mean = Placement::random;
  double give_up = 0;
  int batch = 1;

  bool operator==(const Settings&) const = default;
};

/// The settings called `auto`: the best that we know for a problem that has not been tuned for. An
/// optimiser that is given exactly these also fits them to its dimension, budget and batch.
inline Settings auto_settings() {
  return {.bound_correction = BoundCorrection::project,
          .active = true,
          .mirrored = true,
          .orthogonal = true,
          .precision = Precision::point,
          .decoding = 1,
          .retreat = true,
          .stagnation = 1,
          .integers = Integers::centering,
          .plateau = 30,
          .surrogate = Surrogate::full,
          .local_search = LocalSearches::first,
          .coordinate_search = true,
          .first_mean = Placement::centre,
          .give_up = 200};
}

}  // namespace cmatune
