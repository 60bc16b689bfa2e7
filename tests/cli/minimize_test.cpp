#include <csignal>

#include "cli/objective_fixture.hpp"

namespace cmatune::test {
namespace {

using Minimize = ObjectiveTest;

TEST_F(Minimize, SolvesABbobProblemAndStopsAtItsLastTarget) {
  folder_.write("p.toml", "[[problem]]\nfunctions = [1]\ndimension = 5\nbudget = 100000\n");
  const std::string result = succeed("cmatune minimize p.toml --instance 2 --json");
  EXPECT_NEAR(json_number(result, "value"), 394.48, 1e-8);
  EXPECT_LT(json_number(result, "evaluations"), 1500);
  EXPECT_EQ(succeed("$ranks 3 cmatune minimize p.toml --instance 2 --json"), result);
  EXPECT_EQ(succeed("CMATUNE_ISA=portable cmatune minimize p.toml --instance 2 --json --threads 1"),
            result);
  // Auto may solve a sphere without a random number.
  EXPECT_NE(succeed("cmatune minimize p.toml --settings default --seed 2"),
            succeed("cmatune minimize p.toml --settings default"));
  expect_refusal("cmatune minimize p.toml --instance 5", "--instance is 5; allowed: 1-4");
}

TEST_F(Minimize, KeepsTheBudgetAndTheBox) {
  folder_.write(
      "p.toml",
      "[[problem]]\ndimension = 2\nlower = [0.1, -1e-9]\nupper = [1e6, 3e-9]\nbudget = 41\n" +
          script("echo $x $y >>calls; bowl"));
  folder_.write("s.toml", "lambda = 6\nrestart = 'bipop'\nsigma0 = 0.8\n");
  succeed("cmatune minimize p.toml --settings s.toml");
  EXPECT_EQ(lines_in("calls"), 41);
  EXPECT_EQ(succeed("awk '$1 < 0.1 || $1 > 1e6 || $2 < -1e-9 || $2 > 3e-9' calls"), "");
}

TEST_F(Minimize, FindsIntegersAndListedValuesAndCanMaximise) {
  folder_.write(
      "p.toml",
      "[[problem]]\ndimension = 2\nlower = -50\nupper = [1, 9]\nbudget = 400\nmaximize = true\n"
      "variables = ['integer', [-3, 0.25, 0.6, 2, 9]]\n" +
          kLibrary);
  const std::string result = succeed("OBJECTIVE=bowl SCALE=-1 cmatune minimize p.toml --json");
  EXPECT_NE(result.find("\"x\": [1, 0.6]"), std::string::npos) << result;
  EXPECT_NEAR(json_number(result, "value"), -0.1, 1e-12);
}

TEST_F(Minimize, StartsWhereItIsTold) {
  write_problem(script("echo $x $y >>calls; bowl") + "start = [2, -3]", 1);
  folder_.write("s.toml", "lambda = 1\n");
  succeed("cmatune minimize p.toml --settings s.toml");
  EXPECT_EQ(folder_.read("calls"), "2 -3\n");
}

TEST_F(Minimize, TakesSettingsFromTuningResults) {
  write_experiment("evaluations = 18");
  // After one validation no loss is beyond noise, so the tuned settings stand.
  succeed("sed -i 's/validations = 4/validations = 1/' e.toml");
  succeed("cmatune tune e.toml --output e.h5 && cmatune export e.h5 --format toml --output s.toml");
  const std::string result = succeed("cmatune minimize e.toml --settings e.h5");
  EXPECT_EQ(succeed("cmatune minimize e.toml --settings s.toml"), result);
  EXPECT_NE(succeed("cmatune minimize e.toml"), result);
  expect_refusal("cmatune minimize e.toml --output e.h5", "not a record of minimize");
}

TEST_F(Minimize, RunsWithAutoUnlessToldOtherwise) {
  write_problem(kLibrary);
  const std::string minimize = "OBJECTIVE=bowl cmatune minimize p.toml ";
  folder_.write("plain.toml", "restart = 'ipop'\n");
  EXPECT_EQ(succeed(minimize), succeed(minimize + "--settings auto"));
  EXPECT_NE(succeed(minimize), succeed(minimize + "--settings default"));
  EXPECT_EQ(succeed(minimize + "--settings plain.toml"), succeed(minimize + "--settings default"));
}

TEST_F(Minimize, TheBatchChoosesAutoAndIdleWorkersAreToldOfIt) {
  write_problem(kLibrary, 20);
  const std::string minimize = "OBJECTIVE=f20 cmatune minimize p.toml ";
  const Ending idle = run(minimize + "--threads 3");
  EXPECT_NE(idle.err.find("give --batch 3"), std::string::npos) << idle.err;
  for (const char* quiet :
       {"--threads 1", "--threads 3 --batch 1", "--threads 3 --settings default"})
    EXPECT_EQ(run(minimize + quiet).err, "") << quiet;
  EXPECT_EQ(succeed(minimize + "--threads 1"), idle.out);
  const std::string batched = succeed(minimize + "--batch 7 --output p.h5");
  EXPECT_NE(batched, idle.out);
  EXPECT_NE(succeed("cmatune show p.h5").find(" auto\n"), std::string::npos);
  EXPECT_EQ(succeed(minimize + "--output p.h5"), batched);
  expect_refusal(minimize + "--batch 0", "allowed: a whole number from 1 to 4096");
  write_problem(kLibrary + "batch = 7", 20);
  EXPECT_EQ(succeed(minimize), batched);
}

TEST_F(Minimize, UsesTheFixedValuesOfTheSpaceOrSaysThatItDoesNot) {
  write_problem(script("echo $x $y >>calls; bowl") + "start = [1, 1]\n[space]\nsigma0 = 0.001", 7);
  Ending ending = run("cmatune minimize p.toml");
  EXPECT_NE(ending.err.find("with sigma0 = 0.001 from [space]"), std::string::npos) << ending.err;
  EXPECT_EQ(succeed("awk '($1 - 1) ^ 2 + ($2 - 1) ^ 2 > 0.01' calls"), "");
  ending = run("cmatune minimize p.toml --settings default");
  EXPECT_NE(ending.err.find("[space] has sigma0 = 0.001, but this run has sigma0 = 0.2"),
            std::string::npos)
      << ending.err;
}

TEST_F(Minimize, CountsTheValuesOfAGenerationThatWasCutShort) {
  // Of the first generation, one point is never answered and five are.
  write_problem(script("mkdir first 2>/dev/null && sleep 600; echo >>calls; bowl"), 1000);
  folder_.write("s.toml", "lambda = 6\n");
  Process job(folder_,
              "exec cmatune minimize p.toml --settings s.toml --threads 6 --json --output p.h5");
  ASSERT_TRUE(eventually([&] { return folder_.has("calls") && lines_in("calls") == 5; }));
  ASSERT_TRUE(eventually([&] { return std::stoi(succeed("wc -c <p.h5.journal")) > 0; }));
  kill(job.pid(), SIGUSR1);
  const Ending ending = job.wait();
  EXPECT_EQ(ending.status, 75);
  const double count = json_number(ending.out, "evaluations");
  EXPECT_GT(count, 0);
  EXPECT_NE(ending.err.find(fmt::format("after {} evaluation", count)), std::string::npos);
  EXPECT_EQ(json_number(ending.out, "value"),
            std::stod(succeed("h5dump -y -m %.17g -o values -d evaluations/value p.h5 >/dev/null; "
                              "tr -d ' ' <values | tr , '\\n' | grep . | sort -g | head -1")));
}

TEST_F(Minimize, StopsCleanlyOnASignal) {
  write_problem(script("echo >>calls; sleep 0.01; bowl"), 100000);
  Process job(folder_, "exec cmatune minimize p.toml --output p.h5 --json");
  ASSERT_TRUE(eventually([&] { return folder_.has("calls") && lines_in("calls") > 12; }));
  kill(job.pid(), SIGUSR1);
  const Ending ending = job.wait();
  EXPECT_EQ(ending.status, 75);
  EXPECT_NE(ending.out.find("\"complete\": false"), std::string::npos);
  succeed("h5dump -d /evaluations/x p.h5");
}

}  // namespace
}  // namespace cmatune::test
