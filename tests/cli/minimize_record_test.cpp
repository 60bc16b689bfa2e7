#include "cli/python_model.hpp"

namespace cmatune::test {
namespace {

using MinimizeRecord = PythonModelTest;

const std::string kGoOn = "cmatune minimize p.toml --output p.h5 --json";

TEST_F(MinimizeRecord, ResumesAndExtendsWithoutRepeatingAnEvaluation) {
  write_problem(script("bowl"), 50);
  succeed("cmatune minimize p.toml --output whole.h5");
  // The job is killed while the 17th point is being evaluated.
  const std::string model =
      script("echo $x $y >>calls; [ $(wc -l <calls) != 17 ] || sleep 600; bowl");
  write_problem(model, 33);
  {
    Process job(folder_, "exec " + kGoOn + " --threads 1");
    ASSERT_TRUE(eventually([&] { return folder_.has("calls") && lines_in("calls") == 17; }));
    expect_refusal(kGoOn, "another job");
  }
  expect_refusal(kGoOn + " --seed 5", "seed = 1, but now seed = 5");
  expect_refusal(kGoOn + " --settings default", "leave --settings out");
  write_experiment("");
  expect_refusal("cmatune tune e.toml --output p.h5", "p.h5.journal");
  succeed("$ranks 3 " + kGoOn + " --same-objective");
  EXPECT_EQ(lines_in("calls"), 33 + 1);
  write_problem(model, 50);
  const std::string result = succeed(kGoOn + " --same-objective");
  EXPECT_EQ(lines_in("calls"), 50 + 1);
  // The first and the best point show that the objective is the same.
  EXPECT_EQ(succeed(kGoOn), result);
  EXPECT_EQ(lines_in("calls"), 50 + 1 + 2);
  EXPECT_EQ(succeed("h5diff p.h5 whole.h5"), "");
  write_problem(model + "start = [1, 1]", 50);
  expect_refusal(kGoOn, "start changed");
  EXPECT_FALSE(folder_.has("p.h5.journal"));
}

TEST_F(MinimizeRecord, GoesOnWithSettingsThatDependOnTheBudget) {
  write_model("s");
  folder_.write("s.toml", "threshold = true");
  write_model_problem(3, 100, "");
  const std::string first = succeed(kGoOn + " --settings s.toml");
  succeed("cp p.h5 first.h5");
  write_model_problem(3, 600, "");
  const std::string second = succeed(kGoOn);
  EXPECT_LT(json_number(second, "value"), json_number(first, "value"));
  EXPECT_EQ(json_number(second, "evaluations"), 600);
  const std::string rows = "h5dump -y -m %.17g -o rows -d evaluations/x -c 100,3 ";
  EXPECT_EQ(succeed(rows + "p.h5 >/dev/null; cat rows"),
            succeed(rows + "first.h5 >/dev/null; cat rows"));
  EXPECT_EQ(succeed(kGoOn), second);
}

TEST_F(MinimizeRecord, NoticesAnEditedModelBeforeItMixesValues) {
  write_model("s");
  write_model_problem(3, 100, "");
  succeed(kGoOn + " && cp p.h5 before.h5");
  write_model("s / 2");
  write_model_problem(3, 200, "");
  expect_refusal(kGoOn, "the objective has changed since p.h5 was made");
  expect_refusal("$ranks 2 " + kGoOn, "the objective has changed");
  succeed("cmp p.h5 before.h5");
  EXPECT_FALSE(folder_.has("p.h5.journal"));
}

TEST_F(MinimizeRecord, GoesOnWithAMendedOrANoisyModel) {
  write_model("s if s > 0.01 else 1 / 0");
  write_model_problem(3, 500, "");
  EXPECT_EQ(run(kGoOn).status, 1);
  write_model("s");
  EXPECT_EQ(succeed(kGoOn), succeed("cmatune minimize p.toml --json"));

  succeed("rm p.h5");
  write_model("s + random.gauss(0, 1)");
  for (const int budget : {100, 400, 2000}) {
    write_model_problem(3, budget, "");
    const std::string result = succeed(kGoOn);
    EXPECT_EQ(json_number(result, "evaluations"), budget);
    EXPECT_GT(json_number(result, "stderr"), 0);
  }
}

TEST_F(MinimizeRecord, DoesNotReuseFailuresUnderAnotherTimeout) {
  write_model("s");
  write_model_problem(2, 20, "failures = 'worst'\nstart = 0\ntimeout = 100");
  succeed(kGoOn);
  write_model_problem(2, 30, "failures = 'worst'\nstart = 0\ntimeout = 200");
  succeed(kGoOn + " && rm p.h5");

  write_model("s if s != 2 else 'failed'");
  succeed(kGoOn);
  write_model_problem(2, 40, "failures = 'worst'\nstart = 0\ntimeout = 300");
  expect_refusal(kGoOn, "timeout changed since p.h5 was made");
}

class MinimizeBbob : public test::ProgramTest {};

TEST_F(MinimizeBbob, ARecordDoesNotGoOnWithAnotherOptimum) {
  const std::string problem =
      "[[problem]]\nname = 'p'\nfunctions = 'ma-bbob'\ndimension = 2\nbudget = 50\n";
  const std::string command = "cmatune minimize p.toml --output r.h5";
  folder_.write("p.toml", problem);
  const std::string answer = succeed(command);
  EXPECT_EQ(succeed(command), answer);
  folder_.write("p.toml", problem + "optimum = 'anywhere'");
  expect_refusal(command, R"(but now objective = "ma-bbob anywhere")");
}

}  // namespace
}  // namespace cmatune::test
