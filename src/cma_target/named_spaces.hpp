// The built-in spaces of the CMA-ES.
#pragma once

#include "space/space.hpp"

namespace cmatune {

Space paper_space();
Space extended_space();
/// What studies of format version 1 ran with under that name.
Space format_1_extended_space();

}  // namespace cmatune
