#include "tuning/coordinates.hpp"

#include <algorithm>
#include <cmath>

#include "cmatune/error.hpp"
#include "input/limits.hpp"

namespace cmatune {

Axis::Axis(Domain domain) : domain_(std::move(domain)), levels_(domain_.levels()) {
  // A list is a range of indices. A whole number owns half a unit on either side.
  const double padding = levels_ > 0 ? 0.5 : 0;
  const double low = (domain_.list.empty() ? domain_.min : 0) - padding;
  const double high = (domain_.list.empty() ? domain_.max : levels_ - 1) + padding;
  origin_ = domain_.log ? scalar::log(low) : low;
  width_ = (domain_.log ? scalar::log(high) : high) - origin_;
  if (levels_ > kMostListedValues) levels_ = 0;
}

bool Axis::categorical() const {
  return !domain_.parameter->choices.empty() && !domain_.parameter->ordered;
}

double Axis::number_at(double position) const {
  const double scaled = origin_ + position * width_;
  return domain_.log ? scalar::exp(scaled) : scaled;
}

double Axis::position_of_number(double number) const {
  return std::clamp(((domain_.log ? scalar::log(number) : number) - origin_) / width_, 0.0, 1.0);
}

int Axis::level_at(double position) const {
  const int level = static_cast<int>(std::floor(number_at(position) - domain_.min + 0.5));
  return std::clamp(level, 0, levels_ - 1);
}

double Axis::position_of_level(double level) const {
  return position_of_number(domain_.min + level);
}

Value Axis::value_at(double position) const {
  if (!domain_.list.empty()) return domain_.list[level_at(position)];
  if (levels_ > 0) return domain_.min + level_at(position);
  if (position <= 0) return domain_.min;
  if (position >= 1) return domain_.max;
  const double number = std::clamp(number_at(position), domain_.min, domain_.max);
  // Adding 0 turns −0 into 0.
  return domain_.parameter->kind == ParameterKind::real ? number : std::round(number) + 0.0;
}

double Axis::position_of(Value value) const {
  const auto& list = domain_.list;
  if (list.empty()) return position_of_number(value.value_or(domain_.min));
  return position_of_level(std::ranges::lower_bound(list, value) - list.begin());
}

Coordinates::Coordinates(Space space) : space_(std::move(space)) {
  for (const SpaceEntry& entry : space_.entries) {
    const Domain& domain = entry.domain;
    if (domain.list.size() == 1) domain.parameter->set(fixed_, domain.list[0]);
  }
  for (const Parameter* parameter : tuned_parameters(space_)) {
    axes_.emplace_back(space_.entries[parameter->index].domain);
    conditional_ = conditional_ || can_be_inactive(space_, *parameter);
  }
  if (axes_.empty()) throw InputError("the space has nothing to tune");
}

Configuration Coordinates::exactly_at(std::span<const double> point) const {
  Configuration configuration = fixed_;
  for (int i = 0; i < size(); ++i) {
    axes_[i].domain().parameter->set(configuration, axes_[i].value_at(point[i]));
  }
  return without_inactive(space_, configuration);
}

Configuration Coordinates::configuration_at(std::span<const double> point) const {
  constexpr int kMostDraws = 1000;
  Configuration configuration = exactly_at(point);
  const ForbiddenRule* rule = broken_rule(space_, configuration);
  if (rule == nullptr) return configuration;
  Random random(Stream(0).child(encode(point)));
  std::vector<double> moved(point.begin(), point.end());
  for (int draw = 0; draw < kMostDraws && rule != nullptr; ++draw) {
    // One at a time changes least. Now and then all, since a rule may name only fixed parameters.
    const Parameter* blamed = rule->domains[random.below(std::ssize(rule->domains))].parameter;
    for (int i = 0; i < size(); ++i) {
      if (draw % 50 == 49 || axes_[i].domain().parameter == blamed) moved[i] = random.uniform();
    }
    configuration = exactly_at(moved);
    rule = broken_rule(space_, configuration);
  }
  return rule == nullptr ? configuration : Configuration{};
}

Configuration Coordinates::random_configuration(Random& random) const {
  std::vector<double> point(size());
  for (double& position : point) position = random.uniform();
  return configuration_at(point);
}

std::optional<std::vector<double>> Coordinates::point_of(const Configuration& configuration) const {
  for (const SpaceEntry& entry : space_.entries) {
    const Parameter& parameter = *entry.domain.parameter;
    const Value value = parameter.get(configuration);
    if (entry.domain.contains(value) || !has_effect(parameter, configuration)) continue;
    if (is_active(space_, parameter, configuration) || value != parameter.default_value) return {};
  }
  return known_part_of(configuration);
}

std::vector<double> Coordinates::known_part_of(const Configuration& configuration) const {
  std::vector<double> point;
  point.reserve(axes_.size());
  for (const Axis& axis : axes_) {
    const Parameter& parameter = *axis.domain().parameter;
    const bool active = !conditional_ || is_active(space_, parameter, configuration);
    const Value value = parameter.get(configuration);
    point.push_back(active && axis.domain().contains(value) ? axis.position_of(value) : kInactive);
  }
  return point;
}

}  // namespace cmatune
