#include "cma/restarts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cma/limits.hpp"
#include "cma/strategy.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

constexpr int kLargestLambdaToGrow = 512;

double first_sigma(const Settings& settings) { return 2 * kBound * settings.sigma0; }

}  // namespace

RestartPlan::RestartPlan(const Settings& effective, Stream run, bool has_start)
    : segment_{0, *effective.lambda, first_sigma(effective), 0, run},
      large_lambda_(segment_.lambda) {
  // The (1+1)-CMA-ES evaluates its mean anyway.
  if (has_start && !is_one_plus_one(effective)) segment_ = {0, 1, 0, 0, run};
}

bool RestartPlan::advance(const Settings& effective, std::int64_t used, double last_best) {
  if (segment_.sigma == 0) {
    segment_ = {0, large_lambda_, first_sigma(effective), used, segment_.stream, last_best};
    return true;
  }
  if (effective.restart == Restart::none) return false;
  if (effective.retreat && std::isinf(last_best)) {
    // Nothing finite was found. A larger population would only be slower once something is.
    segment_ = {segment_.restarts + 1, large_lambda_, first_sigma(effective), used,
                segment_.stream.child(0)};
    return true;
  }
  if (effective.restart == Restart::bipop && segment_.restarts > 0) {
    large_lead_ += (in_small_regime_ ? -1 : 1) * (used - segment_.used);
  }
  if (!in_small_regime_) last_large_spent_ = used - segment_.used;
  in_small_regime_ = large_lead_ > 0;
  if (effective.restart != Restart::same && !in_small_regime_ &&
      large_lambda_ <= kLargestLambdaToGrow) {
    large_lambda_ = static_cast<int>(std::lround(large_lambda_ * effective.growth));
  }
  segment_ = {segment_.restarts + 1, large_lambda_, first_sigma(effective), used,
              segment_.stream.child(0)};
  if (in_small_regime_) {
    Random random(segment_.stream.child(1));
    const double u = random.uniform();
    const double v = random.uniform();
    const double first = *effective.lambda;
    const int lambda = static_cast<int>(first * scalar::pow(large_lambda_ / (2 * first), u * u));
    segment_.lambda = std::max(2, lambda + lambda % 2);
    segment_.sigma *= scalar::exp(-2 * std::numbers::ln10 * v);
    if (effective.bipop_cap > 0) {
      segment_.last_evaluation = used + effective.bipop_cap * last_large_spent_;
    }
  }
  return true;
}

}  // namespace cmatune
