// Objectives that crash, hang, babble or leave processes behind.
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <regex>
#include <sstream>

#include "cli/objective_fixture.hpp"

namespace cmatune::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class FailingObjective : public ObjectiveTest {
 protected:
  /// Of those whose ids the model wrote to the file `pids`. A zombie has no command line.
  bool all_have_ended() {
    std::istringstream pids(folder_.read("pids"));
    for (std::string pid; pids >> pid;) {
      if (std::ifstream("/proc/" + pid + "/cmdline").peek() != EOF) return false;
    }
    return true;
  }

  /// Starts a child, and one that leaves the process group and ignores TERM, and waits for ever.
  std::string sleepers() {
    return script(fmt::format(R"sh(sleep 600 & first=$!
      setsid bash -c 'trap "" TERM; exec sleep 600' &
      echo $$ $first $! >>'{}'; wait)sh",
                              (folder_ / "pids").string()));
  }
};

constexpr const char* kMinimize = "cmatune minimize p.toml --threads 1 --json";

TEST_F(FailingObjective, ACrashNamesThePointAndShowsTheErrorOutput) {
  write_problem(
      script(
          R"([[ $x == -* ]] && { echo "$x $y" >>bad; seq 9999 >&2; echo mesh broke >&2; exit 3; }; bowl)") +
      "retries = 1");
  const Ending ending = run(kMinimize);
  EXPECT_EQ(lines_in("bad"), 2);
  const std::string point = folder_.read("bad").substr(0, folder_.read("bad").find('\n'));
  EXPECT_LT(ending.err.size(), 2000);
  expect_failure(kMinimize, {"ended with status 3", point, "2 attempts", "9999\nmesh broke"});
}

TEST_F(FailingObjective, ARetryMendsAPassingFault) {
  write_problem(script("bowl"));
  const std::string sound = succeed(kMinimize);
  write_problem(script("(( ++served > 7 )) && kill -SEGV $$; bowl") + "retries = 1");
  EXPECT_EQ(succeed(kMinimize), sound);
}

TEST_F(FailingObjective, FailuresCanCountAsBadPoints) {
  write_problem(script("[[ $x == -* ]] && echo nan || bowl"), 30);
  const std::string answer = std::string(kMinimize) + " | sed 's/.failed.: [0-9]*//'";
  const std::string with_nan = succeed(answer);
  for (const char* fault : {"exit 1", "echo oops"}) {
    write_problem(script(fmt::format("if [[ $x == -* ]]; then {}; else bowl; fi", fault)) +
                      "failures = 'worst'\nretries = 0",
                  30);
    EXPECT_EQ(succeed(answer), with_nan) << fault;
  }
  write_problem(kLibrary + "failures = 'worst'");
  EXPECT_EQ(succeed("OBJECTIVE=fails " + answer), succeed("OBJECTIVE=half " + answer));
  write_problem(kLibrary);
  expect_failure(std::string("OBJECTIVE=fails ") + kMinimize, {"returned 7 at the point -"});
}

constexpr const char* kTuneOwn = "cmatune tune p.toml --output p.h5 --threads 1";
const std::string kTinyTuning =
    "instances = [1, 2]\nruns = 1\n[tuning]\nevaluations = 3\nvalidations = 1\n";

TEST_F(FailingObjective, TuneTellsHowManyPointsFailedAndWhy) {
  const std::string keys =
      "name = 'own'\nfailures = 'worst'\ntest_instances = [9]\nruns = 2\n"
      "[tuning]\ntuners = ['cmawm', 'tpe']\nevaluations = 30\nvalidations = 2";
  write_problem(kLibrary + keys, 20);
  const Ending with_nan = run("OBJECTIVE=half cmatune tune p.toml --output nan.h5");
  EXPECT_THAT(with_nan.err, Not(HasSubstr("failed")));
  const auto count_of = [&](const std::string& command) {
    const Ending ending = run("rm -f p.h5; OBJECTIVE=fails " + command);
    expect_same_results("nan.h5", "p.h5");
    const std::regex message(
        R"(In this job, (\d+) points of problem "own" failed, and ranked last. )"
        R"(On one, the objective returned 7 at the point -)");
    std::smatch match;
    EXPECT_TRUE(std::regex_search(ending.err, match, message)) << ending.err;
    return match.str(1);
  };
  const std::string alone = count_of(kTuneOwn);
  EXPECT_EQ(count_of("cmatune tune p.toml --output p.h5 --threads 3"), alone);
  EXPECT_EQ(count_of("$ranks 3 cmatune tune p.toml --output p.h5"), alone);
}

