#pragma once

#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

/// Adds COCO's reference where it has figures: on BBOB in 2, 3, 5, 10, 20 and 40 dimensions, with
/// targets from 1e2 to 1e-8. As in COCO, it is one run whose hitting times are the best ERTs.
void add_best_2009(Runtimes& runtimes);

}  // namespace cmatune
