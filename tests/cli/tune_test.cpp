#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <sstream>

#include "cli/objective_fixture.hpp"

namespace cmatune {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Tune : public test::ProgramTest {
 protected:
  static constexpr const char* kTune = "cmatune tune e.toml --output r.h5";
  static constexpr const char* kEndless = "evaluations = 1000000\ntraces = 'candidates'";
};

TEST_F(Tune, LeavesOneFileThatPlainToolsRead) {
  write_experiment("evaluations = 200");
  const std::string summary = succeed(kTune);
  EXPECT_THAT(summary, HasSubstr("validated AUC"));
  EXPECT_THAT(summary, HasSubstr("default AUC"));
  EXPECT_THAT(folder_.names(), ElementsAre("e.toml", "r.h5"));
  EXPECT_THAT(succeed("cmatune show r.h5"), HasSubstr(summary));
  const std::string layout = succeed("h5ls -r r.h5 | tr -s ' '");
  for (const std::string line :
       {"candidates/auc Dataset {200}", "candidates/generation Dataset {200}",
        "run_auc Dataset {200, 20}", "hitting_times Dataset {200, 20, 81}",
        "generations/covariance Dataset {12, 15, 15}", "validation/auc Dataset {4}"}) {
    EXPECT_THAT(layout, HasSubstr("/results/f20/cmawm/0/" + line));
  }
  EXPECT_THAT(succeed("h5dump -a format r.h5"), HasSubstr("\"cmatune\""));
  EXPECT_THAT(succeed("h5dump -d /results/f20/cmawm/0/candidates/restart r.h5"),
              HasSubstr("bipop"));

  const std::string bytes = folder_.read("r.h5");
  EXPECT_EQ(succeed(kTune), summary);
  EXPECT_TRUE(folder_.read("r.h5") == bytes);
}

TEST_F(Tune, HittingTimesAsHdf5UnpacksThemGiveEachRunsAuc) {
  write_experiment("evaluations = 3", 300);
  succeed(kTune);
  EXPECT_EQ(succeed(R"(
    numbers() { h5dump -y -m %.15f -o $1 -d /results/f20/cmawm/0/$1 r.h5 >/dev/null
                tr -s ', \n' '\n' <$1 | grep .; }
    numbers hitting_times |
      awk '$1 { sum += 301 - $1 } NR % 81 == 0 { printf "%.15f\n", sum / 81 / 300; sum = 0 }' >mine
    numbers run_auc | cmp - mine && wc -l <mine)"),
            "60\n");
}

TEST_F(Tune, NamesEachProblemsMeasureAndKeepsFinalValues) {
  const auto problem = [](const std::string& measure) {
    return fmt::format(
        "[[problem]]\nname = '{0}'\nmeasure = '{0}'\nfunctions = 8\ndimension = 2\nbudget = 90\n"
        "runs = 2\n",
        measure);
  };
  const std::string tuning = "[tuning]\nevaluations = 30\nvalidations = 3\n";
  folder_.write("e.toml", tuning + problem("final"));
  EXPECT_THAT(succeed(kTune), testing::Not(HasSubstr("AUC")));
  EXPECT_THAT(succeed("h5ls r.h5/summary"), HasSubstr("validated_final"));
  EXPECT_EQ(succeed(R"(
    numbers() { h5dump -y -m %.15e -o $1 -d $2 r.h5 >/dev/null
                tr -s ', \n' '\n' <$1 | grep .; }
    paste <(numbers a /final_values/final/cmawm/0) <(numbers b /results/final/cmawm/0/run_final) |
      awk '((41 - 5 * log($1) / log(10)) / 81 - $2) ^ 2 < 1e-20' | wc -l)"),
            "240\n");

  folder_.write("e.toml", tuning + problem("final") + problem("log_auc"));
  const std::string summary = succeed(kTune);
  EXPECT_THAT(summary, HasSubstr("validated final score"));
  EXPECT_THAT(summary, HasSubstr("validated log AUC"));
  const std::string json = succeed("cmatune show r.h5 --json");
  for (const char* key : {"\"measure\": \"log_auc\"", "validated_log_auc", "auto_mean_final"})
    EXPECT_THAT(json, HasSubstr(key));
  EXPECT_THAT(succeed("h5ls r.h5/summary"), HasSubstr("validated_score"));
  succeed("cmatune tune e.toml --output whole.h5 --threads 3");
  expect_same_results("r.h5", "whole.h5");
  EXPECT_EQ(succeed("h5diff r.h5 whole.h5 /final_values"), "");

  succeed("sed -i \"s/measure = 'final'/measure = 'auc'/\" e.toml");
  expect_refusal(kTune,
                 "measure of problem \"final\" is auc, but the results were made with final");
}

// On this problem a larger population starts more slowly and ends lower.
TEST_F(Tune, TuningForEachMeasureWinsOnThatMeasureOnFreshRuns) {
  const std::array<std::string, 3> measures{"auc", "log_auc", "final"};
  std::string table = "lambda,elitist\n";
  for (const std::string& measure : measures) {
    folder_.write(
        "e.toml",
        "[[problem]]\nfunctions = 17\ndimension = 2\nbudget = 1200\nruns = 1000\nmeasure = '" +
            measure +
            "'\n[tuning]\ntuners = 'race'\nevaluations = 6\nvalidations = 1\ntraces = "
            "'candidates'\n"
            "[space]\nbase = 'default'\nelitist = true\nlambda = [9, 14, 22]");
    const std::string json = succeed(fmt::format(
        "cmatune tune e.toml --output {0}.h5 >&2 && cmatune show {0}.h5 --json", measure));
    table += fmt::format("{},true\n", test::json_number(json, "lambda"));
  }
  folder_.write("tuned.csv", table);
  for (int own = 0; own < 3; ++own) {
    std::istringstream rows(succeed(
        "cmatune score --function 17 --dimension 2 --budget 1200 --runs 5000 tuned.csv --measure " +
        measures[own] + " | tail -n 3 | cut -d, -f3,4 | tr , ' '"));
    std::array<double, 3> scores{};
    std::array<double, 3> errors{};
    for (int i = 0; i < 3; ++i) rows >> scores[i] >> errors[i];
    for (const int other : {(own + 1) % 3, (own + 2) % 3}) {
      EXPECT_GT(scores[own] - scores[other], 3 * std::hypot(errors[own], errors[other]))
          << measures[own] << " against " << measures[other] << '\n'
          << table;
    }
  }
}

TEST_F(Tune, SeveralDimensionsGiveTheSameResultsOnRanksAndAfterAnExtension) {
  const std::string experiment =
      "[[problem]]\nfunctions = 'ma-bbob'\ndimension = [2, 5]\nbudget_per_dimension = 40\nruns = "
      "2\n"
      "test_instances = 9\n[tuning]\nevaluations = 20\nvalidations = 3\nrepetitions = ";
  folder_.write("e.toml", experiment + "1");
  succeed(kTune + std::string(" --threads 1"));
  folder_.write("e.toml", experiment + "2");
  EXPECT_THAT(succeed(kTune), HasSubstr("5, held out"));
  EXPECT_THAT(succeed("cmatune tune e.toml --dry-run"), HasSubstr("core-hours"));
  succeed("$ranks 3 cmatune tune e.toml --output whole.h5");
  expect_same_results("r.h5", "whole.h5");
  EXPECT_EQ(succeed("h5diff r.h5 whole.h5 /confirmation"), "");
  EXPECT_THAT(succeed("cmatune report r.h5 --output - | grep -io 'dimensions 2,5'"),
              HasSubstr("2,5"));
  expect_refusal("cmatune minimize e.toml", "allowed here: one dimension");
}

TEST_F(Tune, SaysPlainlyWhenItDidNotHelp) {
  write_experiment("evaluations = 5\n[space]\nsigma0 = 1e-9\nthreshold = false\ncs = 1e-9");
  EXPECT_THAT(succeed(kTune), HasSubstr("Tuning did not help"));
}

TEST_F(Tune, ComparesTunersInANarrowTable) {
  write_experiment("evaluations = 200\nrepetitions = 3\ntuners = ['cmawm', 'random']");
  succeed(kTune + std::string(" >summary"));
  EXPECT_LT(std::stoi(succeed("wc -L <summary")), 100);
  // Three values against three can give only these p-values.
  EXPECT_THAT(succeed("awk '$2 == \"3/3\" { print $8, $9 }' summary | sort -k 2"),
              testing::MatchesRegex("[0-9.]+s 0.(050|100|200|350|500|650)\n[0-9.]+s best\n"));
}

TEST_F(Tune, AnInterruptedExportLeavesNothingBehind) {
  write_experiment(
      "evaluations = 3000\nrepetitions = 20\ntuners = ['random']\ntraces = 'candidates'", 4);
  succeed(kTune);
  // The export is frozen to see that it has begun to write and is far from its end.
  const auto interrupt_half_way = [&] {
    test::Process job(folder_, "exec cmatune export r.h5 --format csv --output all.csv");
    const std::string partial = "all.csv." + std::to_string(job.pid()) + ".partial";
    while (!folder_.has(partial)) {
      if (job.has_ended()) return false;
    }
    siginfo_t event{};
    kill(job.pid(), SIGSTOP);
    waitid(P_PID, job.pid(), &event, WSTOPPED | WEXITED | WNOWAIT);
    if (!folder_.has(partial) || std::ranges::count(folder_.read(partial), '\n') > 30'000) {
      return false;
    }
    kill(job.pid(), SIGTERM);
    kill(job.pid(), SIGCONT);
    EXPECT_EQ(job.wait().status, 128 + SIGTERM);
    return true;
  };
  ASSERT_TRUE(test::eventually([&] {
    succeed("rm -f all.csv*");
    return interrupt_half_way();
  }));
  EXPECT_THAT(folder_.names(), ElementsAre("e.toml", "r.h5"));
}

TEST_F(Tune, RefusesBadInputBeforeAnyWork) {
  write_experiment("evaluatoins = 5");
  expect_refusal(kTune, "evaluatoins");
  write_experiment("evaluations = 5");
  expect_refusal("cmatune tune e.toml", "--output");
  expect_refusal("cmatune tune e.toml --output none/r.h5", "none/r.h5");
  expect_refusal("cmatune tune e.toml --output .", "no plain file");
  expect_refusal("cmatune tune none.toml --output r.h5", "none.toml");
  expect_refusal(kTune + std::string(" --threads 0"), "--threads");
  expect_refusal(kTune + std::string(" --time-limit 10"), "3h50m");
  expect_refusal("cmatune tuna", "allowed: tune");
  EXPECT_THAT(folder_.names(), ElementsAre("e.toml"));
}

TEST_F(Tune, NeverOverwritesAnotherFile) {
  write_experiment("evaluations = 20");
  succeed("cmatune tune e.toml --output whole.h5");
  for (const std::string make : {"echo notes >r.h5", ": >r.h5", "head -c 9000 whole.h5 >r.h5",
                                 "rm r.h5; h5copy -i whole.h5 -o r.h5 -s results -d results"}) {
    succeed(make);
    const std::string before = folder_.read("r.h5");
    expect_refusal(kTune, "r.h5");
    expect_refusal("cmatune show r.h5", "r.h5");
    EXPECT_TRUE(folder_.read("r.h5") == before);
    EXPECT_FALSE(folder_.has("r.h5.journal"));
  }
}

TEST_F(Tune, ResumesInAMovedFolderButNotWithAChangedRange) {
  write_experiment("evaluations = 1500");
  succeed("cmatune tune e.toml --output whole.h5");
  // A limit on the size of files stops the job part of the way, however quick the machine is.
  EXPECT_EQ(
      run("mkdir a; cp e.toml a; cd a; ulimit -f 200; cmatune tune e.toml --output r.h5").status,
      1);
  succeed("mv a b; cp e.toml changed.toml; printf '[space]\\nlambda = [4, 8]\\n' >>changed.toml");
  expect_refusal("cmatune tune changed.toml --output b/r.h5", "space.lambda");
  EXPECT_THAT(succeed("cmatune tune b/e.toml --output b/r.h5 2>&1"), HasSubstr("Resuming at"));
  expect_same_results("whole.h5", "b/r.h5");
}

TEST_F(Tune, ExtendsByRepetitionsTunersAndProblemsInAnyOrder) {
  write_experiment("evaluations = 30");
  succeed(kTune);
  write_experiment("evaluations = 30\nrepetitions = 2\ntuners = ['random', 'cmawm']");
  folder_.write("e.toml",
                "[[problem]]\nname = 'a/b'\nfunctions = [1]\ndimension = 3\nbudget = 50\n" +
                    folder_.read("e.toml"));
  succeed(kTune + std::string("&& cmatune tune e.toml --output whole.h5"));
  expect_same_results("whole.h5", "r.h5");
  EXPECT_THAT(succeed("h5ls r.h5/results"), StartsWith("a%2Fb"));
}

TEST_F(Tune, StopsCleanlyAtTheTimeLimit) {
  write_experiment(kEndless, 100000);
  const test::Ending ending = run(kTune + std::string(" --time-limit 0.01s"));
  EXPECT_EQ(ending.status, 75);
  EXPECT_THAT(ending.err, HasSubstr("Stopped by --time-limit"));
}

TEST_F(Tune, StopsCleanlyOnASignal) {
  write_experiment(kEndless);
  for (const int signal : {SIGUSR1, SIGINT, SIGTERM}) {
    test::Process job(folder_, std::string("exec ") + kTune);
    wait_for_progress("r.h5");
    kill(job.pid(), signal);
    const test::Ending ending = job.wait();
    EXPECT_EQ(ending.status, 75);
    EXPECT_THAT(ending.err, HasSubstr("Stopped by signal"));
    EXPECT_THAT(succeed("h5dump -H r.h5 >/dev/null && cmatune show r.h5"), StartsWith("Stopped"));
    succeed("rm r.h5 r.h5.journal");
  }
}

TEST_F(Tune, ASecondJobIsRefusedWhileShowFollowsTheFirst) {
  write_experiment(kEndless);
  const test::Process first(folder_, std::string("exec ") + kTune);
  wait_for_progress("r.h5");
  kill(first.pid(), SIGSTOP);
  EXPECT_THAT(succeed("cmatune show r.h5"), StartsWith("Running"));
  EXPECT_THAT(succeed("cmatune show r.h5 --json"), HasSubstr("\"complete\": false"));
  expect_refusal(kTune, "another job");
}

TEST_F(Tune, AFullDiskLeavesAResumableJob) {
  const auto fill_disk = [&](int kilobytes, const char* file) {
    const test::Ending ending = run("ulimit -f " + std::to_string(kilobytes) + "; " + kTune);
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.err, HasSubstr("File too large"));
    EXPECT_THAT(ending.err, HasSubstr(file));
  };
  write_experiment("evaluations = 60");
  for (const int kilobytes : {8, 20, 32, 44}) {
    fill_disk(kilobytes, "r.h5.journal");
    EXPECT_THAT(folder_.names(), ElementsAre("e.toml", "r.h5.journal"));
  }
  succeed(kTune);
  // The journal of one more candidate is small, so now the room runs out in the results file.
  write_experiment("evaluations = 61");
  fill_disk(64, "r.h5: ");
  EXPECT_THAT(folder_.names(), ElementsAre("e.toml", "r.h5", "r.h5.journal"));
  succeed(kTune);
  succeed("cmatune tune e.toml --output whole.h5");
  expect_same_results("whole.h5", "r.h5");
}