TEST_F(FailingObjective, TuneCountsTheFailuresOfThePilotAndOfAllLaterRuns) {
  // With a process for each point, none is tried twice. The start is what the first check tries.
  write_problem(
      "per_point = true\ncommand = ['sh', '-c', 'read -r x; case $x in -*) echo >>{folder}/failed; "
      "exit 3;; esac; echo 1']\nfailures = 'worst'\nretries = 0\nstart = 0.1\n"
      "optimum = 0\n" +
          kTinyTuning,
      6);
  const Ending ending = run(kTuneOwn);
  EXPECT_THAT(ending.err, HasSubstr(fmt::format("In this job, {} points", lines_in("failed"))));
}

TEST_F(FailingObjective, AJobThatFailedResumesWithFailuresRankedLast) {
  const std::string model = script("(( ++served > 30 )) && exit 1; bowl") + "retries = 0\n";
  write_problem(model + kTinyTuning, 10);
  expect_failure(kTuneOwn, {"failures = \"worst\"", "is kept"});
  write_problem(model + "failures = 'worst'\n" + kTinyTuning, 10);
  succeed(kTuneOwn);
  write_problem(model + kTinyTuning, 10);
  expect_refusal(kTuneOwn, "failures");
}

TEST_F(FailingObjective, AJobThatFailedBeforeAnyResultBindsNoCorrectedOne) {
  write_problem(script("(( ++served > 1 )) && exit 1; bowl") + "retries = 0\n" + kTinyTuning, 10);
  expect_failure(kTuneOwn, {"ended with status 1"});
  write_problem(script("bowl") + "start = [1, 1]\n" + kTinyTuning, 10);
  succeed(kTuneOwn);
}

TEST_F(FailingObjective, AnInstanceWithoutAFiniteValueIsTriedAgain) {
  write_problem(script("[ $CMATUNE_INSTANCE = 2 ] && echo nan && sleep 0.03 || bowl") + kTinyTuning,
                1);
  expect_failure(kTuneOwn, {"no finite value on instance 2"});
  expect_failure("cmatune minimize p.toml --instance 2 --output m.h5", {"delete m.h5"});
  EXPECT_NE(succeed("cmatune show m.h5").find("no value is finite"), std::string::npos);
  script("bowl");
  succeed(kTuneOwn);
}

TEST_F(FailingObjective, ThePilotStartsACommandOncePerInstance) {
  write_problem(script("(( served++ )) || echo >>starts; bowl") + kTinyTuning, 10);
  succeed(kTuneOwn);
  // The first point, then the pilot and the tuning on two instances.
  EXPECT_EQ(lines_in("starts"), 1 + 2 + 2);
}

TEST_F(FailingObjective, ProcessesDoNotRunOutOfDescriptors) {
  write_problem(
      script("bowl") +
          "optimum = 0\ninstances = '1-16'\nruns = 1\n[tuning]\nevaluations = 1\nvalidations = 1",
      6);
  succeed(std::string("ulimit -Sn 60; ") + kTuneOwn);
}

