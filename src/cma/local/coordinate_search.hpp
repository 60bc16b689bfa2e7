// For an objective that is a sum of functions of one variable each. Both routines begin at the best
// point of the probes, and leave alone the coordinates whose `spreads` are 0.
#pragma once

#include "cma/local/probes.hpp"
#include "cma/restarts.hpp"

namespace cmatune {

/// Sets `separable` if the objective's changes add up when coordinates move together. It mostly
/// takes three evaluations to find that they do not.
Routine test_separability(Probes& probes, const Region& region, const Point& spreads,
                          bool& separable);

/// Minimises along all coordinates in turn, each over its whole range, after the Brent–STEP method
/// of Baudiš and Pošík (2015). It stops if the objective turns out not to be separable after all.
Routine search_coordinates(Probes& probes, const Region& region, const Point& spreads,
                           StallTolerance tolerance);

}  // namespace cmatune
