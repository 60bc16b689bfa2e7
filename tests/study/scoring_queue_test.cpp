#include "master/scoring_queue.hpp"

#include <gtest/gtest.h>

#include "study/driver.hpp"
#include "support/cma_target.hpp"
#include "support/random_settings.hpp"
#include "target/hitting_times.hpp"

namespace cmatune {
namespace {

SharedCases small_problem(std::int64_t budget = 60) {
  return std::make_shared<CmaCases>(
      Problem{.name = "small", .dimension = 2, .budget = budget, .bbob = {{1}}});
}

std::unique_ptr<Worker> small_worker() {
  return make_worker({{.problems = {{"small", small_problem()}}}});
}

Outcome scored_whole(const Request& request) {
  return outcome_of(*small_problem(), small_problem()->make_scorer()->run(request, [] {}), true);
}

Order order_of(int count, std::vector<Outcome>& outcomes) {
  Random random(Stream(5));
  outcomes.resize(count);
  Order order{.with_traces = true,
              .scored = [&outcomes](std::size_t first, const std::vector<Outcome>& some, double) {
                for (const Outcome& outcome : some) {
                  EXPECT_EQ(outcomes[first].evaluations, 0);
                  outcomes[first++] = outcome;
                }
              }};
  for (int i = 0; i < count; ++i) {
    order.requests.push_back(
        {configuration_of(test::random_settings(random)), Stream(i), {3 * i, 100 - i}});
  }
  return order;
}

int count_tasks(double seconds_per_candidate, int workers) {
  std::vector<Outcome> outcomes;
  ScoringQueue queue({small_problem()}, workers);
  queue.sizer().record(0, 100, seconds_per_candidate);
  queue.add(order_of(18, outcomes));
  int tasks = 0;
  while (queue.next_task()) ++tasks;
  return tasks;
}

TEST(ScoringQueue, GivesTheSameOutcomesHoweverItSplitsAndBatches) {
  const auto worker = small_worker();
  Random random(Stream(1));
  for (const double slowdown : {0.01, 1.0, 1e3, 1e6}) {
    std::vector<Outcome> outcomes;
    const Order order = order_of(12, outcomes);
    ScoringQueue queue({small_problem()}, 5);
    queue.add(order);
    test::drive(queue, *worker, random, 5, 1'000'000, slowdown);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      EXPECT_EQ(encode(outcomes[i]), encode(scored_whole(order.requests[i])));
    }
  }
}

TEST(ScoringQueue, EighteenSlowCandidatesOccupyFortyWorkers) {
  EXPECT_GE(count_tasks(1, 40), 2 * 40);
}

TEST(ScoringQueue, QuickCandidatesTravelInBatches) { EXPECT_LT(count_tasks(1e-4, 2), 12); }

TEST(ScoringQueue, EvenOneWorkerGetsChunksOfAVerySlowCandidate) {
  EXPECT_GE(count_tasks(100, 1), 18 * 11);
}

TEST(ScoringQueue, DoesNotRepeatSavedChunks) {
  const auto worker = small_worker();
  Random random(Stream(2));
  std::vector<Outcome> outcomes;
  Order order = order_of(1, outcomes);
  std::vector<Chunk> chunks;
  order.chunk_scored = [&](std::size_t, const Chunk& chunk) { chunks.push_back(chunk); };
  for (int job = 0; outcomes[0].evaluations == 0; ++job) {
    ASSERT_LT(job, 100);
    ScoringQueue queue({small_problem()}, 4);
    order.saved = chunks;
    queue.add(order);
    test::drive(queue, *worker, random, 4, 2, 1e9);
  }
  std::size_t saved_runs = 0;
  for (const Chunk& chunk : chunks) saved_runs += chunk.results.earned.size();
  EXPECT_GT(saved_runs, 90);
  EXPECT_LT(saved_runs, 100);
  EXPECT_EQ(encode(outcomes[0]), encode(scored_whole(order.requests[0])));
}

TEST(HittingTimes, SurvivePackingAtTheLimitOfEachWidth) {
  for (const std::uint32_t budget : {255, 256, 65'535, 65'536, 1'000'000'000}) {
    const SharedCases cases = small_problem(budget);
    const CaseSet& problem = *cases;
    std::vector<std::uint32_t> times(7 * problem.targets);
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = budget - i % 200;
    const Bytes packed = pack_hitting_times(problem, times);
    times.resize(100 * problem.targets);
    EXPECT_EQ(unpack_hitting_times(problem, packed), times);
    EXPECT_THROW(unpack_hitting_times(problem, packed.substr(0, packed.size() / 2)), DecodeError);
  }
}

}  // namespace
}  // namespace cmatune
