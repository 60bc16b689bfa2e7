#include "study/scoring_queue.hpp"

#include <algorithm>

#include "problems/objective.hpp"

namespace cmatune {

struct ScoringQueue::Split {
  std::size_t request = 0;
  int missing = 0;
  double seconds = 0;
  std::map<int, RunResults> pieces;  ///< By first run.

  [[nodiscard]] RunResults joined() const {
    const auto append = [](auto& all, const auto& more) {
      all.insert(all.end(), more.begin(), more.end());
    };
    RunResults all;
    for (const auto& [first, piece] : pieces) {
      append(all.earned, piece.earned);
      append(all.evaluations, piece.evaluations);
      append(all.hitting_times, piece.hitting_times);
      all.solved += piece.solved;
    }
    return all;
  }
};

ScoringQueue::ScoringQueue(std::vector<Problem> problems, int workers)
    : problems_(std::move(problems)), sizer_(problems_, workers) {}

void ScoringQueue::add(Order order, double turn) {
  if (order.requests.empty()) return;
  const auto shared = std::make_shared<const Order>(std::move(order));
  if (!shared->saved.empty()) return add_gaps(shared, turn);
  for (const Request& request : shared->requests) {
    sizer_.add_waiting(shared->problem, request.runs.count);
  }
  entries_.emplace(turn, Entry{shared});
}

void ScoringQueue::add(std::function<Task()> make_task, double turn) {
  entries_.emplace(turn, Entry{.make_task = std::move(make_task)});
}

void ScoringQueue::add_gaps(const std::shared_ptr<const Order>& order, double turn) {
  const auto split = std::make_shared<Split>();
  for (const Piece& piece : order->saved) split->pieces.emplace(piece.first_run, piece.results);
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
  const std::size_t targets = order->with_traces ? target_count(problems_[order->problem]) : 0;
  for (const auto& [first, piece] : split->pieces) {
    if (piece.hitting_times.size() != piece.earned.size() * targets) throw DecodeError();
    add_gap_up_to(first);
    next = first + std::ssize(piece.earned);
  }
  add_gap_up_to(runs.first + runs.count);
  if (split->missing == 0) throw DecodeError();
}

std::optional<Task> ScoringQueue::next_task() {
  if (entries_.empty()) return std::nullopt;
  turn_ = entries_.begin()->first;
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
    } else if (sizer_.piece(entry.order->problem, runs) == runs) {
      return take_batch();
    } else {
      split_first_request();
    }
  }
  return take_piece();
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
  const int starts = case_count(problems_[problem]) - kMostProcesses;
  return swaps_processes(problems_[problem]) &&
         starts * kRunsWorthAStart > sizer_.piece(problem, runs);
}

// Many requests take turns on a few instances, and then all move on to the next few.
void ScoringQueue::split_by_instance() {
  constexpr int kMostRuns = 100'000;  // Their results wait in memory.
  constexpr int kInstances = kMostProcesses / 2;
  const std::shared_ptr<const Order> order = front().order;
  std::size_t& next = front().next;
  std::vector<std::shared_ptr<Split>> splits;
  for (int runs = 0; next < order->requests.size() && runs < kMostRuns; ++next) {
    runs += order->requests[next].runs.count;
    splits.push_back(std::make_shared<Split>(Split{next, order->requests[next].runs.count}));
  }
  if (next == order->requests.size()) pop_front();

  const auto rest = entries_.begin();
  const int cases = case_count(problems_[order->problem]);
  const int groups = (cases - 1) / kInstances + 1;
  backwards_ = !backwards_;  // To begin with the processes that are still there.
  for (int i = 0; i < groups; ++i) {
    const int first_case = kInstances * (backwards_ ? groups - 1 - i : i);
    const int count = std::min(kInstances, cases - first_case);
    for (const std::shared_ptr<Split>& split : splits) {
      const RunRange runs = order->requests[split->request].runs;
      const int end = runs.first + runs.count;
      for (int run = runs.first / cases * cases + first_case; run < end; run += cases) {
        const int first = std::max(run, runs.first);
        const RunRange piece{first, std::min(run + count, end) - first};
        if (piece.count > 0) entries_.emplace_hint(rest, turn_, Entry{order, 0, split, piece});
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

  return {encode(TaskKind::batch, order->problem, order->with_traces, batch),
          expected_seconds(order->problem, runs),
          [this, order, first, runs](std::string_view reply) {
            std::vector<Outcome> outcomes;
            double seconds = 0;
            Decoder{reply}(outcomes, seconds);
            sizer_.record(order->problem, runs, seconds);
            order->scored(first, std::move(outcomes), seconds);
          }};
}

Task ScoringQueue::take_piece() {
  const std::shared_ptr<const Order> order = front().order;
  const std::shared_ptr<Split> split = front().split;
  RunRange& left = front().runs;
  Request request = order->requests[split->request];
  const RunRange runs = request.runs = {left.first, sizer_.piece(order->problem, left.count)};
  left = {left.first + runs.count, left.count - runs.count};
  if (left.count == 0) pop_front();
  sizer_.add_waiting(order->problem, -runs.count);

  return {encode(TaskKind::piece, order->problem, order->with_traces, request),
          expected_seconds(order->problem, runs.count),
          [this, order, split, runs](std::string_view reply) {
            Piece piece{runs.first};
            double seconds = 0;
            Decoder{reply}(piece.results, seconds);
            sizer_.record(order->problem, runs.count, seconds);
            split->seconds += seconds;
            split->missing -= runs.count;
            if (split->missing > 0 && order->piece_scored) {
              order->piece_scored(split->request, piece);
            }
            split->pieces.emplace(runs.first, std::move(piece.results));
            if (split->missing > 0) return;
            order->scored(
                split->request,
                {outcome_of(problems_[order->problem], split->joined(), order->with_traces)},
                split->seconds);
          }};
}

double ScoringQueue::expected_seconds(int problem, std::int64_t runs) const {
  constexpr double kWhileUnknown = 0.5;
  return sizer_.seconds(problem, runs).value_or(kWhileUnknown);
}

}  // namespace cmatune
