#include "parallel/dispatcher.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace cmatune {
namespace {

/// Generations of tasks, on workers of given speeds, in simulated time.
class Simulation final : public Coordinator {
 public:
  static constexpr double kTaskSeconds = 0.01;

  Simulation(std::vector<double> slowness, int generations, int size, bool repeatable = true)
      : slowness_(std::move(slowness)),
        generations_(generations),
        size_(size),
        repeatable_(repeatable),
        queues_(slowness_.size()),
        worked_(slowness_.size()) {}

  std::optional<Task> next_task() override {
    if (finished() || asked_ == (done_ / size_ + 1) * size_) return std::nullopt;
    ++asked_;
    return Task{"", kTaskSeconds, [this](std::string_view) { ++done_; }};
  }
  [[nodiscard]] bool finished() const override { return done_ == generations_ * size_; }
  [[nodiscard]] bool tasks_are_repeatable() const override { return repeatable_; }

  /// Returns the seconds that it took.
  double run() {
    constexpr double kStep = kTaskSeconds / 10;
    Ticket last_ticket = 0;
    Dispatcher dispatcher(
        *this,
        {std::bind_front(&Simulation::start, this), std::bind_front(&Simulation::cancel, this)},
        static_cast<int>(slowness_.size()), 1, last_ticket);
    double now = 0;
    while (!finished()) {
      for (int worker = 0; worker < std::ssize(queues_); ++worker) {
        dispatcher.set_silent(worker, is_silent(worker, now));
      }
      dispatcher.fill(now);
      now += kStep;
      for (std::size_t worker = 0; worker < queues_.size(); ++worker) {
        if (is_silent(static_cast<int>(worker), now)) continue;
        if (queues_[worker].empty() || ++worked_[worker] < 10 * slowness_[worker]) continue;
        const Ticket ticket = queues_[worker].front();
        queues_[worker].pop_front();
        worked_[worker] = 0;
        ++replies[worker];
        dispatcher.finish(static_cast<int>(worker), ticket, "", now);
      }
    }
    return now;
  }

  std::function<bool(int worker, double now)> is_silent = [](int, double) { return false; };
  std::map<std::size_t, int> replies;
  int starts = 0;
  std::size_t longest_queue = 0;

 private:
  void start(int worker, Ticket ticket, const Bytes& /*request*/) {
    ++starts;
    queues_[worker].push_back(ticket);
    longest_queue = std::max(longest_queue, queues_[worker].size());
  }

  void cancel(int worker, Ticket ticket) {
    if (queues_[worker].front() == ticket) worked_[worker] = 0;
    EXPECT_EQ(std::erase(queues_[worker], ticket), 1);
  }

  std::vector<double> slowness_;
  int generations_;
  int size_;
  bool repeatable_;
  std::vector<std::deque<Ticket>> queues_;
  std::vector<int> worked_;
  int asked_ = 0;
  int done_ = 0;
};

TEST(Dispatcher, QueuesASecondTaskWithoutLeavingAnyWorkerIdle) {
  Simulation simulation({1, 1, 1}, 10, 18);
  EXPECT_NEAR(simulation.run(), 10 * 6 * Simulation::kTaskSeconds, 1e-9);
  EXPECT_EQ(simulation.longest_queue, 2);
}

TEST(Dispatcher, ASlowOrFrozenWorkerHoldsNobodyUp) {
  const double without_it = Simulation({1, 1, 1}, 300, 18).run();
  for (const double slowness : {2.0, 5.0, 30.0, 1e9}) {
    EXPECT_LT(Simulation({1, 1, slowness, 1}, 300, 18).run(), 1.03 * without_it) << slowness;
    EXPECT_LT(Simulation({slowness, 1, 1, 1}, 300, 18).run(), 1.03 * without_it) << slowness;
  }
}

TEST(Dispatcher, StartsATaskThatIsNotRepeatableExactlyOnce) {
  Simulation simulation({1, 1, 30, 1}, 5, 18, false);
  simulation.run();
  EXPECT_EQ(simulation.starts, 5 * 18);
  EXPECT_EQ(simulation.longest_queue, 1);
}

TEST(Dispatcher, StartsAgainOnlyTheTasksOfSilentWorkers) {
  Simulation simulation({1, 1, 30, 1}, 5, 18, false);
  simulation.is_silent = [](int worker, double now) { return worker % 2 == 1 && now > 0.005; };
  simulation.run();
  EXPECT_EQ(simulation.starts, 5 * 18 + 2);
  EXPECT_EQ(simulation.replies[1] + simulation.replies[3], 0);
}

TEST(Dispatcher, PassesATaskOnThroughSeveralWorkersThatFallSilent) {
  for (const bool repeatable : {false, true}) {
    Simulation simulation({1, 1e9, 1e9, 1e9}, 1, 4, repeatable);
    simulation.is_silent = [](int worker, double now) {
      return worker > 0 && now > 0.003 * worker;
    };
    simulation.run();
    EXPECT_EQ(simulation.replies[0], 4);
  }
}

TEST(Dispatcher, UsesAWorkerAgainOnceItAnswers) {
  for (const bool repeatable : {false, true}) {
    Simulation simulation({1, 1}, 20, 18, repeatable);
    simulation.is_silent = [](int worker, double now) {
      return worker == 1 && now > 0.005 && now < 0.6;
    };
    simulation.run();
    EXPECT_NEAR(simulation.replies[1], (20 * 18 - 60) / 2.0, 10);
  }
}

}  // namespace
}  // namespace cmatune
