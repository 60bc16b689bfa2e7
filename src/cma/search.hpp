#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cma/region.hpp"
#include "cmatune/settings.hpp"
#include "simd/isa.hpp"
#include "simd/stream.hpp"
#include "space/search_distribution.hpp"

namespace cmatune {

struct SearchSpec {
  Settings settings;
  Region region;
  Stream stream;
  std::int64_t budget = kLargestBudget;
  /// Multiplies the stall tolerance. Without it, a hundredth of the best value does.
  std::optional<double> value_scale;
  /// For noisy values, which never converge: start again on numerical breakdown alone.
  bool breakdown_only = false;
};

/// One run of the CMA-ES in its own coordinates, with its restarts, minimising by ask and tell.
/// Discrete coordinates get the margin of Hamano et al. (2022); `level_at` in cma/margin.hpp reads
/// them.
class Search {
 public:
  virtual ~Search() = default;

  /// The points to evaluate next, as [point][coordinate]: the start, a generation, or part of one
  /// under sequential selection. The same until `tell`; empty once the run has ended.
  virtual std::span<const double> ask() = 0;
  /// One value per point asked for. NaN and infinities rank last.
  virtual void tell(std::span<const double> values) = 0;
  /// Says that the values have turned out to be noisy.
  virtual void expect_noise() = 0;

  /// What the points of `ask` are drawn from.
  [[nodiscard]] virtual SearchDistribution distribution() const = 0;
  /// Its mean, or the nearest point in the box.
  [[nodiscard]] virtual std::vector<double> centre() const = 0;
  [[nodiscard]] virtual int restarts() const = 0;
};

std::unique_ptr<Search> make_search(const SearchSpec& spec, Isa isa = active_isa());

/// The meta-optimiser of the paper, or with `plain` CMA-ES with margin as it comes. Each coordinate
/// has so many levels, or 0 if it is continuous.
std::unique_ptr<Search> make_meta_search(std::span<const int> levels, Stream stream, bool plain);

CMATUNE_DECLARE_KERNELS(std::unique_ptr<Search> make_one_lane_search(const SearchSpec& spec))

}  // namespace cmatune
