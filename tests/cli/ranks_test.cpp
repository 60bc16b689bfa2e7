#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/clock.hpp"
#include "cli/objective_fixture.hpp"
#include "cli/runner_fixture.hpp"
#include "simd/isa.hpp"
#include "simd/scalar.hpp"
#include "storage/results.hpp"

namespace cmatune {
namespace {

std::string all_tuners() {
  std::vector<std::string_view> names;
  for (const TunerKind& kind : tuner_kinds()) names.push_back(kind.name);
  return fmt::format("tuners = ['{}']\n", fmt::join(names, "', '"));
}

class OnRanks : public test::ProgramTest {
 protected:
  static std::string tune(int ranks, const std::string& output = "r.h5") {
    return fmt::format("exec $ranks {} cmatune tune e.toml --output {}", ranks, output);
  }

  /// The candidates that `show` would report.
  std::int64_t committed() {
    std::int64_t candidates = 0;
    try {
      const Results results(folder_ / "r.h5");
      for (const Summary& summary : results.overview().summaries) candidates += summary.candidates;
    } catch (const std::invalid_argument& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex("no results yet|does not exist"));
    }
    return candidates;
  }

  /// Kills jobs of e.toml, and compares each study that ends with an unbroken one.
  void kill_at_random_moments();
};

TEST_F(OnRanks, ResultsAreTheSameOnAnyRanksThreadsAndInstructionSet) {
  write_experiment(all_tuners() + "evaluations = 40\nrepetitions = 2");
  succeed("cmatune tune e.toml --output one.h5 --threads 1");
  std::vector<std::string> commands{tune(1), tune(2), tune(5)};
  for (const Isa isa : supported_isas()) {
    commands.push_back(
        fmt::format("CMATUNE_ISA={} cmatune tune e.toml --output r.h5 --threads 3", isa_name(isa)));
  }
  for (const std::string& command : commands) {
    SCOPED_TRACE(command);
    succeed(command);
    expect_same_results("one.h5", "r.h5");
    succeed("rm r.h5");
  }
}

TEST_F(OnRanks, NinetyCandidatesThenMoreOnOtherRanksEqualOneGo) {
  write_experiment("evaluations = 90");
  succeed(tune(2));
  write_experiment("evaluations = 100");
  succeed("CMATUNE_ISA=portable cmatune tune e.toml --output r.h5");
  write_experiment("evaluations = 180");
  succeed(tune(3));
  succeed("cmatune tune e.toml --output whole.h5");
  expect_same_results("whole.h5", "r.h5");
}

TEST_F(OnRanks, AnErrorOnOneRankEndsAllWithOneMessage) {
  write_experiment("evaluations = 1000000");
  const std::string job = "cmatune tune e.toml --output r.h5";
  expect_refusal(fmt::format("$ranks 2 {0} : -np 1 env CMATUNE_ISA=z80 {0}", job), "z80");
  expect_refusal("$ranks 3 cmatune tune none.toml --output r.h5", "none.toml");
  expect_refusal("$ranks 3 cmatune tune --no-such-option", "--help");
}

TEST_F(OnRanks, MoreRanksThanTasksPrintOneDocument) {
  write_experiment("evaluations = 1");
  const std::string summary = succeed(tune(6));
  EXPECT_EQ(summary, succeed("cmatune tune e.toml --output r.h5"));
  EXPECT_EQ(succeed("$ranks 3 cmatune show r.h5 --json"), succeed("cmatune show r.h5 --json"));
}

/// A job whose model freezes a rank, or holds the job, at a point that no timing can move.
class OnRanksWithAModel : public test::ObjectiveTest {
 protected:
  /// Each point adds its rank to the file `points`. Once the file `freeze` exists, rank 2 is frozen
  /// at its next point. After that, while `hold` exists, every point after the first `free_points`
  /// waits.
  void write_model(const std::string& lines, int budget, int free_points = 0) {
    write_problem(script(fmt::format(R"(
      [[ $rank ]] || rank=0$(grep -z ^PMIX_RANK= /proc/$PPID/environ | tr -dc 0-9)
      printf %d $rank >>points
      if ((rank == 2)) && [[ -e freeze ]]; then kill -STOP $PPID; rm freeze; fi
      read -r points <points
      while ((${{#points}} > {})) && [[ -e hold && ! -e freeze ]]; do touch held; sleep 0.05; done
      bowl)",
                                     free_points)) +
                      lines,
                  budget);
  }

  bool log_gets(const std::string& text) {
    return test::eventually(
        [&] { return folder_.has("log") && folder_.read("log").find(text) != std::string::npos; });
  }

  std::string rank_two() { return "Rank 2 on " + succeed("printf %s $HOSTNAME"); }
};

TEST_F(OnRanksWithAModel, AfterUsr1AndWithFilesCutInHalf) {
  write_model("runs = 1\ntargets = [1e6, 1e5, 0]\n[tuning]\nevaluations = 144\nvalidations = 2", 12,
              1000);
  succeed("cmatune tune p.toml --output whole.h5 && rm points && touch hold");
  const std::string tune = " cmatune tune p.toml --output r.h5";
  test::Process job(folder_, "exec $ranks 2" + tune);
  ASSERT_TRUE(test::eventually([&] { return folder_.has("held"); }));
  kill(job.pid(), SIGUSR1);
  EXPECT_EQ(job.wait().status, 75);

  succeed("rm hold; for f in r.h5*; do truncate -s $(($(stat -c %s $f) / 2)) $f; done");
  expect_refusal("$ranks 2" + tune, "r.h5 is not a cmatune results file, or is damaged");
  succeed("rm r.h5; $ranks 3" + tune);
  expect_same_results("whole.h5", "r.h5");
}

TEST_F(OnRanksWithAModel, TuningEndsWhileARankIsFrozenAndNamesIt) {
  write_model("runs = 1\ntargets = [1e6, 1e5, 0]\n[tuning]\nevaluations = 36\nvalidations = 2", 12);
  const std::string summary = succeed("cmatune tune p.toml --output whole.h5");
  const test::Ending ending = run("touch freeze; exec $ranks 3 cmatune tune p.toml --output r.h5");
  EXPECT_EQ(ending.status, 0);
  EXPECT_EQ(ending.out, summary);
  EXPECT_THAT(ending.err, testing::HasSubstr(rank_two() + " has not answered"));
  expect_same_results("whole.h5", "r.h5");
}

TEST_F(OnRanksWithAModel, MinimizeGoesOnWithoutAFrozenRankAndUsesItWhenItIsBack) {
  write_model("", 120, 40);
  const std::string answer = succeed("cmatune minimize p.toml && rm points");
  test::Process job(folder_, "touch freeze hold; exec $ranks 3 cmatune minimize p.toml 2>log");
  ASSERT_TRUE(log_gets(rank_two() + " has not answered"));
  ASSERT_TRUE(test::eventually([&] { return folder_.has("held"); }));
  EXPECT_EQ(std::ranges::count(folder_.read("points"), '2'), 1);

  kill(job.pid_of_rank(2).value(), SIGCONT);
  ASSERT_TRUE(log_gets(rank_two() + " answers again"));
  succeed("rm hold");
  const test::Ending ending = job.wait();
  EXPECT_EQ(ending.status, 0);
  EXPECT_EQ(ending.out, answer);
  EXPECT_GT(std::ranges::count(folder_.read("points"), '2'), 1);
  EXPECT_THAT(folder_.read("log"), testing::Not(testing::ContainsRegex("Rank 1|abort")));
}

TEST_F(OnRanksWithAModel, AStopKeepsItsStatusWhileARankIsFrozen) {
  write_model("", 120, 3);
  test::Process job(folder_, "touch freeze hold; exec $ranks 3 cmatune minimize p.toml");
  ASSERT_TRUE(test::eventually([&] { return folder_.has("held"); }));
  kill(job.pid_of_rank(0).value(), SIGUSR1);
  const test::Ending ending = job.wait();
  EXPECT_EQ(ending.status, 75);
  EXPECT_THAT(ending.err, testing::HasSubstr(rank_two() + " has not answered"));
}

// CMATUNE_KILLS=200 makes this the long version.
void OnRanks::kill_at_random_moments() {
  const char* const wanted = std::getenv("CMATUNE_KILLS");
  const int kills = wanted == nullptr ? 8 : std::stoi(wanted);
  succeed("cmatune tune e.toml --output whole.h5");
  const std::vector<std::string> names = folder_.names();
  Random random{Stream(kills)};
  std::map<std::string, int> tally;
  for (int done = 0; done < kills;) {
    const std::int64_t before = committed();
    const auto journal_time = [&] {
      std::error_code absent;
      return last_write_time(folder_ / "r.h5.journal", absent);
    };
    const auto untouched = journal_time();
    const int ranks = 2 + random.below(2);
    const int target = done % 3;
    const bool in_write = random.below(4) == 0;
    // A time limit makes it write the HDF5 file in mid-study.
    test::Process job(folder_, tune(ranks) + (random.below(2) == 0 ? " --time-limit 0.1s" : ""));
    test::eventually([&] { return journal_time() != untouched || job.has_ended(); });
    const pid_t victim = job.pid_of_rank(target == 0 ? 0 : ranks - 1).value_or(0);
    if (in_write) {
      test::eventually([&] { return folder_.has("r.h5.partial") || job.has_ended(); });
    } else {
      std::this_thread::sleep_for(Seconds(0.15 * random.uniform()));
    }
    if (!job.has_ended() && victim != 0 && kill(target == 2 ? job.pid() : victim, SIGKILL) == 0) {
      ++done;
      ++tally[std::array{"rank 0", "a worker", "mpirun"}[target]];
      tally["while writing the HDF5 file"] += folder_.has("r.h5.partial") ? 1 : 0;
    }
    job.wait();
    EXPECT_GE(committed(), before);
    succeed("[[ ! -e r.h5 ]] || h5dump -H r.h5 >/dev/null");
    if (folder_.has("r.h5.journal") && done < kills) continue;
    succeed("cmatune tune e.toml --output r.h5");
    expect_same_results("whole.h5", "r.h5");
    ++tally["studies compared"];
    succeed("rm r.h5");
    EXPECT_EQ(folder_.names(), names);
  }
  fmt::print("{}\n", tally);
}

TEST_F(OnRanks, SurvivesKillsAtRandomMoments) {
  write_experiment(all_tuners() + "evaluations = 120\nrepetitions = 2", 1000);
  kill_at_random_moments();
}

TEST_F(OnRanks, ARunnerJobSurvivesKillsAtRandomMoments) {
  test::write_runner(folder_, "cost", "", all_tuners() + "evaluations = 30");
  kill_at_random_moments();
}

}  // namespace
}  // namespace cmatune
