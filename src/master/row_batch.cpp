#include "master/row_batch.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

Slot slot_of(const RowBatch& batch, std::size_t index) {
  return {batch.first.phase, batch.first.index + static_cast<std::int64_t>(index)};
}

bool take_saved_row(RowBatch& batch, std::size_t index, const Saved& saved) {
  const Slot slot = slot_of(batch, index);
  const auto found = saved.rows.find(slot);
  if (found == saved.rows.end()) return false;
  if (found->second.candidate == batch.rows[index].candidate) {
    batch.rows[index].score = found->second.score;
    return true;
  }
  // An extension has found other settings to validate.
  if (slot.phase == Phase::validation) return false;
  throw InputError(fmt::format(
      "this build's numerics differ from those of the stored results: candidate {} of problem {}, "
      "{}, repetition {} is not the stored one; resume with the build that began them",
      slot.index, in_quotes(batch.id.problem), batch.id.tuner, batch.id.number));
}

using RowsScored = std::function<void(std::span<const Row>)>;

Order order_from(RowBatch& batch, std::size_t first, Log& log, const RowsScored& scored) {
  Order order{.problem = batch.problems[first], .with_traces = batch.with_traces};
  // Format 1 has no place for them.
  order.with_ecdfs = batch.first.phase == Phase::validation && log.experiment().format > 1;
  order.scored = [&batch, first, &log, scored](std::size_t request, std::vector<Outcome> outcomes,
                                               double seconds) {
    const std::span<Row> rows = std::span(batch.rows).subspan(first + request, outcomes.size());
    std::vector<Trace> traces;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].score = outcomes[i].score;
      if (batch.with_traces) traces.push_back(std::move(outcomes[i].trace));
    }
    log.add_rows(batch.id, slot_of(batch, first + request), rows, traces);
    batch.seconds += seconds;
    scored(rows);
  };
  order.chunk_scored = [&batch, first, &log](std::size_t request, const Chunk& chunk) {
    log.add_chunk(batch.id, slot_of(batch, first + request),
                  {batch.rows[first + request].candidate, chunk});
  };
  return order;
}

std::vector<Order> missing_rows(RowBatch& batch, Saved& saved, Log& log, const RowsScored& scored) {
  std::vector<Order> orders;
  bool can_join = false;
  for (std::size_t i = 0; i < batch.rows.size(); ++i) {
    if (take_saved_row(batch, i, saved)) {
      can_join = false;
      continue;
    }
    const Candidate& candidate = batch.rows[i].candidate;
    std::vector<Chunk> chunks;
    for (auto [it, end] = saved.chunks.equal_range(slot_of(batch, i)); it != end; ++it) {
      if (it->second.candidate == candidate) chunks.push_back(std::move(it->second.chunk));
    }
    if (!can_join || !chunks.empty() || orders.back().problem != batch.problems[i]) {
      orders.push_back(order_from(batch, i, log, scored));
    }
    can_join = chunks.empty();
    orders.back().saved = std::move(chunks);
    orders.back().requests.push_back(request_for(batch.stream, candidate));
  }
  return orders;
}

}  // namespace

void RowBatch::add(std::span<const Trial> trials, int problem) {
  for (const Trial& trial : trials) {
    rows.push_back({trial.candidate});
    problems.push_back(case_set_index(problem, trial.kind));
  }
}

Routine score_rows(RowBatch& batch, Saved& saved, Log& log, ScoringQueue& queue,
                   std::int64_t& runs_made) {
  Latch gathered;
  std::int64_t runs = 0;
  const RowsScored scored = [&](std::span<const Row> rows) {
    for (const Row& row : rows) {
      runs += row.candidate.runs.count;
      runs_made += row.candidate.runs.count;
    }
    gathered.arrive(rows.size());
  };
  for (Order& order : missing_rows(batch, saved, log, scored)) {
    gathered.expect(order.requests.size());
    queue.add(std::move(order), batch.turn);
  }
  co_await gathered;
  runs_made -= runs;
}

}  // namespace cmatune
