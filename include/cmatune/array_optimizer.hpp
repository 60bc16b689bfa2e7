#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cmatune/error.hpp"
#include "cmatune/settings.hpp"
#include "cmatune/variable.hpp"

namespace cmatune {

class Minimizer;

/// Reads what `cmatune export --format toml` wrote. Throws InputError.
Settings load_settings(const std::filesystem::path& toml_file);

struct OptimizerOptions {
  Settings settings = auto_settings();
  /// The most evaluations. The `threshold` module fades out over it, so give the real one.
  std::int64_t budget = 1'000'000'000;
  std::uint64_t seed = 1;
  /// The first point asked for, and where the search begins. An infinite bound needs it.
  std::vector<double> start = {};
  /// The spread of the first generation, in each variable's own units.
  std::vector<double> step = {};
  /// How many points you can evaluate at once. With more than 1, `auto` asks for them in batches.
  int batch = 1;
};

/// The CMA-ES with its restarts, minimising by ask and tell, on plain arrays. `Optimizer` in
/// cmatune/optimizer.hpp is the same on Eigen's types.
class ArrayOptimizer {
 public:
  /// Throws InputError.
  explicit ArrayOptimizer(std::vector<Variable> variables, const OptimizerOptions& options = {});
  ArrayOptimizer(ArrayOptimizer&& other) noexcept;
  ArrayOptimizer& operator=(ArrayOptimizer&& other) noexcept;
  ~ArrayOptimizer();

  [[nodiscard]] int dimension() const;

  /// The points to evaluate next, one after another; valid and unchanged until `tell`. That is the
  /// start, a generation or part of one, the probes of a local search, or good points again, to see
  /// whether their values are noisy. Empty once `done`.
  [[nodiscard]] std::span<const double> ask() const;
  /// One value per point asked for, or it throws InputError. NaN and infinities rank last.
  void tell(std::span<const double> values);

  /// Whether the budget is spent or, with `Restart::none`, the search has converged.
  [[nodiscard]] bool done() const { return ask().empty(); }

  [[nodiscard]] std::int64_t evaluations() const;
  [[nodiscard]] int restarts() const;
  /// Empty, and infinite, while no value was finite.
  [[nodiscard]] std::span<const double> best_point() const;
  /// For a noisy objective, the mean of evaluations that played no part in choosing the point.
  [[nodiscard]] double best_value() const;
  /// Of that mean; NaN if it is of one evaluation. Empty unless noise has been noticed.
  [[nodiscard]] std::optional<double> standard_error() const;

 private:
  std::unique_ptr<Minimizer> minimizer_;
};

}  // namespace cmatune
