#include "runner/runner_scorer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "tuning/coordinates.hpp"

namespace cmatune {
namespace {

/// After so many failures in a row, a run that once worked is tried again.
constexpr int kSuspectFailures = 50;
constexpr int kTrialRuns = 20;
/// In a witness, for a parameter that is at its default.
constexpr double kUnchanged = std::numeric_limits<double>::max();

struct RunnerRun {
  Configuration configuration;
  int case_index = 0;
  int seed = 1;
};

class RunnerScorer final : public Scorer {
 public:
  explicit RunnerScorer(RunnerCases cases)
      : cases_(std::move(cases)),
        coordinates_(problem_.parameters->space),
        calls_(problem_.program) {}

  RunResults run(const Request& request, const Heartbeat& heartbeat) override {
    RunResults results;
    for (int run = request.runs.first; run < request.runs.first + request.runs.count; ++run) {
      const int case_index = run % cases_.count();
      const double cost =
          cost_of({request.configuration, case_index, positive_number(request.stream.child(run))},
                  heartbeat);
      results.costs.push_back(cost);
      results.earned.push_back(
          std::llround(problem_.scales.at(case_index).score(cost) * cases_.most_earned));
      results.evaluations.push_back(1);
    }
    return results;
  }

  void try_out(Stream stream, const Heartbeat& heartbeat) override {
    for (int number = 0;; ++number) {
      const RunnerRun run = pilot_run(0, number, stream);
      const RunnerReply reply = calls_.call_as_trial(arguments_for(run), heartbeat);
      if (reply.failure.empty()) return;
      if (!problem_.program.patience.failures_rank_last) {
        end_job(
            run, reply,
            fmt::format("It was given them {}, since keep_alive is {}. {}",
                        problem_.program.keep_alive ? "on standard input" : "on its command line",
                        problem_.program.keep_alive, kMayRankLast));
      }
      if (number + 1 == kTrialRuns)
        end_job(run, reply, fmt::format("So did the {} runs before it", number));
    }
  }

  PilotResults pilot(int case_index, int number, Stream stream,
                     const Heartbeat& heartbeat) override {
    const RunnerRun run = pilot_run(case_index, number, stream);
    const double cost = cost_of(run, heartbeat);
    const double value = std::isfinite(cost) ? cost : NAN;
    PilotResults results{{{.first = value, .best = value}}};
    if (cases_.pilot_steps(case_index).front().witnesses == 0 || !std::isfinite(cost))
      return results;
    WitnessRecord& witness = results.witnesses.emplace_back();
    witness.x = {static_cast<double>(run.seed)};
    for (int i = 1; i < cases_.witness_size; ++i)
      witness.x.push_back(run.configuration.change(i - 1).value_or(kUnchanged));
    witness.values = {cost, cost_of(run, heartbeat)};
    return results;
  }

  PointValues evaluate(int case_index, std::span<const double> points,
                       const Heartbeat& heartbeat) override {
    PointValues given;
    for (; !points.empty(); points = points.subspan(cases_.witness_size)) {
      RunnerRun run{{}, case_index, static_cast<int>(points[0])};
      for (int i = 1; i < cases_.witness_size; ++i) {
        if (points[i] != kUnchanged) run.configuration.set_change(i - 1, points[i]);
      }
      given.values.push_back(cost_of(run, heartbeat));
    }
    return given;
  }

  FailureCount take_failures() override { return std::exchange(failures_, {}); }

 private:
  static constexpr std::string_view kMayRankLast =
      "If it fails on some runs only, failures = \"worst\" ranks those last and goes on";

  [[nodiscard]] RunnerRun pilot_run(int case_index, int number, Stream stream) const {
    Random random(stream.child("configuration").child(number));
    return {number == 0 ? Configuration{} : coordinates_.random_configuration(random), case_index,
            positive_number(stream.child(number))};
  }

  [[nodiscard]] std::vector<std::string> arguments_for(const RunnerRun& run) const {
    const RunnerInstance& instance = problem_.instances[run.case_index];
    const int configuration_id = positive_number(Stream(0).child(encode(run.configuration)));
    std::vector<std::string> words = arguments_of(*problem_.parameters, run.configuration);
    words.insert(words.begin(), {std::to_string(configuration_id), std::to_string(instance.number),
                                 std::to_string(run.seed), instance.name});
    return words;
  }

  double cost_of(const RunnerRun& run, const Heartbeat& heartbeat) {
    const RunnerReply reply = calls_.call(arguments_for(run), heartbeat);
    if (reply.failure.empty()) {
      last_good_ = run;
      failed_in_a_row_ = 0;
      return reply.cost;
    }
    if (!problem_.program.patience.failures_rank_last) end_job(run, reply, kMayRankLast);
    failures_.add({1, event_text(run, reply)});
    if (++failed_in_a_row_ % kSuspectFailures == 0 && last_good_) {
      const RunnerReply again = calls_.call(arguments_for(*last_good_), heartbeat);
      if (!again.failure.empty())
        end_job(*last_good_, again, "That run worked before, and now all runs fail");
    }
    return reply.cost;
  }

  [[nodiscard]] std::string event_text(const RunnerRun& run, const RunnerReply& reply) const {
    return fmt::format("{}, for the arguments {}", reply.failure, shell_line(arguments_for(run)));
  }

  [[noreturn]] void end_job(const RunnerRun& run, const RunnerReply& reply,
                            std::string_view advice) const {
    const std::string_view details = trimmed(reply.error_output);
    throw std::runtime_error(fmt::format(
        "the runner {} {}. {}{}", quoted_words(problem_.program.words), event_text(run, reply),
        details.empty() ? "" : fmt::format("Its error output ends:\n{}\n", details), advice));
  }

  RunnerCases cases_;
  const RunnerProblem& problem_ = cases_.problem;
  Coordinates coordinates_;
  RunnerCalls calls_;
  FailureCount failures_;
  std::optional<RunnerRun> last_good_;
  int failed_in_a_row_ = 0;
};

}  // namespace

std::unique_ptr<Scorer> make_runner_scorer(const RunnerCases& cases) {
  return std::make_unique<RunnerScorer>(cases);
}

int positive_number(Stream stream) {
  return 1 + static_cast<int>(Random(stream).bits() % std::numeric_limits<int>::max());
}

}  // namespace cmatune
