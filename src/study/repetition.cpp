#include "study/repetition.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/clock.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {

Repetition::Repetition(StudyContext& context, Summary& summary)
    : context_(context),
      summary_(summary),
      problem_(problem_index(context.experiment, summary.id)),
      model_based_(find_tuner(summary.id.tuner)->model_based),
      first_turn_(context.queue.turn() - share_tuned()),
      saved_(context.log.saved(summary.id)) {
  TaskSizer& sizer = context_.queue.sizer();
  if (summary_.inner_runs > 0 && !sizer.seconds(scored_index(problem_), 1)) {
    // With the weight of one run, since it may have been timed on another machine.
    sizer.record(scored_index(problem_), 1, summary_.scoring_seconds / summary_.inner_runs);
  }
  if (model_based_) skip_saved_generations();
  advance();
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
  const Experiment& experiment = context_.experiment;
  return 1.0 * summary_.inner_runs / runs_per_candidate(experiment.problems[problem_].problem) /
         experiment.evaluations;
}

void Repetition::advance() {
  while (!budget_spent_) {
    if (suits_burst()) {
      tuner_.reset();
      return context_.queue.add([this] { return burst_task(); }, turn());
    }
    ask();
    if (budget_spent_) break;
    if (batch_.missing > 0) return;
    tell();
  }
  tuner_.reset();
  history_ = {};
  if (!summary_.answer) throw std::logic_error("a tuner ended without an answer");
  begin(Phase::validation,
        validation_candidates(context_.experiment.problems[problem_], summary_.answer->settings,
                              context_.experiment.validations));
  if (batch_.missing == 0) finish();
}

// A burst scores on one worker, and is saved only at its end.
bool Repetition::suits_burst() const {
  constexpr double kWorthSpreading = 20e-3;
  constexpr double kLongestGeneration = 1;
  if (!model_based_ || generations_ == 0) return false;
  // It would also score saved rows again, and a user's objective may then give other values.
  const bool has_saved_rows = saved_.rows.contains({Phase::tuning, candidates_});
  if (has_saved_rows && context_.experiment.problems[problem_].problem.user) return false;
  const std::optional<double> seconds =
      context_.queue.sizer().seconds(scored_index(problem_), generation_runs_);
  const bool workers_to_spare = context_.unfinished < context_.workers;
  return seconds && *seconds < (workers_to_spare ? kWorthSpreading : kLongestGeneration);
}

Task Repetition::burst_task() {
  // Longer with many workers, since rank 0 sends each a whole history.
  const double seconds = std::clamp(context_.workers * 2e-3, 0.3, 2.0);
  return {burst_request(summary_.id, history_, seconds), seconds + 0.5,
          [this](std::string_view reply) { take_burst(decode<Burst>(reply)); }};
}

void Repetition::take_burst(const Burst& burst) {
  summary_.model_seconds += burst.model_seconds;
  summary_.scoring_seconds += burst.scoring_seconds;
  if (!burst.rows.empty()) {
    context_.log.add_rows(summary_.id, {Phase::tuning, candidates_}, burst.rows, burst.traces);
    const std::int64_t runs_before = inner_runs_;
    count(burst.rows);
    context_.queue.sizer().record(scored_index(problem_), inner_runs_ - runs_before,
                                  burst.scoring_seconds);
    report(burst.answer, std::nullopt);
  }
  budget_spent_ = burst.budget_spent;
  advance();
}

void Repetition::ask() {
  const double start = clock_seconds();
  if (!tuner_) tuner_ = restore_tuner(context_.experiment, summary_.id, history_.bytes()).tuner;
  const std::vector<Candidate> candidates = tuner_->ask();
  if (candidates_ >= summary_.candidates) summary_.model_seconds += clock_seconds() - start;
  budget_spent_ = candidates.empty();
  begin(Phase::tuning, candidates);
}

void Repetition::begin(Phase phase, const std::vector<Candidate>& candidates) {
  const Experiment& experiment = context_.experiment;
  const bool tuning = phase == Phase::tuning;
  batch_ = {.id = summary_.id,
            .first = {phase, tuning ? candidates_ : 0},
            .stream = phase_stream(experiment, summary_.id, phase),
            .with_traces = tuning && experiment.traces == Traces::runs};
  for (const Candidate& candidate : candidates) {
    const bool is_held_out = !tuning && std::ssize(batch_.rows) >= 2 * experiment.validations;
    batch_.problems.push_back(
        scored_index(problem_, is_held_out ? Cases::held_out : Cases::tuning));
    batch_.rows.push_back({candidate, tuning ? generations_ : 0});
  }
  order_rows(batch_, saved_, context_.log, context_.queue, turn(),
             [this](std::span<const Row> rows, double seconds) { take_scores(rows, seconds); });
}

void Repetition::take_scores(std::span<const Row> rows, double seconds) {
  for (const Row& row : rows) recent_runs_ += row.candidate.runs.count;
  const bool tuning = batch_.first.phase == Phase::tuning;
  if (tuning) summary_.scoring_seconds += seconds;
  if (batch_.missing > 0) return;
  if (!tuning) return finish();
  tell();
  advance();
}

void Repetition::tell() {
  const std::optional<SearchDistribution> distribution = tuner_->distribution();
  const double start = clock_seconds();
  tell_rows(*tuner_, batch_.rows);
  count(batch_.rows);
  if (candidates_ > summary_.candidates) summary_.model_seconds += clock_seconds() - start;
  report(tuner_->answer(), distribution);
}

void Repetition::count(std::span<const Row> rows) {
  if (model_based_) history_.add(rows);
  for (const Row& row : rows) {
    if (row.generation >= generations_) generation_runs_ = 0;
    generations_ = row.generation + 1;
    generation_runs_ += row.candidate.runs.count;
    inner_runs_ += row.candidate.runs.count;
  }
  candidates_ += std::ssize(rows);
  saved_.rows.erase(saved_.rows.begin(), saved_.rows.lower_bound({Phase::tuning, candidates_}));
  recent_runs_ = 0;
}

void Repetition::report(const std::optional<Answer>& answer,
                        const std::optional<SearchDistribution>& distribution) {
  if (candidates_ <= summary_.candidates) return;
  summary_.candidates = candidates_;
  summary_.generations = generations_;
  summary_.inner_runs = inner_runs_;
  summary_.answer = answer;
  context_.log.add_progress(summary_, distribution);
}

void Repetition::finish() {
  std::vector<double> aucs;
  for (const Row& row : batch_.rows) aucs.push_back(row.score.auc);
  const std::size_t size = context_.experiment.validations;
  const auto part = [&](int i) { return std::span(aucs).subspan(i * size, size); };
  const auto comparison_from = [&](int tuned) {
    Comparison comparison = compare(part(tuned), part(tuned + 1));
    for (const Row& row : std::span(batch_.rows).subspan(tuned * size, size))
      comparison.solved += row.score.solved;
    comparison.solved /= size;
    return comparison;
  };
  if (!aucs.empty()) summary_.validation = comparison_from(0);
  if (aucs.size() > 2 * size) summary_.test = comparison_from(2);
  summary_.complete = true;
  recent_runs_ = 0;
  --context_.unfinished;
  context_.log.add_progress(summary_, std::nullopt);
  context_.repetition_ended(problem_);
}

}  // namespace cmatune
