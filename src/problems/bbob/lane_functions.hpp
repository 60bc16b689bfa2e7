// The 24 formulas by number, and their instances on the way into the lanes.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "problems/bbob/instance.hpp"
#include "problems/bbob/multimodal.hpp"
#include "problems/bbob/unimodal.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL::bbob_lanes {

/// Takes its arguments in registers: passing a Chunk through memory costs as much as f1 itself.
template <class D, void (*kFormula)(Chunk<D>)>
void enter(Workspace& work, D d, int points, const Real* x, Real* values) {
  kFormula({work, d, points, x, values});
}

template <class D, void (*... kEach)(Chunk<D>)>
constexpr std::array kEntries{enter<D, kEach>...};

/// f1 to f24.
template <class D>
constexpr auto kFormulas =
    kEntries<D, sphere, ellipsoid<false>, separable_rastrigin, bueche_rastrigin, linear_slope,
             attractive_sector, step_ellipsoid, rosenbrock<false>, rosenbrock<true>,
             ellipsoid<true>, discus, bent_cigar, sharp_ridge, different_powers, rastrigin,
             weierstrass, schaffers, schaffers, griewank_rosenbrock, schwefel, gallagher, gallagher,
             katsuura, lunacek>;

/// An instance, with its peaks laid out for this kernel. Only one that `is_kept` repays their grid.
struct ReadyInstance {
  bbob::Instance numbers;
  std::shared_ptr<const Peaks> peaks;

  ReadyInstance(bbob::Case which, int dimension, bool moved, bool is_kept)
      : numbers(bbob::make_instance(which, dimension, moved)) {
    if (!numbers.peaks.empty())
      peaks = std::make_shared<Peaks>(std::exchange(numbers.peaks, {}), is_kept);
  }

  [[nodiscard]] std::size_t bytes() const {
    constexpr std::size_t kBookkeeping = 400;
    const std::size_t doubles = numbers.x_opt.size() + numbers.weights.size() +
                                numbers.first_map.size() + numbers.second_map.size();
    return kBookkeeping + doubles * sizeof(double) + (peaks ? peaks->bytes() : 0);
  }
};

/// Makes instances when they are first needed. Cases come round in cycles, in which dropping old
/// entries for new ones would miss every time. So the first ones stay, and of the others only the
/// latest.
template <class Ready>
class InstanceCache {
 public:
  const std::shared_ptr<const Ready>& get(const BbobSet& set, int case_index, int dimension) {
    constexpr std::size_t kMostBytes = 32 << 20;
    if (const auto found = ready_.find(case_index); found != ready_.end()) return found->second;
    is_full_ = is_full_ || bytes_ > kMostBytes;
    if (is_full_) bytes_ -= ready_.extract(latest_).mapped()->bytes();
    const auto& made =
        ready_
            .try_emplace(case_index, std::make_shared<Ready>(bbob::case_of(set, case_index),
                                                             dimension, set.moved, !is_full_))
            .first->second;
    bytes_ += made->bytes();
    latest_ = case_index;
    return made;
  }

 private:
  std::unordered_map<int, std::shared_ptr<const Ready>> ready_;
  std::size_t bytes_ = 0;
  int latest_ = 0;
  bool is_full_ = false;
};

inline void set_lane(RealArray& vectors, int lane, const std::vector<double>& numbers) {
  Real* vector = vectors.data();
  for (const double number : numbers) at(*vector++, lane) = number;
}

inline void set_lane(Workspace& work, int lane, const ReadyInstance& instance) {
  const auto& [numbers, peaks] = instance;
  at(work.f_opt, lane) = numbers.f_opt;
  set_lane(work.x_opt, lane, numbers.x_opt);
  for (std::size_t i = 0; i < numbers.x_opt.size(); ++i) {
    at(work.signs[i], lane) = std::copysign(1.0, numbers.x_opt[i]);
    at(work.doubled[i], lane) = 2 * std::abs(numbers.x_opt[i]);
  }
  set_lane(work.weights, lane, numbers.weights);
  set_lane(work.first_map, lane, numbers.first_map);
  set_lane(work.second_map, lane, numbers.second_map);
  if (peaks) work.peaks.assign(lane, peaks);
}

}  // namespace cmatune::CMATUNE_KERNEL::bbob_lanes
CMATUNE_AFTER_KERNEL
