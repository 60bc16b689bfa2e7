// Small changes of a configuration, which keep it in its space.
#pragma once

#include "tuning/coordinates.hpp"

namespace cmatune {

/// Another value for the axis: mostly a near one, or else any, or the one in `home`.
Value neighbour_of(Value value, const Axis& axis, Value home, Random& random);

/// With each parameter that is not active at its default, and each active one in its range or at a
/// value that one of the space's `first` settings has. Empty if a rule forbids it.
std::optional<Configuration> settled(Configuration configuration, const Coordinates& coordinates,
                                     Random& random);

}  // namespace cmatune
