#include "tuning/models/features.hpp"

#include <algorithm>
#include <bit>

namespace cmatune {
namespace {

constexpr int kMostListedLevels = 32;
/// More have too many subsets to try, so each is split from the rest.
constexpr std::size_t kMostCategoriesInSets = 8;
constexpr Code kLowestNumber = 2;
constexpr double kCodesPerUnit = 0x1p31;

Code number_code(double position) {
  return kLowestNumber + (static_cast<std::uint64_t>(2 * kCodesPerUnit * position) + 1) / 2;
}

}  // namespace

Features::Features(const Coordinates& coordinates) : coordinates_(coordinates), codes_(size()) {
  for (int feature = 0; feature < size(); ++feature) {
    const Axis& along = axis(feature);
    for (int level = 0; level < along.levels(); ++level) {
      codes_[feature].push_back(along.categorical() ? Code{2} << level
                                                    : number_code(along.position_of_level(level)));
    }
    if (along.levels() == 0 || along.levels() > kMostListedLevels) {
      fine_features_.push_back(feature);
    } else {
      list_splits(feature);
    }
  }
  if (!coordinates.conditional()) return;
  for (const SpaceEntry& entry : coordinates.space().entries) {
    for (const Domain& domain : entry.conditions()) note_condition(domain);
  }
}

void Features::list_splits(int feature) {
  const std::vector<Code>& codes = codes_[feature];
  const bool hideable = can_be_inactive(coordinates_.space(), *axis(feature).domain().parameter);
  if (axis(feature).categorical() && codes.size() > kMostCategoriesInSets) {
    if (hideable) listed_splits_.push_back({kInactiveCode, 0, feature});
    for (const Code alone : codes) listed_splits_.push_back({alone, 0, feature});
    return;
  }
  if (axis(feature).categorical()) {
    // The last category always goes left, or each split would be listed from both its sides.
    const Code step = hideable ? 1 : 2;
    for (Code set = step; set < codes.back(); set += step)
      listed_splits_.push_back({set, 0, feature});
    return;
  }
  if (hideable) listed_splits_.push_back({~Code{0}, kInactiveCode, feature});
  for (std::size_t level = 0; level + 1 < codes.size(); ++level) {
    listed_splits_.push_back({~Code{0}, codes[level], feature});
  }
}

void Features::note_condition(const Domain& domain) {
  for (int feature = 0; feature < size(); ++feature) {
    if (axis(feature).domain().parameter != domain.parameter) continue;
    const Condition condition{feature, domain};
    if (std::ranges::count(conditions_, condition) == 0) conditions_.push_back(condition);
  }
}

Code Features::code_at(int feature, double position) const {
  if (position == Coordinates::kInactive) return kInactiveCode;
  if (codes_[feature].empty()) return number_code(position);
  return codes_[feature][axis(feature).level_at(position)];
}

double Features::position_of(int feature, Code code) const {
  if (!axis(feature).categorical()) return (code - kLowestNumber) / kCodesPerUnit;
  return axis(feature).position_of_level(std::countr_zero(code) - 1);
}

std::vector<double> Features::positions_of(std::span<const Code> point) const {
  std::vector<double> positions(size());
  for (int feature = 0; feature < size(); ++feature) {
    positions[feature] = position_of(feature, point[feature]);
  }
  return positions;
}

Configuration Features::configuration_at(std::span<const Code> point) const {
  return coordinates_.configuration_at(positions_of(point));
}

void Features::draw(std::span<Code> points, Random& random) const {
  for (int feature = 0; feature < size(); ++feature) {
    const std::vector<Code>& codes = codes_[feature];
    const bool even_levels = !codes.empty() && !axis(feature).domain().log;
    const std::size_t stride = size();
    std::size_t i = feature;
    // A word gives four of a few levels, each fair to 1 part in 2,000, or two other values.
    while (i < points.size() && even_levels && codes.size() <= kMostListedLevels) {
      std::uint64_t bits = random.bits();
      for (int part = 0; part < 4 && i < points.size(); ++part, bits <<= 16, i += stride) {
        points[i] = codes[(bits >> 48) * codes.size() >> 16];
      }
    }
    while (i < points.size()) {
      std::uint64_t bits = random.bits();
      for (int part = 0; part < 2 && i < points.size(); ++part, bits <<= 32, i += stride) {
        points[i] = codes.empty() ? kLowestNumber + (bits >> 33)
                                  : code_at(feature, static_cast<double>(bits >> 32) * 0x1p-32);
      }
    }
  }
}

std::span<const Code> Features::visible(std::span<const Code> points) {
  if (!coordinates_.conditional()) return points;
  visible_.assign(points.begin(), points.end());
  for (std::size_t first = 0; first < points.size(); first += size()) {
    hide_inactive(std::span(visible_).subspan(first, size()));
  }
  return visible_;
}

void Features::hide_inactive(std::span<Code> point) {
  std::string holding;
  for (const auto& [feature, domain] : conditions_) {
    const Value value = axis(feature).value_at(position_of(feature, point[feature]));
    holding += domain.contains(value) ? '1' : '0';
  }
  const auto [known, is_new] = inactive_by_conditions_.try_emplace(holding);
  if (is_new) {
    const Configuration configuration = coordinates_.exactly_at(positions_of(point));
    for (int feature = 0; feature < size(); ++feature) {
      if (is_active(coordinates_.space(), *axis(feature).domain().parameter, configuration))
        continue;
      known->second.push_back(feature);
    }
  }
  for (const int feature : known->second) point[feature] = kInactiveCode;
}

}  // namespace cmatune
