#include "study/model_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/statistics.hpp"

namespace cmatune {
namespace {

using Values = std::vector<double>;

/// Relative differences up to this may come from another compiler or another order of a sum.
constexpr double kRounding = 1e-9;
/// So many equal values show that a difference is not noise.
constexpr std::size_t kRepeatsOfAChange = 8;
constexpr std::size_t kFewestNoisyValues = 4;
/// In standard deviations. Chance takes a rank test further once in a million times at most.
constexpr double kBeyondChance = 4.9;

Values finite(Values values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  return values;
}

/// A value near zero is what is left of larger terms, and has their rounding errors. The largest
/// value stands for those terms, unless it is as far above the middle order of magnitude as a
/// penalty would be.
double rounding_near_zero(std::span<const Witness* const> witnesses) {
  std::map<int, double> by_order;
  for (const Witness* witness : witnesses) {
    const double value = std::abs(finite(witness->values).front());
    by_order.emplace(value == 0 ? -2000 : std::ilogb(value) / 8, value);
  }
  const double middle = std::next(by_order.begin(), (std::ssize(by_order) - 1) / 2)->second;
  return std::min(1e-13 * by_order.rbegin()->second, 1e-6 * middle);
}

/// Whether two samples are so unlike that a few such pairs say more than their ranks can.
bool are_apart(const Values& a, const Values& b) {
  if (a.empty() || b.empty()) return true;
  const auto [a_low, a_high] = std::ranges::minmax(a);
  const auto [b_low, b_high] = std::ranges::minmax(b);
  if (std::min(a.size(), b.size()) >= 3) {
    if (a_low == a_high) return std::ranges::count(b, a_low) == 0;
    if (b_low == b_high) return std::ranges::count(a, b_low) == 0 && b.size() > kRepeatsOfAChange;
  }
  const double range = std::max(a_high - a_low, b_high - b_low);
  return range > 0 && std::max(a_low - b_high, b_low - a_high) > 100 * range;
}

/// The witnesses of one case, each of which had a finite value.
class CaseCheck {
 public:
  CaseCheck(std::vector<const Witness*> witnesses, const WitnessEvaluator& evaluate)
      : witnesses_(std::move(witnesses)),
        evaluate_(evaluate),
        tolerance_(rounding_near_zero(witnesses_)),
        fresh_(witnesses_.size()) {}

  std::optional<ModelChange> run() {
    extend([](std::size_t) -> std::size_t { return 1; });
    std::size_t first = 0;
    while (first < fresh_.size() && all_agree(witnesses_[first]->values, fresh_[first][0])) ++first;
    if (first == fresh_.size()) return {};
    // A second value is the cheapest proof of noise.
    for (const std::size_t count : {std::size_t{2}, kRepeatsOfAChange}) {
      if (!is_noisy()) extend([&](std::size_t i) { return i == first ? count : 0; });
    }
    if (!is_noisy()) extend([](std::size_t) -> std::size_t { return 2; });
    return is_noisy() ? change_of_distribution() : change_at(first, "");
  }

 private:
  [[nodiscard]] bool all_agree(const Values& values, double other) const {
    return std::ranges::all_of(values, [&](double value) {
      if (!std::isfinite(value)) return !std::isfinite(other);
      return std::abs(value - other) <= std::max(kRounding * std::abs(value), tolerance_);
    });
  }

  [[nodiscard]] bool is_noisy() const {
    const auto varies = [&](const Values& values) { return !all_agree(values, values[0]); };
    return std::ranges::any_of(fresh_, varies) ||
           std::ranges::any_of(witnesses_, varies, &Witness::values);
  }

  /// Until witness i has `wanted(i)` fresh values.
  void extend(const std::function<std::size_t(std::size_t)>& wanted) {
    std::vector<const Witness*> batch;
    std::vector<Values*> places;
    for (std::size_t i = 0; i < fresh_.size(); ++i) {
      for (std::size_t count = fresh_[i].size(); count < wanted(i); ++count) {
        batch.push_back(witnesses_[i]);
        places.push_back(&fresh_[i]);
      }
    }
    if (batch.empty()) return;
    const Values values = evaluate_(batch);
    for (std::size_t i = 0; i < places.size(); ++i) places[i]->push_back(values.at(i));
  }

  /// Rank tests of each witness, and van Elteren's of all together.
  std::optional<ModelChange> change_of_distribution() {
    extend(
        [&](std::size_t i) { return std::max(witnesses_[i]->values.size(), kFewestNoisyValues); });
    RankExcess total;
    std::size_t apart = 0;
    std::pair<double, std::size_t> clearest{-1, 0};
    for (std::size_t i = 0; i < fresh_.size(); ++i) {
      const Values stored = finite(witnesses_[i]->values);
      if (all_agree(fresh_[i], stored[0]) && all_agree(stored, stored[0])) continue;
      const Values fresh = finite(fresh_[i]);
      if (are_apart(stored, fresh)) ++apart;
      const RankExcess excess = fresh.empty() ? RankExcess{} : rank_excess(fresh, stored);
      total = {total.pairs + excess.pairs, total.variance + excess.variance};
      clearest = std::max(clearest, {deviations(excess), i});
    }
    const bool most_are_apart = apart >= 3 && 2 * apart > fresh_.size();
    if (!most_are_apart && std::max(clearest.first, deviations(total)) < kBeyondChance) return {};
    return change_at(clearest.second, ", and noise does not explain the differences");
  }

  static double deviations(const RankExcess& excess) {
    return excess.variance > 0 ? std::abs(excess.pairs) / std::sqrt(excess.variance) : 0;
  }

  [[nodiscard]] ModelChange change_at(std::size_t i, std::string_view remark) const {
    const auto text = [](const Values& values) {
      const Values usable = finite(values);
      return usable.empty() ? "no finite value" : fmt::format("{}", median(usable));
    };
    const Witness& witness = *witnesses_[i];
    return {&witness,
            fmt::format("it gives {} at the point {}, where it gave {}{}", text(fresh_[i]),
                        fmt::join(witness.x, " "), text(witness.values), remark)};
  }

  std::vector<const Witness*> witnesses_;
  const WitnessEvaluator& evaluate_;
  double tolerance_;
  std::vector<Values> fresh_;
};

}  // namespace

std::optional<ModelChange> find_model_change(std::span<const Witness> witnesses,
                                             const WitnessEvaluator& evaluate) {
  std::map<std::pair<int, int>, std::vector<const Witness*>> by_case;
  for (const Witness& witness : witnesses) {
    if (finite(witness.values).empty()) continue;
    by_case[{witness.scored_problem, witness.case_index}].push_back(&witness);
  }
  for (auto& [key, own] : by_case) {
    if (auto change = CaseCheck(std::move(own), evaluate).run()) return change;
  }
  return {};
}

}  // namespace cmatune
