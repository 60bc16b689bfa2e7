// Settings that were tuned earlier, and whether they suit the problem at hand.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cmatune/settings.hpp"
#include "problems/problem.hpp"

namespace cmatune {

struct TunedSettings {
  Settings advised;  ///< As in `Advice`.
  Settings tuned;
  std::string note;
  /// Their dimensions and budgets are what the settings were tuned for; empty if that is unknown.
  std::vector<Problem> tuned_for = {};
  /// Then `advised` is the `auto` of the tuned problem, and another problem has its own.
  bool advises_auto = false;
};

/// As `advice_in`. Throws InputError, also if the results are another target's.
TunedSettings tuned_settings_in(const std::filesystem::path& results, std::string_view problem,
                                std::optional<int> dimension = {});

/// A settings file. What it was tuned for is in a comment such as "# Tuned in dimension 5, budget
/// 500.", as `export` writes it. Throws InputError.
TunedSettings tuned_settings_in_toml(const std::filesystem::path& file);

/// A sentence if any of the problems is far in dimension or budget from what the settings were
/// tuned for; else empty.
std::string distance_warning(std::span<const Problem> tuned_for, std::span<const Problem> problems);

}  // namespace cmatune
