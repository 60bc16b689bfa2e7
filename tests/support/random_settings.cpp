#include "support/random_settings.hpp"

#include <algorithm>

#include "cma/parameters.hpp"
#include "support/cma_target.hpp"

namespace cmatune::test {

Settings random_settings(Random& random) {
  Settings settings;
  for (const Parameter& parameter : cma_schema().parameters) {
    const int kind = random.below(10);
    if (!parameter.choices.empty()) {
      set_value(settings, parameter, random.below(static_cast<int>(parameter.choices.size())));
    } else if (parameter.kind == ParameterKind::integer) {
      set_value(settings, parameter, 1 + random.below(kind < 8 ? 12 : 70));
    } else if (kind == 0) {
      set_value(settings, parameter, random.below(2) == 0 ? parameter.min : parameter.max);
    } else if (kind < 6) {
      const double top = std::min(parameter.max, parameter.min + 1);
      set_value(settings, parameter, parameter.min + random.uniform() * (top - parameter.min));
    }
  }
  return settings;
}

std::string describe(const Settings& settings) {
  std::string text;
  for (const Parameter& parameter : cma_schema().parameters) {
    const Value value = value_in(settings, parameter);
    if (value == parameter.default_value) continue;
    text.append(parameter.name).append("=").append(format_value(parameter, value)).append(" ");
  }
  return text;
}

}  // namespace cmatune::test