TEST_F(FailingObjective, ExtendingAModelTunerKeepsTheScoresOfANoisyObjective) {
  const auto tune_to = [&](int evaluations) {
    write_problem(script("echo $RANDOM") +
                      fmt::format("targets = [9000, 3000]\ninstances = 1\nruns = 1\n"
                                  "[tuning]\ntuners = 'tpe'\nvalidations = 1\nevaluations = {}",
                                  evaluations),
                  10);
    return succeed(
        kTuneOwn +
        std::string(" >summary && cmatune export p.h5 --format csv --output - | head -41"));
  };
  const std::string before = tune_to(40);
  EXPECT_EQ(tune_to(60), before);
}

TEST_F(FailingObjective, WhatIsNotOneNumberALineIsReported) {
  write_problem(script("echo 'loss: 1,5'"));
  expect_failure(kMinimize, {"answered \"loss: 1,5\", which is not a number"});
  write_problem(script("printf '1\\n2\\n'; sleep 0.01"));
  expect_failure(kMinimize, {"more numbers than it was given points"});
  write_problem(script("echo 0.5; sleep 0.02; bowl; sleep 0.02"));
  expect_failure(kMinimize, {"more numbers than it was given points"});
  write_problem("command = ['cat', '/dev/zero']");
  expect_failure(kMinimize, {"not a number"});
  write_problem(script("printf '\\r\\n +1.5E+00 \\r\\n'"));
  EXPECT_EQ(json_number(succeed(kMinimize), "value"), 1.5);
}

TEST_F(FailingObjective, ACommandThatDoesNotFlushGivesTheSameResultAndIsToldSo) {
  write_problem(script("echo $x"), 30);
  const std::string flushed = succeed(kMinimize);
  write_problem("command = ['cut', '-d', ' ', '-f', '1']", 30);
  const Ending ending = run(kMinimize);
  EXPECT_EQ(ending.status, 0);
  EXPECT_EQ(ending.out, flushed);
  EXPECT_THAT(ending.err, HasSubstr("flush its output after each answer"));
}

TEST_F(FailingObjective, ASlowCommandIsNeverRefused) {
  // Each answer comes just after the wait for it has ended, as if it had been held back.
  write_problem(script(R"sh(echo >>calls
    case $(wc -l <calls) in 1) sleep 1.02;; 2) sleep 4.9;; esac; bowl)sh"),
                12);
  succeed(kMinimize);
  EXPECT_EQ(lines_in("calls"), 12);
}

TEST_F(FailingObjective, ACommandThatDropsItsWorkAtTheEndOfItsInputIsNotToBlame) {
  // The first process works until its input ends.
  write_problem(script("mkdir first 2>/dev/null && cat >/dev/null && exit 1; bowl") + "retries = 0",
                12);
  EXPECT_EQ(json_number(succeed(kMinimize), "evaluations"), 12);
}

TEST_F(FailingObjective, ACommandThatAnswersOnStandardErrorIsToldSo) {
  write_problem(script("bowl >&2"));
  const Process job(folder_, std::string("exec 2>told; exec ") + kMinimize);
  EXPECT_TRUE(eventually([&] {
    return folder_.has("told") && folder_.read("told").find("standard output") != std::string::npos;
  }));
}

TEST_F(FailingObjective, ABannerIsNamedAtOnceAndNotBlamedOnAPoint) {
  script("bowl");
  for (const char* failures : {"stop", "worst"}) {
    write_problem(
        fmt::format("command = ['bash', '-c', 'echo >>starts; echo Solver $$; . model.sh']"
                    "\nfailures = '{}'",
                    failures),
        1000);
    for (const char* command : {kMinimize, kTuneOwn}) {
      const Ending ending = run(std::string("rm -f starts; ") + command);
      EXPECT_EQ(ending.status, 1);
      EXPECT_THAT(ending.err, AllOf(HasSubstr("as it started"), HasSubstr("to standard error"),
                                    Not(HasSubstr("worst"))));
      EXPECT_LT(lines_in("starts"), 20);
    }
  }
}

