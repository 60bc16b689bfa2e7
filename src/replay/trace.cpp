#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "replay/replay.hpp"
#include "scoring/scorer.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

/// A row of either phase, and what the file knows of its outcome.
struct StoredRow {
  SharedCases cases;
  Request request;
  double score = 0;
  std::vector<std::uint32_t> hitting_times;  ///< [run][target], if they are stored.
};

void check_index(std::string_view option, std::int64_t index, std::int64_t count) {
  if (index < count) return;
  throw InputError(fmt::format(
      "{} is {}; allowed here: {}", option, index,
      count > 0 ? fmt::format("0 to {}", count - 1) : "none, since the repetition is unfinished"));
}

std::int64_t tuned_row(const Summary& summary, std::span<const Row> rows) {
  const auto found = std::ranges::find(rows, tuned_configuration(summary),
                                       [](const Row& row) { return row.candidate.configuration; });
  if (found != rows.end()) return found - rows.begin();
  throw InputError("no candidate has exactly the tuned settings; give --candidate or --validation");
}

StoredRow stored_row(StoredStudy& study, const Summary& summary, const RunAddress& address) {
  const Experiment& experiment = study.experiment();
  const TuningProblem& entry = problem_of(experiment, summary.id);
  const Stream stream = phase_stream(experiment, summary.id, address.phase);
  const RepetitionData data = study.read(summary);
  const std::int64_t row = address.row ? *address.row : tuned_row(summary, data.rows);
  if (address.phase == Phase::validation) {
    const std::vector<Trial> trials =
        validation_trials(experiment, entry, tuned_configuration(summary));
    check_index("--validation", row, summary.complete ? std::ssize(trials) : 0);
    const auto& [contender, kind, candidate] = trials[row];
    return {kind == CaseKind::tuning ? entry.own : entry.held_out, request_for(stream, candidate),
            scores_of(data.validation, contender, kind).at(row % experiment.validations)};
  }
  check_index("--candidate", row, std::ssize(data.rows));
  auto times = study.hitting_times(summary, {&row, 1});
  times.resize(1);
  return {entry.own, request_for(stream, data.rows[row].candidate), data.rows[row].score.value,
          std::move(times[0])};
}

/// Where hitting times are not stored, all runs of the row are made again, and must give its score.
bool goes_as_stored(const StoredRow& row, std::int64_t run, const RunTrace& trace) {
  std::vector<std::uint32_t> times = row.hitting_times;
  if (times.empty()) {
    RunResults again = row.cases->make_scorer()->run(row.request, [] {});
    if (score_of(*row.cases, again).value != row.score) return false;
    times = std::move(again.hitting_times);
  }
  const std::size_t targets = row.cases->targets;
  return std::ranges::equal(std::span(times).subspan(run * targets, targets),
                            trace.results.hitting_times);
}

/// Local searches have no generations, so each of their improvements gets a row.
void write_generations(const Problem& problem, const RunTrace& trace, bool has_local_searches,
                       OutputFile& output) {
  std::string text = "generation,restarts,lambda,evaluations,best,best_so_far,targets_hit,sigma";
  const int d = problem.dimension;
  for (int i = 0; i < d; ++i) text += fmt::format(",mean_{}", i);
  for (int i = 0; i < d * d; ++i) text += fmt::format(",covariance_{}_{}", i / d, i % d);
  output.write(text + '\n');
  const auto targets_hit = [&](std::int64_t evaluations) {
    return std::ranges::count_if(trace.results.hitting_times, [&](std::uint32_t time) {
      return time != 0 && time <= evaluations;
    });
  };
  double best = std::numeric_limits<double>::infinity();
  auto next = trace.improvements.begin();
  const auto pass_improvements = [&](std::int64_t up_to, bool are_rows) {
    for (; next != trace.improvements.end() && next->evaluation <= up_to; ++next) {
      best = std::min(best, next->value);
      if (!are_rows) continue;
      output.write(fmt::format(",,,{},{},{},{},{}\n", next->evaluation, next->value, best,
                               targets_hit(next->evaluation), std::string(d + d * d, ',')));
    }
  };
  int number = 0;
  for (const RunTrace::Generation& g : trace.generations) {
    pass_improvements(g.evaluations - g.lambda, has_local_searches);
    pass_improvements(g.evaluations, false);
    best = std::min(best, g.best_value);
    output.write(fmt::format("{},{},{},{},{},{},{},{},{},{}\n", number++, g.restarts, g.lambda,
                             g.evaluations, g.best_value, best, targets_hit(g.evaluations), g.sigma,
                             fmt::join(g.mean, ","), fmt::join(g.covariance, ",")));
  }
  pass_improvements(std::numeric_limits<std::int64_t>::max(), has_local_searches);
}

}  // namespace

void export_trace(StoredStudy& study, const Summary& summary, const RunAddress& address,
                  OutputFile& output) {
  const StoredRow row = stored_row(study, summary, address);
  const Request& request = row.request;
  check_index("--run", address.run, request.runs.count);
  study.check_objective(problem_index(study.experiment(), summary.id));
  const Request single{request.configuration,
                       request.stream,
                       {request.runs.first + static_cast<int>(address.run), 1}};
  const auto [problem, run] = requests_by_dimension(*row.cases, single).front();
  const RunTrace trace =
      make_scorer(*problem)->replay(settings_of(run.configuration), run.stream, run.runs.first);
  if (!goes_as_stored(row, address.run, trace)) {
    throw std::runtime_error(fmt::format(
        "the replayed run differs from the one in {}; the objective is noisy or has changed, or "
        "another version of cmatune made the file",
        study.path().string()));
  }
  write_generations(*problem, trace,
                    settings_of(run.configuration).local_search != LocalSearches::none, output);
}

}  // namespace cmatune
