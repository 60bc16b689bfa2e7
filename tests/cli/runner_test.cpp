#include <gmock/gmock.h>

#include "cli/objective_fixture.hpp"
#include "cli/runner_fixture.hpp"

namespace cmatune::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Runner : public ObjectiveTest {
 protected:
  void write(const std::string& body, const std::string& keys = "",
             const std::string& tuning = "evaluations = 60") {
    write_runner(folder_, body, keys, tuning);
  }
  const std::string tune_ = "cmatune tune e.toml --output r.h5";
};

TEST_F(Runner, IsCalledAsIraceCallsOneAndItsLastLineCounts) {
  write(R"(printf -v call '%s|' "$@"; echo "$call" >>calls; echo 7 starting; cost; echo)", "",
        "evaluations = 150");
  const std::string text = succeed(tune_);
  EXPECT_THAT(text, testing::ContainsRegex("As switches\n    --x 3 --mode b --rate [0-9.e-]+\n"));
  EXPECT_THAT(text, HasSubstr("Tuning helped."));
  EXPECT_THAT(text, Not(HasSubstr("AUC")));
  EXPECT_THAT(
      succeed("head -1 calls"),
      testing::MatchesRegex("[0-9]+\\|1\\|[0-9]+\\|small one\\|--x\\|10\\|--mode\\|a\\|\n"));
  EXPECT_EQ(succeed("cut -d'|' -f2,4 calls | sort -u"), "1|small one\n2|large\n3|other\n");
  EXPECT_EQ(succeed("grep -cE -e '--x.[0-5].--mode.a' -e 'mode.a.--rate' calls || true"), "0\n");
  const std::string json = succeed("cmatune show r.h5 --json");
  // Costs of 1 to 7 on one instance, and 1000 times those on the other.
  EXPECT_NEAR(json_number(json, "validated_cost"), 2002, 1502);
  EXPECT_NEAR(json_number(json, "test_default_cost"), 543, 3);
}

TEST_F(Runner, KeptAliveGivesTheSameResultsFromFewProcesses) {
  write("cost");
  succeed("cmatune tune e.toml --output each.h5");
  write("echo $$ >>pids; cost", "keep_alive = true");
  succeed("$ranks 3 " + tune_);
  expect_same_results("each.h5", "r.h5");
  EXPECT_GT(lines_in("pids"), 120);
  EXPECT_LE(std::stoi(succeed("sort -u pids | wc -l")), 18);
}

TEST_F(Runner, KeptAliveNeedNotFlushButMustAnswerEachLineOnce) {
  write("cost", "keep_alive = true", "evaluations = 2");
  EXPECT_THAT(
      succeed("sed -i 's/; done; fi/; done | tac; fi/' run.sh && " + tune_ + " 2>&1 && rm r.h5"),
      HasSubstr("flush"));
  write(R"(/usr/bin/printf '1\n2\n')", "keep_alive = true");
  expect_failure(tune_, {"did not answer one line of input with one line of output"});
}

TEST_F(Runner, KeptAliveMustNotPrintANumberBeforeItsCost) {
  write("echo 1 iteration; sleep 0.05; cost", "keep_alive = true");
  expect_failure(tune_, {"did not answer one line of input with one line of output"});
}

TEST_F(Runner, ASlowRunIsNeverMadeTwice) {
  write(R"(echo "$1 $2 $3" >>calls; ((x % 7)) || sleep 0.3; cost)", "", "evaluations = 30");
  succeed(tune_ + " --threads 4");
  // The trial run and the witnesses repeat the pilot's runs on one instance, one after another.
  EXPECT_EQ(succeed("sort calls | uniq -d | wc -l"), "4\n");
}

TEST_F(Runner, ResultsLeaveOutWhatIsNotPassedAndTellOfAWorseMeanCost) {
  write(
      R"(if [[ $mode == b ]]; then echo 90; elif ((x == 10)); then echo 50; elif ((id == 3)); then echo $((seed % 9 ? 1 : 9999)); else echo 1; fi)",
      "runs = 20\nkeep_alive = true");
  EXPECT_THAT(succeed(tune_ + " | tr -s ' \\n' ' '"), HasSubstr("their mean cost is worse"));
  EXPECT_THAT(succeed("cmatune show r.h5 --json; cmatune export r.h5 --format toml --output -"),
              Not(HasSubstr("rate")));
  EXPECT_THAT(succeed("cmatune export r.h5 --format csv --output -"), HasSubstr(",a,,"));
}

