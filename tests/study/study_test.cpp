#include "master/study.hpp"
#include "base/statistics.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "cmatune/error.hpp"
#include "study/driver.hpp"
#include "study/plan.hpp"
#include "study/signature.hpp"
#include "study/validation.hpp"
#include "support/cma_target.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

/// Of one repetition.
struct MemoryLog final : Log {
  [[nodiscard]] const Experiment& experiment() const override { return current; }
  [[nodiscard]] std::vector<Summary> summaries() const override {
    return summary ? std::vector{*summary} : Log::summaries();
  }
  void set_pilot(const PilotResults&) override {}
  Saved saved(const RepetitionId& id) override { return id.tuner.empty() ? confirming : kept; }
  void add_rows(const RepetitionId& id, Slot slot, std::span<const Row> rows,
                std::span<const Trace>) override {
    for (const Row& row : rows) {
      (id.tuner.empty() ? confirming : kept).rows[slot] = row;
      ++slot.index;
      rows_added += id.tuner.empty() ? 0 : 1;
    }
  }
  void add_chunk(const RepetitionId& id, Slot slot, const SavedChunk& chunk) override {
    (id.tuner.empty() ? confirming : kept).chunks.emplace(slot, chunk);
  }
  void add_progress(const Summary& latest, const std::optional<SearchDistribution>&) override {
    summary = latest;
  }

  Experiment current;
  Saved kept;
  Saved confirming;
  std::optional<Summary> summary;
  int rows_added = 0;
};

Experiment one_repetition(std::string_view tuner, int evaluations) {
  return parse_experiment(
      fmt::format("[[problem]]\nname = 'p'\nfunctions = [1]\ndimension = 2\nbudget = 60\n"
                  "runs = 5\ntest_instances = [7, 8]\n"
                  "[tuning]\ntuners = ['{}']\nevaluations = {}\nvalidations = 3\n",
                  tuner, evaluations),
      "test.toml");
}

/// Returns whether the study is complete.
bool run_job(const Experiment& experiment, MemoryLog& log, Random& random, int workers, int tasks,
             double slowdown = 1) {
  log.current = experiment;
  Master master(experiment, workers, true);
  Study study(log, master);
  test::drive(master, *make_worker(experiment), random, workers, tasks, slowdown);
  return master.finished();
}

MemoryLog unbroken(const Experiment& experiment) {
  MemoryLog log;
  Random random(Stream(0));
  EXPECT_TRUE(run_job(experiment, log, random, 1, 1'000'000));
  return log;
}

void expect_same(const MemoryLog& log, const MemoryLog& expected) {
  EXPECT_TRUE(log.kept.rows == expected.kept.rows);
  EXPECT_TRUE(log.confirming.rows == expected.confirming.rows);
  const auto untimed = [](Summary summary) {
    summary.model_seconds = summary.scoring_seconds = 0;
    return encode(summary);
  };
  EXPECT_EQ(untimed(log.summary.value()), untimed(expected.summary.value()));
}

TEST(Study, EndsTheSameAfterAnyInterruptionsWithEveryTuner) {
  Random random(Stream(3));
  for (const TunerKind& kind : tuner_kinds()) {
    SCOPED_TRACE(kind.name);
    const Experiment experiment = one_repetition(kind.name, 50);
    const MemoryLog expected = unbroken(experiment);
    for (const double slowdown : {1.0, 1e6}) {
      MemoryLog log;
      while (
          !run_job(experiment, log, random, 1 + random.below(6), 1 + random.below(12), slowdown)) {
      }
      expect_same(log, expected);
      if (!kind.model_based) {
        EXPECT_EQ(log.rows_added, expected.rows_added);
      }
    }
  }
}

TEST(Study, ALargerBudgetCompletesAGenerationThatWasCutShort) {
  Random random(Stream(4));
  for (const TunerKind& kind : tuner_kinds()) {
    if (!kind.extendable) continue;
    SCOPED_TRACE(kind.name);
    MemoryLog log = unbroken(one_repetition(kind.name, 43));
    log.summary.value().complete = false;
    log.rows_added = 0;
    EXPECT_TRUE(run_job(one_repetition(kind.name, 70), log, random, 3, 1'000'000));
    expect_same(log, unbroken(one_repetition(kind.name, 70)));
    // The defaults' validations stand. A model is fitted again for the last generation alone.
    EXPECT_LT(log.rows_added, kind.model_based ? 70 : 70 - 43 + 2 * 3 + 1);
  }
}

TEST(Study, RefusesRowsThatItsTunerWouldNotHaveAskedFor) {
  const Experiment experiment = one_repetition("cmawm", 40);
  MemoryLog log = unbroken(experiment);
  log.summary.value().complete = false;
  Configuration& stored = log.kept.rows.at({Phase::tuning, 20}).candidate.configuration;
  stored.set_change(0, std::nextafter(stored.change(0).value(), 0));
  Random random(Stream(5));
  EXPECT_THROW(run_job(experiment, log, random, 1, 100), InputError);
}

