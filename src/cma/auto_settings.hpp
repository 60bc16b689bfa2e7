#pragma once

#include <cstdint>

#include "cma/box.hpp"
#include "cmatune/settings.hpp"

namespace cmatune {

/// `auto` for a problem whose objective can be evaluated at `batch` points at once.
Settings auto_settings(const Box& box, std::int64_t budget, int batch = 1);

}  // namespace cmatune
