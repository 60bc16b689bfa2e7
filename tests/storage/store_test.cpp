#include "storage/stored_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cmatune/error.hpp"
#include "master/study.hpp"
#include "scoring/scorer.hpp"
#include "study/driver.hpp"
#include "study/plan.hpp"
#include "support/cma_target.hpp"
#include "support/folder.hpp"
#include "support/random_settings.hpp"
#include "target/hitting_times.hpp"
#include "worker/worker.hpp"

namespace cmatune {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Experiment two_repetitions(int evaluations = 40, const std::string& name = "p") {
  return parse_experiment(
      fmt::format("[[problem]]\nname = '{}'\nfunctions = [1]\ndimension = 2\nbudget = 300\n"
                  "runs = 1\ntest_instances = [9]\n"
                  "[tuning]\nevaluations = {}\nrepetitions = 2\nvalidations = 2\n",
                  name, evaluations),
      "test.toml");
}

/// All but the timings, as the reader gives it.
Bytes contents_of(const std::filesystem::path& path) {
  Results results(path);
  Bytes bytes = results.overview().experiment;
  for (Summary summary : results.overview().summaries) {
    const RepetitionData data = results.read(summary);
    std::vector<Trace> traces(data.rows.size());
    results.visit_traces(summary, [&](std::int64_t row, const Trace& one) { traces[row] = one; });
    summary.model_seconds = summary.scoring_seconds = 0;
    bytes += encode(summary, data.rows, data.distributions, data.validation.own.tuned,
                    data.validation.own.defaults, data.validation.held_out.tuned,
                    data.validation.held_out.defaults, traces);
  }
  if (const Confirmation* confirmation = results.confirmation(0)) bytes += encode(*confirmation);
  return bytes;
}

class StoreTest : public testing::Test {
 protected:
  enum class End { killed, published };

  /// Returns whether the study is complete.
  bool run_job(const Experiment& experiment, int tasks = 1'000'000, End end = End::published) {
    StoredLog store(path_, experiment);
    store.begin();
    Master master(experiment, 3, true);
    Study study(store, master);
    test::drive(master, *make_worker(experiment), random_, 3, tasks);
    store.commit();
    if (end == End::published) store.end();
    return master.finished();
  }

  Bytes unbroken(const Experiment& experiment) {
    run_job(experiment);
    Bytes contents = contents_of(path_);
    remove(path_);
    return contents;
  }

  void cut(const std::string& name, double share) {
    resize_file(folder_ / name, static_cast<std::uintmax_t>(file_size(folder_ / name) * share));
  }

