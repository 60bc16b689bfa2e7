#include "master/repetition.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "study/confirmation.hpp"
#include "worker/delegation.hpp"

namespace cmatune {

Repetition::Repetition(Summary& summary, Log& log, Master& master)
    : summary_(summary),
      log_(log),
      master_(master),
      experiment_(log.experiment()),
      problem_(problem_index(experiment_, summary.id)),
      model_based_(find_tuner(summary.id.tuner)->model_based),
      first_turn_(master.queue().turn() - share_tuned()),
      saved_(log.saved(summary.id)) {
  TaskSizer& sizer = master.queue().sizer();
  if (summary_.inner_runs > 0 && !sizer.seconds(case_set_index(problem_), 1)) {
    // With the weight of one run, since it may have been timed on another machine.
    sizer.record(case_set_index(problem_), 1, summary_.scoring_seconds / summary_.inner_runs);
  }
  if (model_based_) skip_saved_generations();
}

// All but the last, which a smaller budget may have cut short.
void Repetition::skip_saved_generations() {
  std::vector<Row> rows;
  for (const auto& [where, row] : saved_.rows) {
    if (where != Slot{Phase::tuning, std::ssize(rows)}) break;
    if (row.generation + 1 >= summary_.generations) break;
    rows.push_back(row);
  }
  count(rows);
}

double Repetition::share_tuned() const {
  return 1.0 * summary_.inner_runs / experiment_.problems[problem_].own->runs_per_candidate() /
         experiment_.evaluations;
}

RowBatch Repetition::batch(Slot first) const {
  return {.id = summary_.id,
          .first = first,
          .stream = phase_stream(experiment_, summary_.id, first.phase),
          .with_traces = first.phase == Phase::tuning && experiment_.traces == Traces::runs,
          .turn = first_turn_ + share_tuned()};
}

RowBatch Repetition::ask() {
  const double start = clock_seconds();
  if (!tuning_) tuning_ = std::make_unique<Tuning>(experiment_, summary_.id, history_);
  RowBatch generation = batch({Phase::tuning, candidates_});
  generation.rows = tuning_->ask();
  generation.problems.assign(generation.rows.size(), case_set_index(problem_));
  if (candidates_ >= summary_.candidates) summary_.model_seconds += clock_seconds() - start;
  budget_spent_ = generation.rows.empty();
  return generation;
}

void Repetition::tell(const RowBatch& generation) {
  const std::optional<SearchDistribution> distribution = tuning_->tuner().distribution();
  const double start = clock_seconds();
  tuning_->tell(generation.rows);
  count(generation.rows);
  summary_.scoring_seconds += generation.seconds;
  if (candidates_ > summary_.candidates) summary_.model_seconds += clock_seconds() - start;
  report(tuning_->tuner().answer(), distribution);
}

// Delegated generations are scored on one worker, and saved only at their end.
bool Repetition::suits_delegation(int repetitions_left) const {
  constexpr double kWorthSpreading = 20e-3;
  constexpr double kLongestGeneration = 1;
  if (!model_based_ || generations_ == 0) return false;
  // It would also score saved rows again, and a user's code may then give other values.
  const bool has_saved_rows = saved_.rows.contains({Phase::tuning, candidates_});
  if (has_saved_rows && experiment_.problems[problem_].own->runs_users_code) return false;
  const std::optional<double> seconds =
      master_.queue().sizer().seconds(case_set_index(problem_), generation_runs_);
  return seconds &&
         *seconds < (repetitions_left < master_.workers() ? kWorthSpreading : kLongestGeneration);
}

Routine Repetition::delegate() {
  tuning_.reset();
  const int set = case_set_index(problem_);
  // Longer with many workers, since the master sends each a whole history.
  const double wanted = std::clamp(master_.workers() * 2e-3, 0.3, 2.0);
  Delegated done;
  double seconds = 0;
  Latch replied(1);
  const auto take = [&](std::string_view reply) {
    Decoder{reply}(done, seconds);
    replied.arrive();
  };
  const auto make_task = [&] {
    return Task{encode(TaskKind::delegation, set, summary_.id, history_, wanted), wanted + 0.5,
                take};
  };
  master_.queue().add(set, make_task, first_turn_ + share_tuned());
  co_await replied;

  summary_.model_seconds += seconds - done.scoring_seconds;
  summary_.scoring_seconds += done.scoring_seconds;
  budget_spent_ = done.budget_spent;
  if (done.rows.empty()) co_return;
  log_.add_rows(summary_.id, {Phase::tuning, candidates_}, done.rows, done.traces);
  const std::int64_t runs_before = inner_runs_;
  count(done.rows);
  master_.queue().sizer().record(set, inner_runs_ - runs_before, done.scoring_seconds);
  report(done.answer, std::nullopt);
}

void Repetition::count(std::span<const Row> rows) {
  if (model_based_) Encoder{history_}(rows);
  for (const Row& row : rows) {
    if (row.generation >= generations_) generation_runs_ = 0;
    generations_ = row.generation + 1;
    generation_runs_ += row.candidate.runs.count;
    inner_runs_ += row.candidate.runs.count;
  }
  candidates_ += std::ssize(rows);
  saved_.rows.erase(saved_.rows.begin(), saved_.rows.lower_bound({Phase::tuning, candidates_}));
}

void Repetition::report(const std::optional<Answer>& answer,
                        const std::optional<SearchDistribution>& distribution) {
  if (candidates_ <= summary_.candidates) return;
  summary_.candidates = candidates_;
  summary_.generations = generations_;
  summary_.inner_runs = inner_runs_;
  summary_.answer = answer;
  log_.add_progress(summary_, distribution);
}

RowBatch Repetition::validation() {
  tuning_.reset();
  history_ = {};
  trials_ =
      validation_trials(experiment_, experiment_.problems[problem_], tuned_configuration(summary_));
  RowBatch validation = batch({Phase::validation});
  validation.add(trials_, problem_);
  return validation;
}

void Repetition::finish(const RowBatch& validation) {
  const auto [own, held_out] = validation_of(*experiment_.target, trials_, validation.rows);
  summary_.validation = compare(own);
  summary_.test = compare(held_out);
  summary_.complete = true;
  log_.add_progress(summary_, std::nullopt);
}

}  // namespace cmatune
