// MA-BBOB in lanes. A mixture has about 4 of the 24 functions, so eight different ones have about
// 18 between them, and most functions are wanted by one or two runs. Those runs therefore share out
// all lanes of such a function, and spread their points over them.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <memory>
#include <vector>

#include "problems/bbob/lane_functions.hpp"
#include "problems/bbob/mixture.hpp"
#include "problems/objective.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL::bbob_lanes {

struct ReadyMixture {
  std::vector<double> x_opt;
  std::vector<bbob::MixtureTerm> terms;
  std::vector<ReadyInstance> instances;  ///< By term.

  ReadyMixture(bbob::Case which, int dimension, bool moved, bool is_kept)
      : x_opt(bbob::mixture_optimum(which, dimension, moved)),
        terms(bbob::mixture_terms(which.instance)) {
    instances.reserve(terms.size());
    for (const bbob::MixtureTerm& term : terms)
      instances.emplace_back(bbob::Case{term.function, which.instance}, dimension, false, is_kept);
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = x_opt.size() * sizeof(double);
    for (const ReadyInstance& instance : instances) total += instance.bytes();
    return total;
  }
};

using LaneMixtures = std::array<std::shared_ptr<const ReadyMixture>, kLanes>;

/// Lane l of its result is lane `source[l]` of its argument.
struct LanePermutation {
  std::array<std::int64_t, kLanes> source{};

  HWY_INLINE Real operator()(Real a) const {
#if HWY_TARGET == HWY_SCALAR
    return a;
#else
    return Real(hn::TableLookupLanes(a.raw, hn::SetTableIndices(kRealTag, source.data())));
#endif
  }
};

/// One function's terms in the mixtures of all runs. With m runs that have it, its own lane k·m + a
/// serves the a-th of them, with every point whose number leaves k when divided by `shares_`.
template <class Dimension>
class SharedFunction {
 public:
  SharedFunction(int function, Dimension d)
      : work_(d),
        function_(function),
        d_(d),
        centre_(d),
        x_(work_.most_points * d),
        logs_(work_.most_points) {
    work_.plateau_slope = 0;  // IOHexperimenter's f7 lacks COCO's.
  }

  void share_out(const LaneMixtures& mixtures) {
    struct User {
      int lane;
      std::size_t term;
    };
    std::array<User, kLanes> users{};
    int count = 0;
    exponents_ = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      for (std::size_t t = 0; mixtures[lane] && t < mixtures[lane]->terms.size(); ++t) {
        if (mixtures[lane]->terms[t].function != function_) continue;
        users[count++] = {lane, t};
        at(exponents_, lane) = mixtures[lane]->terms[t].exponent;
      }
    }
    if (count == 0) return;
    // Beyond the plane, peaks are searched lane by lane, at a cost for each lane.
    const bool searches_by_lane = d_ > 2 && mixtures[users[0].lane]->instances[users[0].term].peaks;
    shares_ = searches_by_lane ? 1 : kLanes / count;
    share_of_ = kInfinity;
    for (int own = 0; own < shares_ * count; ++own) {
      const auto [lane, term] = users[own % count];
      spread_.source[own] = lane;
      collect_[own / count].source[lane] = own;
      at(share_of_, own) = static_cast<int>(own / count);
      if (std::exchange(held_[own], mixtures[lane]) == mixtures[lane]) continue;
      set_lane(work_, own, mixtures[lane]->instances[term]);
      set_lane(centre_, own, mixtures[lane]->x_opt);
    }
  }

  /// Adds its term to the sum of each point that is needed.
  HWY_INLINE void add_terms(const Real* x, Real needed, Real* sums) {
    const Mask users = (exponents_ > 0) & (needed > 0);
    if (!any(users)) return;
    const int points = static_cast<int>(highest_lane(where(users, needed)));
    const int at_once = work_.most_points * shares_;
    for (int first = 0; first < points; first += at_once) {
      add_chunk(x + first * d_, std::min(at_once, points - first), needed - first, sums + first);
    }
  }

 private:
  HWY_INLINE void add_chunk(const Real* x, int points, Real needed, Real* sums) {
    const int shares = shares_;
    const int rows = (points + shares - 1) / shares;
    const LanePermutation spread = spread_;
    for (int row = 0; row < rows; ++row) {
      const Real* const first = x + row * shares * d_;
      const int count = std::min(shares, points - row * shares);
      for (int i = 0; i < d_; ++i) {
        Real own = spread(first[i]);
        for (int k = 1; k < count; ++k)
          own = select(equal(share_of_, k), spread(first[k * d_ + i]), own);
        x_[row * d_ + i] = own + work_.x_opt[i] - centre_[i];
      }
    }
    work_.needed = max(0, -floor((share_of_ - spread(needed)) / shares));
    kFormulas<Dimension>[function_ - 1](work_, d_, rows, x_.data(), logs_.data());
    for (int row = 0; row < rows; ++row) {
      // An overflow to NaN counts as the greatest error.
      const Real error = min(logs_[row] - work_.f_opt, bbob::kGreatestError);
      logs_[row] = log(max(error, bbob::kLeastError)) - bbob::kLogPrecision;
    }
    // A logarithm is always finite, so an exponent of zero adds nothing.
    for (int k = 0; k < shares; ++k) {
      const LanePermutation collect = collect_[k];
      for (int row = 0, p = k; p < points; ++row, p += shares)
        sums[p] = fma(exponents_, collect(logs_[row]), sums[p]);
    }
  }

  Real exponents_{};  ///< By the runs' lanes; 0 where the mixture lacks this function.
  Real share_of_{};   ///< Each own lane's k; ∞ for those left over.
  Workspace work_;
  int function_;
  Dimension d_;
  int shares_ = 1;
  LanePermutation spread_;
  std::array<LanePermutation, kLanes> collect_;  ///< By k.
  LaneMixtures held_;                            ///< By own lane.
  RealArray centre_;                             ///< The mixtures' optima, by own lane.
  RealArray x_;
  RealArray logs_;
};

