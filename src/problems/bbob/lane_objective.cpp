#include "problems/bbob/lane_objective.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "problems/bbob/lane_functions.hpp"
#include "problems/bbob/lane_mixture.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {
namespace bbob_lanes {
namespace {

template <class Dimension>
class BbobObjective final : public Objective {
 public:
  BbobObjective(BbobSet set, Dimension d)
      : work_(d), set_(std::move(set)), d_(d), unblended_(work_.most_points) {
    cases_.fill(-1);
  }

  void assign(int lane, int case_index) override {
    if (cases_[lane] == case_index) return;
    set_lane(work_, lane, *cache_.get(set_, case_index, d_));
    cases_[lane] = case_index;
    at(functions_, lane) = bbob::case_of(set_, case_index).function;
  }

  void evaluate(const PointBatch& batch) override {
    const auto* const x = reinterpret_cast<const Real*>(batch.x);
    auto* const values = reinterpret_cast<Real*>(batch.values);
    Real needed = where(functions_ > 0, *reinterpret_cast<const Real*>(batch.needed));
    for (int first = 0; first < batch.points; first += work_.most_points) {
      const int points = std::min(work_.most_points, batch.points - first);
      evaluate_chunk(x + first * d_, values + first, points, needed);
      needed -= work_.most_points;
    }
  }

 private:
  /// The first function present writes every lane, and each further one its own.
  HWY_INLINE void evaluate_chunk(const Real* x, Real* values, int points, Real needed) {
    Real* out = values;
    for (Mask waiting = needed > 0; any(waiting); out = unblended_.data()) {
      const double function = at(functions_, __builtin_ctz(lane_bits(waiting)));
      const Mask served = equal(functions_, function);
      work_.needed = where(served, needed);
      kFormulas<Dimension>[static_cast<int>(function) - 1](work_, d_, points, x, out);
      if (out != values) {
        for (int p = 0; p < points; ++p) values[p] = select(served, out[p], values[p]);
      }
      waiting = waiting & !served;
    }
  }

  Real functions_{};  ///< 0 in a lane that has no case yet.
  Workspace work_;
  BbobSet set_;
  Dimension d_;
  std::array<int, kLanes> cases_{};
  RealArray unblended_;
  InstanceCache<ReadyInstance> cache_;
};

template <class Dimension>
std::unique_ptr<Objective> objective_in(Dimension d, const BbobSet& set) {
  if (bbob::is_mixture(set)) return std::make_unique<MixtureObjective<Dimension>>(set, d);
  return std::make_unique<BbobObjective<Dimension>>(set, d);
}

}  // namespace
}  // namespace bbob_lanes

std::unique_ptr<Objective> make_bbob_objective(const BbobSet& set, int dimension) {
  using bbob_lanes::Plane;
  if (dimension == Plane()) return bbob_lanes::objective_in(Plane(), set);
  return bbob_lanes::objective_in(dimension, set);
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