TEST_F(Runner, AFailureNamesTheArgumentsAndResumesOnceMended) {
  write("((x < 15)) || [[ -e mended ]] || { echo too far >&2; exit 3; }; cost");
  expect_failure(
      tune_, {"ended with status 3, for the arguments", "--x ", "too far", "failures = \"worst\""});
  succeed("touch mended && " + tune_ + " && cmatune tune e.toml --output whole.h5");
  expect_same_results("whole.h5", "r.h5");
}

TEST_F(Runner, FailuresAndInfiniteCostsRankLast) {
  write(
      R"(case $x in 1[1-3]) echo Inf ;; 1[4-6]) echo NaN ;; 1[78]) exit 1 ;; 19) sleep 100 & echo $! >>pids; wait ;;
           *) cost ;; esac)",
      "failures = 'worst'\nretries = 0\ntimeout = 1", "evaluations = 40\ntuners = ['random']");
  const Ending ending = run(tune_);
  EXPECT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.err, HasSubstr("runs of problem \"runner\" failed, and ranked last"));
  EXPECT_LT(json_number(succeed("cmatune show r.h5 --json"), "x"), 11);
  EXPECT_THAT(succeed("cmatune export r.h5 --format csv --output -"), HasSubstr(",0,0,inf\n"));
  EXPECT_TRUE(eventually([&] {
    return run("grep -qs sleep $(sed 's|.*|/proc/&/cmdline|' pids) </dev/null").status != 0;
  }));
}

TEST_F(Runner, IsRetriedAndOneThatAlwaysFailsEndsTheJob) {
  write("if mkdir \"tried-$3\" 2>/dev/null; then exit 1; fi; cost", "", "evaluations = 5");
  succeed(tune_ + " && rm r.h5");
  write("echo oops", "failures = 'worst'");
  expect_failure(tune_, {"printed \"oops\"", "So did the 19 runs before it"});
  write("echo Inf");
  expect_failure(tune_, {"no finite cost on any instance"});
}

TEST_F(Runner, AnEditIsNoticedAndALargerBudgetExtends) {
  write("cost", "", "evaluations = 20");
  succeed(tune_);
  write("extra=$((extra + 1)); cost");
  expect_refusal(tune_, "has changed since");
  write("cost");
  succeed(tune_ + " && cmatune tune e.toml --output whole.h5");
  expect_same_results("whole.h5", "r.h5");
}

TEST_F(Runner, SuitsEveryTunerAndEveryAnalysis) {
  write(R"([[ $mode != a ]] || ((x > 5)) || exit 9; [[ $mode != =* ]] || extra=0; cost)",
        "keep_alive = true",
        "evaluations = 50\nrepetitions = 2\ntuners = ['cmawm', 'cmawm-default', 'random', 'tpe', "
        "'smac', 'race']");
  EXPECT_THAT(succeed(tune_ + " --dry-run"), Not(HasSubstr("nan")));
  succeed(tune_);
  EXPECT_THAT(succeed("cmatune explain r.h5"), HasSubstr("needs --run-objective"));
  EXPECT_THAT(succeed("cmatune explain r.h5 --run-objective"), HasSubstr("loss if undone alone"));
  const std::string page =
      succeed("cmatune report r.h5 --output r.html --run-objective >&2 && cat r.html");
  EXPECT_THAT(page, HasSubstr("Mean cost <b>"));
  EXPECT_THAT(page, HasSubstr("--x "));
  EXPECT_THAT(page, Not(HasSubstr("AUC")));
  EXPECT_THAT(page, Not(HasSubstr("=<b>,")));
  EXPECT_THAT(succeed("cmatune export r.h5 --format csv --output -"), HasSubstr(R"(,"'=<b>,""",)"));
  EXPECT_THAT(succeed("cmatune export r.h5 --format toml --output -"),
              HasSubstr("# As switches: --x "));
  succeed("h5dump -d /results/runner/race/0/run_cost -d /summary/validated_cost r.h5");
  for (const char* command : {"export r.h5 --format ioh --output ioh",
                              "export r.h5 --format trace --output -", "minimize e.toml"}) {
    expect_refusal(std::string("cmatune ") + command, "has a runner");
  }
}

}  // namespace
}  // namespace cmatune::test
