#include "master/scoring_queue.hpp"

#include <algorithm>

namespace cmatune {

struct ScoringQueue::Split {
  std::size_t request = 0;
  int missing = 0;
  double seconds = 0;
  std::map<int, RunResults> chunks;  ///< By first run.

  [[nodiscard]] RunResults joined() const {
    RunResults all;
    for (const auto& [first, chunk] : chunks) all.append(chunk);
    return all;
  }
};

ScoringQueue::ScoringQueue(std::vector<SharedCases> problems, int workers)
    : problems_(std::move(problems)), failures_(problems_.size()), sizer_(problems_, workers) {}

void ScoringQueue::add(Order order, double turn) {
  if (order.requests.empty()) return;
  const auto shared = std::make_shared<const Order>(std::move(order));
  if (!shared->saved.empty()) return add_gaps(shared, turn);
  for (const Request& request : shared->requests) {
    sizer_.add_waiting(shared->problem, request.runs.count);
  }
  entries_.emplace(turn, Entry{shared});
}

void ScoringQueue::add(int problem, std::function<Task()> make_task, double turn) {
  entries_.emplace(turn, Entry{.make_task = std::move(make_task), .problem = problem});
}

void ScoringQueue::add_gaps(const std::shared_ptr<const Order>& order, double turn) {
  const auto split = std::make_shared<Split>();
  for (const Chunk& chunk : order->saved) split->chunks.emplace(chunk.first_run, chunk.results);
  const RunRange runs = order->requests.front().runs;
  std::int64_t next = runs.first;
  const auto add_gap_up_to = [&](std::int64_t end) {
    if (end < next) throw DecodeError();
    if (end == next) return;
    const RunRange gap{static_cast<int>(next), static_cast<int>(end - next)};
    split->missing += gap.count;
    sizer_.add_waiting(order->problem, gap.count);
    entries_.emplace(turn, Entry{order, 0, split, gap});
  };
  const std::size_t targets = order->needs_hitting_times() ? problems_[order->problem]->targets : 0;
  for (const auto& [first, chunk] : split->chunks) {
    if (chunk.hitting_times.size() != chunk.earned.size() * targets) throw DecodeError();
    add_gap_up_to(first);
    next = first + std::ssize(chunk.earned);
  }
  add_gap_up_to(runs.first + runs.count);
  if (split->missing == 0) throw DecodeError();
}

std::optional<Task> ScoringQueue::next_task() {
  if (entries_.empty()) return std::nullopt;
  turn_ = entries_.begin()->first;
  FailureCount& failures = failures_[front().problem];
  Task task = take_front();
  task.done = [&failures, done = std::move(task.done)](std::string_view reply) {
    Decoder wire(reply);
    failures.add(wire.read<FailureCount>());
    done(wire.rest());
  };
  return task;
}

Task ScoringQueue::take_front() {
  const Entry& entry = front();
  if (entry.make_task) {
    Task task = entry.make_task();
    pop_front();
    return task;
  }
  if (!entry.split) {
    const int runs = entry.order->requests[entry.next].runs.count;
    if (starts_too_many_processes(entry.order->problem, runs)) {
      split_by_instance();
    } else if (sizer_.chunk(entry.order->problem, runs) == runs) {
      return take_batch();
    } else {
      split_first_request();
    }
  }
  return take_chunk();
}

void ScoringQueue::split_first_request() {
  const std::shared_ptr<const Order> order = front().order;
  const std::size_t request = front().next++;
  if (request + 1 == order->requests.size()) pop_front();
  const RunRange runs = order->requests[request].runs;
  entries_.emplace_hint(entries_.begin(), turn_,
                        Entry{order, 0, std::make_shared<Split>(Split{request, runs.count}), runs});
}

// Candidate by candidate, a task starts a process for each instance beyond those that are kept.
bool ScoringQueue::starts_too_many_processes(int problem, int runs) const {
  constexpr int kRunsWorthAStart = 25;
  const CaseSet& cases = *problems_[problem];
  const int starts = cases.count() - cases.kept_processes;
  return cases.kept_processes > 0 && starts * kRunsWorthAStart > sizer_.chunk(problem, runs);
}

// Many requests take turns on a few instances, and then all move on to the next few.
void ScoringQueue::split_by_instance() {
  constexpr int kMostRuns = 100'000;  // Their results wait in memory.
  const std::shared_ptr<const Order> order = front().order;
  const int at_once = problems_[order->problem]->kept_processes / 2;
  std::size_t& next = front().next;
  std::vector<std::shared_ptr<Split>> splits;
  for (int runs = 0; next < order->requests.size() && runs < kMostRuns; ++next) {
    runs += order->requests[next].runs.count;
    splits.push_back(std::make_shared<Split>(Split{next, order->requests[next].runs.count}));
  }
  if (next == order->requests.size()) pop_front();

  const auto rest = entries_.begin();
  const int cases = problems_[order->problem]->count();
  const int groups = (cases - 1) / at_once + 1;
  backwards_ = !backwards_;  // To begin with the processes that are still there.
  for (int i = 0; i < groups; ++i) {
    const int first_case = at_once * (backwards_ ? groups - 1 - i : i);
    const int count = std::min(at_once, cases - first_case);
    for (const std::shared_ptr<Split>& split : splits) {
      const RunRange runs = order->requests[split->request].runs;
      const int end = runs.first + runs.count;
      for (int run = runs.first / cases * cases + first_case; run < end; run += cases) {
        const int first = std::max(run, runs.first);
        const RunRange chunk{first, std::min(run + count, end) - first};
        if (chunk.count > 0) entries_.emplace_hint(rest, turn_, Entry{order, 0, split, chunk});
      }
    }
  }
}

Task ScoringQueue::take_batch() {
  const std::shared_ptr<const Order> order = front().order;
  const std::vector<Request>& requests = order->requests;
  std::size_t& next = front().next;
  const std::size_t first = next;
  const std::int64_t most = sizer_.batch(order->problem);
  std::int64_t runs = 0;
  do {
    runs += requests[next++].runs.count;
  } while (next < requests.size() && runs + requests[next].runs.count <= most);
  const std::span<const Request> batch = std::span(requests).subspan(first, next - first);
  if (next == requests.size()) pop_front();
  sizer_.add_waiting(order->problem, -runs);

  return {encode(TaskKind::batch, order->problem, order->with_traces, order->with_ecdfs, batch),
          expected_seconds(order->problem, runs),
          [this, order, first, runs](std::string_view reply) {
            std::vector<Outcome> outcomes;
            double seconds = 0;
            Decoder{reply}(outcomes, seconds);
            sizer_.record(order->problem, runs, seconds);
            order->scored(first, std::move(outcomes), seconds);
          }};
}

Task ScoringQueue::take_chunk() {
  const std::shared_ptr<const Order> order = front().order;
  const std::shared_ptr<Split> split = front().split;
  RunRange& left = front().runs;
  Request request = order->requests[split->request];
  const RunRange runs = request.runs = {left.first, sizer_.chunk(order->problem, left.count)};
  left = {left.first + runs.count, left.count - runs.count};
  if (left.count == 0) pop_front();
  sizer_.add_waiting(order->problem, -runs.count);

  return {encode(TaskKind::chunk, order->problem, order->needs_hitting_times(), request),
          expected_seconds(order->problem, runs.count),
          [this, order, split, runs](std::string_view reply) {
            Chunk chunk{runs.first};
            double seconds = 0;
            Decoder{reply}(chunk.results, seconds);
            sizer_.record(order->problem, runs.count, seconds);
            split->seconds += seconds;
            split->missing -= runs.count;
            if (split->missing > 0 && order->chunk_scored) {
              order->chunk_scored(split->request, chunk);
            }
            split->chunks.emplace(runs.first, std::move(chunk.results));
            if (split->missing > 0) return;
            order->scored(split->request,
                          {outcome_of(*problems_[order->problem], split->joined(),
                                      order->with_traces, order->with_ecdfs)},
                          split->seconds);
          }};
}

double ScoringQueue::expected_seconds(int problem, std::int64_t runs) const {
  constexpr double kWhileUnknown = 0.5;
  return sizer_.seconds(problem, runs).value_or(kWhileUnknown);
}

}  // namespace cmatune
