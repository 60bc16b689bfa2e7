#include "problems/user/lane_adapter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "problems/user/retrying_function.hpp"

namespace cmatune {
namespace {

class LaneAdapter final : public Objective {
 public:
  LaneAdapter(const UserObjective& objective, int lanes) : objective_(objective), cases_(lanes) {}

  void assign(int lane, int case_index) override { cases_[lane] = case_index; }

  void evaluate(const PointBatch& batch) override {
    static const std::function<void()> no_heartbeat = [] {};
    const auto& heartbeat = batch.heartbeat && *batch.heartbeat ? *batch.heartbeat : no_heartbeat;
    failures_.clear();
    for (auto lane = cases_.begin(); lane != cases_.end(); ++lane) {
      if (std::find(cases_.begin(), lane, *lane) == lane) evaluate_case(*lane, batch, heartbeat);
    }
    heartbeat();
  }

  std::vector<FailedPoint> take_failures() override {
    std::ranges::sort(failures_, {}, &FailedPoint::index);
    return std::exchange(failures_, {});
  }

 private:
  void evaluate_case(int case_index, const PointBatch& batch,
                     const std::function<void()>& heartbeat) {
    const int d = objective_.box.dimension();
    const int lanes = static_cast<int>(cases_.size());
    const std::size_t most = batch.points * cases_.size();
    if (places_.size() < most) {
      places_.resize(most);
      values_.resize(most);
      points_.resize(most * d);
    }
    int count = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      if (cases_[lane] != case_index) continue;
      for (int i = 0; i < batch.points && i < batch.needed[lane]; ++i) {
        bool finite = true;
        for (int j = 0; j < d; ++j) {
          const double x = batch.x[(i * d + j) * lanes + lane];
          finite &= std::isfinite(x);
          points_[count * d + j] = x;
        }
        batch.values[places_[count] = i * lanes + lane] = NAN;
        count += static_cast<int>(finite);
      }
    }
    if (count == 0) return;
    const int instance = objective_.instances[case_index];
    for (FailedPoint& failed :
         function_.evaluate({points_.data(), values_.data(), count, d, instance}, heartbeat)) {
      failures_.push_back({places_[failed.index], std::move(failed.reason)});
    }
    const double sign = objective_.sign();
    for (int i = 0; i < count; ++i) batch.values[places_[i]] = sign * values_[i];
  }

  UserObjective objective_;
  std::vector<int> cases_;
  RetryingFunction function_{objective_};
  std::vector<int> places_;
  std::vector<double> points_;
  std::vector<double> values_;
  std::vector<FailedPoint> failures_;
};

}  // namespace

std::unique_ptr<Objective> make_user_objective(const UserObjective& objective, int lanes) {
  return std::make_unique<LaneAdapter>(objective, lanes);
}

}  // namespace cmatune
