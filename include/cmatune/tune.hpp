#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmatune/error.hpp"
#include "cmatune/settings.hpp"
#include "cmatune/variable.hpp"

namespace cmatune {

/// The best validated settings in a results file of `cmatune tune`; or, if they lost to the default
/// or the auto settings, the better of those. `note` is told of that, and of any doubt about the
/// tuned settings, in a sentence. The problem's name is needed only if the file has several.
/// Throws InputError.
Settings load_tuned_settings(const std::filesystem::path& results, std::string_view problem = {},
                             std::string* note = nullptr);

/// To be minimised. Instances count from 1.
using TunedFunction = std::function<double(std::span<const double> x, int instance)>;

/// Each means what the key of that name does in an experiment file.
struct TuningOptions {
  std::int64_t budget = 0;
  int instances = 1;  ///< How many.
  int runs = 25;
  std::vector<double> start = {};
  /// With neither, a pilot finds the targets.
  std::optional<double> optimum = {};
  std::vector<double> targets = {};
  std::string tuner = {};  ///< Empty for the default.
  std::int64_t evaluations = 3000;
  int validations = 50;
  /// The lines of a [space] table.
  std::string space = {};
  std::uint64_t seed = 1;
  /// With more than one, the function is called from several threads at once. The result is the
  /// same.
  int threads = 1;
  std::vector<double> step = {};
  int batch = 1;
};

struct TuningResult {
  /// The tuned settings; or, if they lost to the default or the auto settings, the better of those.
  Settings settings;
  double observed_auc = 0;
  /// This, `default_auc` and `auto_auc` are means over fresh runs.
  double validated_auc = 0;
  double default_auc = 0;
  /// The 95% confidence interval of the gain over the default settings.
  double gain_low = 0;
  double gain_high = 0;
  /// The share of the tuned runs that hit the last target.
  double solved = 0;
  /// What the tuner found, and what the figures above are of.
  Settings tuned_settings = {};
  /// The AUC of the auto settings, which an optimiser uses without tuning.
  double auto_auc = 0;
  /// A sentence on any settings that scored higher than the tuned ones; else empty.
  std::string note = {};
  /// A sentence on whether tuning beat the better of the default and the auto settings.
  std::string verdict = {};
  /// The tuned settings' evaluations over that rival's, for the same targets. Empty if either hit
  /// none.
  std::optional<double> evaluation_ratio = {};
  /// The 95% confidence interval of the gain over the auto settings.
  double auto_gain_low = 0;
  double auto_gain_high = 0;
};

/// Tunes the CMA-ES for a function. Throws InputError, and whatever the function throws.
TuningResult tune(const TunedFunction& function, const std::vector<Variable>& variables,
                  const TuningOptions& options);

}  // namespace cmatune
