// The fields of Settings as a schema. Files, tuners and the CMA-ES itself all follow this one
// table.
#pragma once

#include "cma/region.hpp"
#include "cmatune/settings.hpp"
#include "space/schema.hpp"

namespace cmatune {

/// The paper's parameters come first.
const Schema& cma_schema();

Configuration configuration_of(const Settings& settings);
Settings settings_of(const Configuration& configuration);

/// Throws InputError.
void check_settings(const Settings& settings);

/// What the kernel runs: λ is filled in, and each parameter that has no effect is at its default.
Settings effective_settings(const Settings& settings, const Region& region);

}  // namespace cmatune
