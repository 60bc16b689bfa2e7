// Which parameters switch others off. The CMA-ES, the tuners and the checks of a space all follow
// this one table.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cma/domain.hpp"
#include "cma/region.hpp"

namespace cmatune {

/// A parameter is ignored when `when` holds and `unless` does not.
struct Obstacle {
  Domain when;
  std::optional<Domain> unless = {};
};

std::span<const Obstacle> obstacles(const Parameter& parameter);

/// Every `when` and `unless` of those.
std::vector<Domain> obstacle_conditions(const Parameter& parameter);

/// Whether the CMA-ES reads the parameter under these settings. `growth` needs ipop or bipop, say.
bool has_effect(const Parameter& parameter, const Settings& settings);

/// What the kernel runs: λ is filled in, and each parameter that has no effect is at its default.
Settings effective_settings(const Settings& settings, const Region& region);

}  // namespace cmatune
