#include "cma/noise.hpp"

#include <algorithm>
#include <cmath>

namespace cmatune {
namespace {

/// Bounds the memory of an ask.
constexpr std::int64_t kMostRepeatsAtOnce = 256;

double rank_of(const Repeats& repeats) { return repeats.count > 0 ? repeats.mean : INFINITY; }

}  // namespace

bool differ_by_noise(double first, double second) {
  return std::isfinite(second) && std::abs(first - second) > 1e-13 * std::abs(first);
}

// Welford (1962)
void Repeats::add(double value) {
  if (!std::isfinite(value)) return;
  const double change = value - mean;
  mean += change / ++count;
  squares += change * (value - mean);
}

double Repeats::standard_error() const {
  return count < 2 ? NAN : std::sqrt(squares / (count - 1) / count);
}

Runoff::Runoff(std::vector<Repeats> contenders, std::int64_t evaluations)
    : contenders_(std::move(contenders)),
      left_to_choose_(evaluations / 2),
      left_to_measure_(evaluations - left_to_choose_) {
  plan_round();
}

void Runoff::tell(std::span<const double> values, std::int64_t first_number) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    Repeats& contender = contenders_[i % contenders_.size()];
    if (contender.found_at == 0) contender.found_at = first_number + static_cast<std::int64_t>(i);
    contender.add(values[i]);
  }
  (measuring_ ? left_to_measure_ : left_to_choose_) -= std::ssize(values);
  if (!measuring_) drop_the_beaten();
  plan_round();
}

void Runoff::drop_the_beaten() {
  constexpr double kClearLead = 4;
  std::ranges::stable_sort(contenders_, {}, rank_of);
  const Repeats leader = contenders_.front();
  std::erase_if(contenders_, [&](const Repeats& other) {
    const double error = other.standard_error() + leader.standard_error();
    return other.mean - leader.mean > kClearLead * error;
  });
}

void Runoff::plan_round() {
  const std::int64_t each = left_to_choose_ / std::ssize(contenders_);
  if (!measuring_ && (contenders_.size() == 1 || each == 0)) {
    measuring_ = true;
    left_to_measure_ += left_to_choose_;
    contenders_ = {{contenders_.front().x, contenders_.front().found_at}};
  }
  const std::int64_t wanted =
      measuring_ ? left_to_measure_ : std::min<std::int64_t>(each, repeats_ + 2);
  repeats_ = static_cast<int>(std::min(wanted, kMostRepeatsAtOnce));
  points_.clear();
  for (int i = 0; i < repeats_; ++i) {
    for (const Repeats& contender : contenders_) {
      points_.insert(points_.end(), contender.x.begin(), contender.x.end());
    }
  }
}

std::optional<Repeats> Runoff::winner() const {
  if (contenders_.front().count == 0) return {};
  return contenders_.front();
}

}  // namespace cmatune