TEST(Study, ValidatesOnFreshStreamsAndOnTheHeldOutCases) {
  const Experiment experiment = one_repetition("cmawm", 20);
  const MemoryLog log = unbroken(experiment);
  const Summary& summary = log.summary.value();
  std::set<std::uint64_t> streams;
  std::vector<double> aucs;
  for (const auto& [slot, row] : log.kept.rows) {
    const Request request =
        request_for(phase_stream(experiment, summary.id, slot.phase), row.candidate);
    EXPECT_TRUE(streams.insert(request.stream.first).second);
    if (slot.phase != Phase::validation) continue;
    const TuningProblem& entry = experiment.problems[0];
    const CaseSet& cases = slot.index < 6 ? *entry.own : *entry.held_out;
    const Configuration tried =
        slot.index % 6 < 3 ? summary.answer.value().configuration : Configuration{};
    const Request whole{tried, request.stream, {0, cases.runs_per_candidate()}};
    aucs.push_back(score_of(cases, cases.make_scorer()->run(whole, [] {})).value);
  }
  ASSERT_EQ(aucs.size(), 12);
  const auto median_from = [&](int i) { return median({aucs[i], aucs[i + 1], aucs[i + 2]}); };
  EXPECT_EQ(summary.validation.value().tuned, median_from(0));
  EXPECT_EQ(summary.validation.value().defaults, median_from(3));
  EXPECT_EQ(summary.test.value().tuned, median_from(6));
  EXPECT_EQ(summary.test.value().defaults, median_from(9));
}

/// Works on one task at a time, and then gives the summaries.
std::vector<Summary> summaries_at(const Experiment& experiment, double progress) {
  struct NoLog final : Log {
    [[nodiscard]] const Experiment& experiment() const override { return current; }
    void set_pilot(const PilotResults&) override {}
    Experiment current;
  } log;
  log.current = experiment;
  Master master(experiment, 4, true);
  Study study(log, master);
  const auto worker = make_worker(experiment);
  while (study.progress() < progress) {
    const Task task = master.next_task().value();
    task.done(worker->work(task.request, [] {}));
  }
  return study.summaries();
}

TEST(Study, TunersAdvanceTogetherHoweverMuchTheyOrderAtOnce) {
  Experiment experiment = one_repetition("cmawm", 2000);
  experiment.repetitions = 2;
  experiment.tuners.emplace_back("random");
  for (const Summary& summary : summaries_at(experiment, 0.5)) {
    EXPECT_NEAR(summary.candidates, 1000, 250) << summary.id.tuner;
  }
}

TEST(Study, RepetitionsThatStartLateDoNotHoldUpTheFirst) {
  Experiment experiment = one_repetition("cmawm", 40);
  experiment.repetitions = 300;
  experiment.validations = 1;
  experiment.tuners.emplace_back("random");
  for (const Summary& summary : summaries_at(experiment, 0.8)) {
    if (summary.id.number < 128) {
      EXPECT_TRUE(summary.complete) << summary.id.tuner << ' ' << summary.id.number;
    }
  }
}

TEST(Validation, TheIntervalIsWelchs) {
  // Variances of the means 1/2 and 5/3 give 4.7494 degrees of freedom, and SciPy's t is 2.61192.
  const Comparison c = compare({{5, 6, 7, 8, 9}, {0, 2, 4, 6}}).value();
  EXPECT_EQ(c.tuned, 7);
  EXPECT_EQ(c.defaults, 3);
  EXPECT_EQ(c.gain, 4);
  EXPECT_NEAR(c.gain_high - 4, 2.61192 * std::sqrt(13.0 / 6), 1e-4);
  EXPECT_NEAR(c.gain_high + c.gain_low, 8, 1e-12);
  EXPECT_TRUE(std::isnan(compare({{1}, {0}}).value().gain_low));
}

TEST(Signature, FollowsWhatIsComputedAndNotTheBudget) {
  const std::string signature = numerics_signature(one_repetition("cmawm", 50));
  EXPECT_EQ(numerics_signature(one_repetition("cmawm", 500)), signature);
  EXPECT_NE(numerics_signature(one_repetition("cmawm-default", 50)), signature);
  Experiment other = one_repetition("cmawm", 50);
  Problem changed = cma_problem(*other.problems[0].own);
  changed.bbob.functions = {2};
  other.problems[0].own = std::make_shared<CmaCases>(changed);
  EXPECT_NE(numerics_signature(other), signature);
}

}  // namespace
}  // namespace cmatune
