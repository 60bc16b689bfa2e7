#include "cma/domain.hpp"

namespace cmatune {

bool Domain::contains(Value value) const {
  if (!list.empty()) return std::ranges::binary_search(list, value);
  return value && *value >= min && *value <= max;
}

int Domain::levels() const {
  if (!list.empty()) return static_cast<int>(list.size());
  return parameter->kind == ParameterKind::real ? 0 : static_cast<int>(max - min) + 1;
}

Domain words_of(std::string_view name, std::initializer_list<std::string_view> words) {
  Domain domain{find_parameter(name)};
  for (const auto word : words) domain.list.push_back(parse_value(*domain.parameter, word));
  std::ranges::sort(domain.list);
  return domain;
}

}  // namespace cmatune