TEST_F(Tune, ADryRunEstimatesAndWritesNothing) {
  write_experiment("evaluations = 1000\nrepetitions = 3");
  const std::string text = succeed(kTune + std::string(" --dry-run"));
  for (const char* part : {"60720 inner runs", "core-hours", " MB", "useful ranks"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(folder_.names(), ElementsAre("e.toml"));
}

TEST_F(Tune, ADryRunTellsTheFilesSizeWithinAFactorOfTwo) {
  const std::string sphere = "[[problem]]\nfunctions = [1]\ndimension = 2\nbudget = 200\n";
  for (const std::string& rest : {
           std::string("runs = 1000\n[tuning]\nevaluations = 18"),
           std::string("runs = 100\n[tuning]\nevaluations = 30\ntuners = 'race'"),
           "name = 'few'\nruns = 1\n" + sphere + "runs = 25\n[tuning]\nevaluations = 500",
           // Most of this file is witnesses.
           "runs = 1\n[[problem]]\n" + test::kLibrary +
               "dimension = 100\nlower = -5\nupper = 5\nbudget = 50\n"
               "instances = '1-12'\nruns = 1\n[tuning]\nevaluations = 2",
       }) {
    folder_.write("e.toml", sphere + rest + "\nvalidations = 1\n");
    const std::string size =
        succeed("OBJECTIVE=bowl cmatune tune e.toml --dry-run | grep -oP 'disk +\\K[0-9.]+ [kM]B'");
    succeed(std::string("rm -f r.h5; OBJECTIVE=bowl ") + kTune);
    const double ratio =
        std::stod(size) * (size.ends_with("MB\n") ? 1e6 : 1e3) / file_size(folder_ / "r.h5");
    EXPECT_TRUE(ratio > 0.5 && ratio < 2) << ratio << '\n' << rest;
  }
}

TEST_F(Tune, ADryRunCountsThePilot) {
  const auto hours_with = [&](const std::string& keys) {
    folder_.write("e.toml", R"([[problem]]
      command = ['sh', '-c', 'while read -r x; do sleep 0.01; echo $x; done']
      dimension = 1
      lower = 0
      upper = 1
      budget = 36000
      instances = [1]
      runs = 1
      )" + keys + "\n[tuning]\nevaluations = 1\nvalidations = 1");
    return std::stod(succeed("cmatune tune e.toml --dry-run | grep -oP 'core-hours +\\K\\S+'"));
  };
  // A budget sleeps for a tenth of an hour at least. The pilot spends 56, and the rest 4.
  EXPECT_GT(hours_with(""), 6);
  // The search for witnesses spends 8.
  EXPECT_GT(hours_with("targets = [-1]"), 1.2);
}

}  // namespace
}  // namespace cmatune
