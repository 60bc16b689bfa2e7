// `auto` as a configuration of the target, and as the point that tuning starts from.
#pragma once

#include <span>

#include "problems/problem.hpp"
#include "space/space.hpp"

namespace cmatune {

/// For a problem in one dimension or more; that of the largest.
Configuration auto_configuration(std::span<const Problem> problems);

/// What `one` of those runs for a configuration. Their `auto` stands for each dimension's own.
Configuration configuration_in(const Problem& one, std::span<const Problem> problems,
                               const Configuration& configuration);

/// With the values that the user fixed in the space. The surrogate gives way to those that it
/// would leave without effect.
Settings with_fixed_values(const Settings& settings, const Space& space);

/// With the problem's batch, unless the user gave that a value or a range.
Space with_batch(Space space, int batch);

/// With `auto` before the other `first` settings, moved into the ranges that differ from the
/// `base`'s. It is left out if a rule forbids it.
Space starting_from_auto(Space space, const Space& base, std::span<const Problem> problems);

}  // namespace cmatune
