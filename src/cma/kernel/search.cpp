// The CMA-ES one lane wide.
#include "cma/search.hpp"

#include <algorithm>
#include <stdexcept>

#include "cma/kernel/cma.hpp"
#include "cma/local/local_search.hpp"
#include "cma/parameters.hpp"

CMATUNE_BEFORE_KERNEL
namespace cmatune::CMATUNE_KERNEL {

namespace {

static_assert(kLanes == 1);

std::vector<double> numbers(VectorView v) { return {lanes(v.data), lanes(v.data + v.size)}; }

class OneLaneSearch final : public Search {
 public:
  explicit OneLaneSearch(const SearchSpec& spec)
      : spec_(spec),
        d_(spec.region.dimension()),
        settings_(effective_settings(spec.settings, spec.region)),
        plan_(settings_, spec_.region, spec.budget, spec.stream),
        cma_(Dimension<0>{d_}) {
    cma_.configure(settings_, spec.region, spec.budget);
    start_segment();
  }

  std::span<const double> ask() override {
    if (ended_) return {};
    if (local_) return local_->ask();
    const Pending pending = cma_.pending();
    return {lanes(pending.x), static_cast<std::size_t>(pending.rows * d_)};
  }

  void tell(std::span<const double> values) override {
    if (ended_ || values.size() * d_ != ask().size()) {
      throw std::logic_error("tell needs one value for each point asked for");
    }
    if (local_) {
      local_->tell(values);
      if (local_->ask().empty()) end_segment(local_->end());
      return;
    }
    std::copy(values.begin(), values.end(), lanes(cma_.pending().values));
    if (cma_.take_values()) return;
    const Endings endings = cma_.adapt();
    const bool stopped = any(endings.broken) || (!spec_.breakdown_only && any(endings.converged));
    if (stopped || any(cma_.used() >= spec_.budget)) return end_segment(cma_.end(0));
    cma_.sample();
  }

  // A surrogate follows the luck of few points, and slower learning averages that out.
  void expect_noise() override {
    constexpr double kRateAdaptation = 0.3;
    const bool may_adapt = settings_.matrix != Matrix::ma && settings_.rate_adaptation == 0;
    if (may_adapt && settings_.surrogate != Surrogate::none)
      cma_.begin_rate_adaptation(kRateAdaptation);
  }

  [[nodiscard]] SearchDistribution distribution() const override {
    const auto& now = cma_.distribution();
    return {numbers(now.mean), at(now.sigma, 0), full_covariance(now, 0), numbers(now.scale)};
  }

  [[nodiscard]] std::vector<double> centre() const override {
    Vector inside = cma_.distribution().mean;
    project(spec_.region, Dimension<0>{d_}, inside.as_row(), inside.as_row());
    return numbers(inside);
  }

  [[nodiscard]] int restarts() const override { return plan_.segment().restarts; }

 private:
  void start_segment() {
    local_.reset();
    if (plan_.segment().is_local()) {
      local_.emplace(settings_, spec_.region, plan_.segment(), spec_.budget, spec_.value_scale);
      return;
    }
    cma_.start(0, plan_.segment(), spec_.value_scale);
    cma_.sample();
  }

  void end_segment(SegmentEnd end) {
    ended_ = end.used >= spec_.budget || !plan_.advance(std::move(end));
    if (!ended_) start_segment();
  }

  SearchSpec spec_;
  int d_;
  Settings settings_;
  RestartPlan plan_;
  bool ended_ = false;
  std::optional<LocalSearch> local_;
  Cma<Dimension<0>> cma_;
};

}  // namespace

std::unique_ptr<Search> make_one_lane_search(const SearchSpec& spec) {
  return std::make_unique<OneLaneSearch>(spec);
}

}  // namespace cmatune::CMATUNE_KERNEL
CMATUNE_AFTER_KERNEL
