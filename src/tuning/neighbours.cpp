#include "tuning/neighbours.hpp"

#include <algorithm>

namespace cmatune {

Value neighbour_of(Value value, const Axis& axis, Value home, Random& random) {
  constexpr double kBackHome = 0.2;
  constexpr double kAnywhere = 0.25;
  constexpr double kStep = 0.25;
  constexpr int kMostDraws = 20;
  if (value != home && random.uniform() < kBackHome) return home;
  const bool has_neighbours = value && axis.domain().contains(value) && !axis.categorical();
  Value other = value;
  for (int draw = 0; draw < kMostDraws && other == value; ++draw) {
    // Now and then a step is up to a thousand times shorter, to settle a value that is nearly
    // right.
    const double step = kStep * scalar::pow(1000, std::min(0.0, 2 - 3 * random.uniform()));
    const double position = has_neighbours && random.uniform() >= kAnywhere
                                ? axis.position_of(value) + step * random.normal()
                                : random.uniform();
    other = axis.value_at(std::clamp(position, 0.0, 1.0));
  }
  return other;
}

std::optional<Configuration> settled(Configuration configuration, const Coordinates& coordinates,
                                     Random& random) {
  const Space& space = coordinates.space();
  // A new value may wake further parameters. Conditions form no circle, so that ends.
  for (bool changed = true; changed;) {
    changed = false;
    configuration = without_inactive(space, configuration);
    for (const SpaceEntry& entry : space.entries) {
      const Parameter& parameter = *entry.domain.parameter;
      const Value value = parameter.get(configuration);
      const auto has_it = [&](const Configuration& first) {
        return parameter.get(first) == value && is_active(space, parameter, first);
      };
      if (entry.domain.contains(value) || !is_active(space, parameter, configuration) ||
          (entry.domain.levels() != 1 && std::ranges::any_of(space.first, has_it)))
        continue;
      parameter.set(configuration, Axis(entry.domain).value_at(random.uniform()));
      changed = true;
    }
  }
  if (broken_rule(space, configuration) != nullptr) return {};
  return configuration;
}

}  // namespace cmatune