template <class Dimension>
class MixtureObjective final : public Objective {
 public:
  MixtureObjective(BbobSet set, Dimension d) : set_(std::move(set)), d_(d) { cases_.fill(-1); }

  void assign(int lane, int case_index) override {
    if (cases_[lane] == case_index) return;
    mark_functions_of(lane);
    mixtures_[lane] = cache_.get(set_, case_index, d_);
    cases_[lane] = case_index;
    mark_functions_of(lane);
  }

  void evaluate(const PointBatch& batch) override {
    if (outdated_.any()) share_out();
    const auto* const x = reinterpret_cast<const Real*>(batch.x);
    auto* const values = reinterpret_cast<Real*>(batch.values);
    const Real needed = min(*reinterpret_cast<const Real*>(batch.needed), batch.points);
    for (int p = 0; p < batch.points; ++p) {
      // 0·x passes on a coordinate that is not finite, which the limits of errors would hide.
      Real sum = bbob::kLogPrecision;
      for (int i = 0; i < d_; ++i) sum = fma(0, x[p * d_ + i], sum);
      values[p] = sum;
    }
    for (const auto& function : functions_) {
      if (function) function->add_terms(x, needed, values);
    }
    for (int p = 0; p < batch.points; ++p) values[p] = exp(values[p]);
  }

 private:
  void mark_functions_of(int lane) {
    if (!mixtures_[lane]) return;
    for (const bbob::MixtureTerm& term : mixtures_[lane]->terms) outdated_.set(term.function - 1);
  }

  HWY_NOINLINE void share_out() {
    for (int i = 0; i < bbob::kFunctionCount; ++i) {
      if (!outdated_[i]) continue;
      if (!functions_[i]) functions_[i] = std::make_unique<SharedFunction<Dimension>>(i + 1, d_);
      functions_[i]->share_out(mixtures_);
    }
    outdated_.reset();
  }

  BbobSet set_;
  Dimension d_;
  std::array<int, kLanes> cases_{};
  LaneMixtures mixtures_;
  /// Each is made when a mixture first has it.
  std::array<std::unique_ptr<SharedFunction<Dimension>>, bbob::kFunctionCount> functions_;
  std::bitset<bbob::kFunctionCount> outdated_;
  InstanceCache<ReadyMixture> cache_;
};

}  // namespace cmatune::CMATUNE_KERNEL::bbob_lanes
CMATUNE_AFTER_KERNEL