  test::Folder folder_;
  std::filesystem::path path_ = folder_ / "r.h5";
  Random random_{Stream(1)};
};

TEST_F(StoreTest, TheJournalAndTheFileReadTheSame) {
  run_job(two_repetitions(), 1'000'000, End::killed);
  EXPECT_FALSE(Results(path_).complete());
  const Bytes from_journal = contents_of(path_);
  run_job(two_repetitions());
  EXPECT_THAT(folder_.names(), ElementsAre("r.h5"));
  EXPECT_TRUE(Results(path_).complete());
  EXPECT_TRUE(contents_of(path_) == from_journal);
}

TEST_F(StoreTest, TracesOfSeveralChunksReadTheSame) {
  const Experiment experiment = parse_experiment(
      "[[problem]]\nname = 'p'\nfunctions = [1]\ndimension = 2\nbudget = 8\nruns = 1000\n"
      "[tuning]\nevaluations = 71\nvalidations = 1\n",
      "test.toml");
  run_job(experiment, 1'000'000, End::killed);
  const Bytes from_journal = contents_of(path_);
  run_job(experiment);
  EXPECT_TRUE(contents_of(path_) == from_journal);
}

TEST_F(StoreTest, AnyHistoryOfStopsKillsCutsAndExtensionsEndsTheSame) {
  const Bytes expected = unbroken(two_repetitions(60));
  for (int history = 0; history < 12; ++history) {
    for (int evaluations = 20; evaluations < 60; evaluations += random_.below(3) * 7) {
      run_job(two_repetitions(evaluations), random_.below(25), End(random_.below(2)));
      contents_of(path_);
      if (folder_.has("r.h5.journal") && random_.below(3) == 0)
        cut("r.h5.journal", random_.uniform());
    }
    run_job(two_repetitions(60));
    EXPECT_TRUE(contents_of(path_) == expected) << history;
    remove(path_);
  }
}

TEST_F(StoreTest, KeepsRowsOfAnySettingsAndRunsSoThatTheyReplay) {
  const Experiment experiment = two_repetitions();
  const CaseSet& cases = *experiment.problems[0].own;
  Summary summary = planned_repetitions(experiment)[1];
  const Stream stream = phase_stream(experiment, summary.id, Phase::tuning);
  const auto scorer = cases.make_scorer();
  std::vector<Row> rows;
  std::vector<Trace> traces;
  for (int i = 0; i < 100; ++i) {
    const Candidate candidate{
        configuration_of(test::random_settings(random_)), {i, 1 + i % 4}, random_.bits()};
    const Outcome outcome =
        outcome_of(cases, scorer->run(request_for(stream, candidate), [] {}), true);
    rows.push_back({candidate, 0, outcome.score});
    traces.push_back(outcome.trace);
  }
  summary.candidates = summary.inner_runs = 100;
  {
    StoredLog store(path_, experiment);
    store.begin();
    store.add_rows(summary.id, {}, rows, traces);
    store.add_progress(summary, std::nullopt);
    store.end();
  }
  remove(journal_path(path_));
  Results results(path_);
  EXPECT_TRUE(results.read(summary).rows == rows);
  results.visit_traces(summary, [&](std::int64_t row, const Trace& trace) {
    const auto [settings, own_stream, runs] = request_for(stream, rows[row].candidate);
    EXPECT_EQ(trace.run_values, traces[row].run_values);
    std::vector<std::uint32_t> times = unpack_hitting_times(cases, trace.hitting_times);
    times.resize(cases.targets);
    EXPECT_EQ(times, make_scorer(cma_problem(cases))
                         ->replay(settings_of(settings), own_stream, runs.first)
                         .results.hitting_times);
  });
}

TEST_F(StoreTest, AnyProblemNameStaysText) {
  for (const std::string name : {"a/b", ".", "..", "/", "100%2F", "</script> \"é\""}) {
    run_job(two_repetitions(18, name));
    EXPECT_EQ(Results(path_).overview().summaries[0].id.problem, name);
    EXPECT_NO_THROW(contents_of(path_));
    remove(path_);
  }
}

TEST_F(StoreTest, RefusesOtherNumericsAndLeavesTheFilesAlone) {
  run_job(two_repetitions(), 10, End::killed);
  {
    Journal journal(File(journal_path(path_), O_RDWR));
    Overview overview = journal.read_overview().value();
    overview.signature = "0badf00d";
    journal.add_overview(overview);
    journal.records().flush();
  }
  const std::string before = folder_.read("r.h5.journal");
  EXPECT_THAT([&] { run_job(two_repetitions()); },
              ThrowsMessage<InputError>(HasSubstr("numerics differ")));
  EXPECT_TRUE(folder_.read("r.h5.journal") == before);
}

TEST_F(StoreTest, SaysSoIfTheFileThatAJournalContinuesIsGone) {
  run_job(two_repetitions());
  run_job(two_repetitions(60), 2, End::killed);
  remove(path_);
  EXPECT_THAT([&] { run_job(two_repetitions(60)); },
              ThrowsMessage<InputError>(HasSubstr("which is missing")));
}

TEST_F(StoreTest, DoesNotReplaceAFileThatAppearsMeanwhile) {
  StoredLog store(path_, two_repetitions());
  store.begin();
  folder_.write("r.h5", "somebody's work");
  EXPECT_THROW(store.end(), std::runtime_error);
  EXPECT_EQ(folder_.read("r.h5"), "somebody's work");
  EXPECT_THAT(folder_.names(), ElementsAre("r.h5", "r.h5.journal"));
}

TEST_F(StoreTest, ADamagedFileIsRefusedOrReadsTheSame) {
  run_job(two_repetitions(18));
  const auto without_packed = [&] {
    Results results(path_);
    Bytes bytes;
    for (const Summary& summary : results.overview().summaries) {
      const RepetitionData data = results.read(summary);
      bytes += encode(summary, data.rows, data.distributions, data.validation.own.tuned,
                      data.validation.own.defaults, data.validation.held_out.tuned,
                      data.validation.held_out.defaults);
      results.visit_traces(summary, [&](std::int64_t, const Trace& trace) {
        const CaseSet& cases = *results.experiment().problems[0].own;
        bytes += encode(trace.run_values, unpack_hitting_times(cases, trace.hitting_times));
      });
    }
    return bytes;
  };
  const Bytes expected = without_packed();
  const std::string whole = folder_.read("r.h5");
  int refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::string damaged = whole;
    const int at = random_.below(static_cast<int>(whole.size()));
    damaged[at] = static_cast<char>(damaged[at] + 1 + random_.below(255));
    folder_.write("r.h5", trial % 10 == 0 ? whole.substr(0, at) : damaged);
    try {
      EXPECT_TRUE(without_packed() == expected) << at;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("r.h5"));
      ++refused;
    } catch (const DecodeError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 75);
}

}  // namespace
}  // namespace cmatune
