#include "target/ecdf.hpp"

#include <algorithm>
#include <cmath>

#include "simd/scalar.hpp"

namespace cmatune {
namespace {

/// The hits between two counts of evaluations are taken to be spread evenly.
double time_spent(std::span<const double> evaluations, std::span<const double> shares,
                  double up_to) {
  double sum = 0;
  double first = 1;
  double below = 0;
  for (std::size_t i = 0; i < shares.size() && below < up_to; ++i) {
    if (const double taken = std::min(shares[i], up_to) - below; taken > 0)
      sum += taken * (first + (evaluations[i] - first) / 2 * taken / (shares[i] - below));
    first = evaluations[i] + 1;
    below = shares[i];
  }
  return sum;
}

}  // namespace

Ecdf::Ecdf(const CaseSet& cases, int steps) : targets_(cases.targets) {
  for (int step = 0; step <= steps; ++step) {
    const double count = std::round(scalar::pow(cases.budget, 1.0 * step / steps));
    if (evaluations_.empty() || count > evaluations_.back()) evaluations_.push_back(count);
  }
  hits_.resize(evaluations_.size());
}

void Ecdf::add(std::span<const std::uint32_t> times) {
  pairs_ += std::ssize(times);
  for (const double time : times) {
    const auto place = std::ranges::lower_bound(evaluations_, time);
    if (time > 0 && place != evaluations_.end()) ++hits_[place - evaluations_.begin()];
  }
}

std::vector<double> Ecdf::shares() const {
  std::vector<double> shares;
  shares.reserve(hits_.size());
  double so_far = 0;
  for (const std::int64_t count : hits_) shares.push_back((so_far += count) / pairs_);
  return shares;
}

std::optional<EvaluationRatio> evaluation_ratio(const CaseSet& cases, std::span<const double> ours,
                                                std::span<const double> theirs) {
  if (ours.empty() || theirs.empty()) return {};
  const Ecdf grid(cases, kStoredEcdfSteps);
  const std::span<const double> counts = grid.evaluations();
  const double share = std::min(ours.back(), theirs.back());
  if (ours.size() != counts.size() || theirs.size() != counts.size() || share <= 0) return {};
  return EvaluationRatio{time_spent(counts, ours, share) / time_spent(counts, theirs, share),
                         share};
}

}  // namespace cmatune