TEST_F(FailingObjective, ACommandThatDiesBeforeItReadsIsNotBlamedOnAPoint) {
  const std::string model =
      "command = ['sh', '-c', 'echo >>starts; echo no licence >&2; exit 4']\n";
  write_problem(model, 1000);
  EXPECT_THAT(run(kTuneOwn).err, AllOf(HasSubstr("no licence"), Not(HasSubstr("worst"))));
  write_problem(model + "failures = 'worst'", 1000);
  expect_failure(kTuneOwn, {"every point", "status 4", "no licence"});
  EXPECT_LT(lines_in("starts"), 20);
}

TEST_F(FailingObjective, AnObjectiveThatFailsOnEveryPointEndsTheJobEarly) {
  const std::string worst = "failures = 'worst'\nretries = 0\n";
  write_problem(script("echo >>calls; echo no mesh >&2; exit 3") + worst, 1000);
  expect_failure(kTuneOwn, {"every point", "status 3", "no mesh"});
  EXPECT_LT(lines_in("calls"), 300);
  write_problem("command = ['sh', 'model.sh']\nper_point = true\n" + worst, 1000);
  expect_failure(kMinimize, {"every point", "model.sh", "{folder}"});
  folder_.write("p.toml",
                "[[problem]]\ndimension = 2\nlower = -5\nupper = -1\nbudget = 1000\n"
                "maximize = true\n" +
                    kLibrary + worst);
  expect_failure(std::string("OBJECTIVE=fails $ranks 2 ") + kMinimize,
                 {"every point", "returned 7"});
}

TEST_F(FailingObjective, TheTimeoutEndsACommandAndItsChildren) {
  for (const char* per_point : {"false", "true"}) {
    // On a busy machine a short timeout may strike before there are children.
    succeed("rm -f pids");
    for (double timeout = 0.3; !folder_.has("pids") || lines_in("pids") == 0; timeout *= 2) {
      ASSERT_LT(timeout, 30);
      write_problem(sleepers() +
                    fmt::format("timeout = {}\nretries = 0\nper_point = {}", timeout, per_point));
      expect_failure(kMinimize, {fmt::format("timeout of {} s", timeout), "raise timeout"});
    }
    EXPECT_TRUE(eventually([&] { return all_have_ended(); }));
  }
}

TEST_F(FailingObjective, AStoppedJobEndsACommandAndItsChildrenOnEveryRank) {
  write_problem(sleepers());
  Process job(folder_, "exec $ranks 2 cmatune minimize p.toml --settings default");
  ASSERT_TRUE(eventually([&] { return folder_.has("pids") && lines_in("pids") >= 2; }));
  EXPECT_FALSE(all_have_ended());
  kill(job.pid(), SIGUSR1);
  EXPECT_EQ(job.wait().status, 75);
  EXPECT_TRUE(eventually([&] { return all_have_ended(); }));
}

TEST_F(FailingObjective, NoChildOrScratchFolderOutlivesAKilledJob) {
  write_problem(sleepers() + "per_point = true");
  Process job(folder_, std::string("mkdir tmp; export TMPDIR=tmp; exec ") + kMinimize);
  ASSERT_TRUE(eventually([&] { return folder_.has("pids") && !folder_.read("pids").empty(); }));
  EXPECT_FALSE(all_have_ended());
  kill(job.pid(), SIGKILL);
  EXPECT_TRUE(eventually([&] { return all_have_ended() && is_empty(folder_ / "tmp"); }));
}

TEST_F(FailingObjective, ACommandMayItselfUseMpi) {
  write_problem(script(R"sh(! env | grep -E '^(PMIX_|OMPI_COMM|OMPI_MCA)' >&2 || exit
    ! ls -l /proc/$$/fd | grep socket >&2 || exit
    mpirun --oversubscribe -np 2 cmatune score --function 1 --dimension 2 --budget 9 </dev/null | tail -1 | cut -d, -f1)sh") +
                    "retries = 0",
                2);
  EXPECT_GT(json_number(succeed("$ranks 2 cmatune minimize p.toml --json"), "value"), 0.3);
}

}  // namespace
}  // namespace cmatune::test
