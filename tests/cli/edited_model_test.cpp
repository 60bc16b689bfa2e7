// Stored results and an objective that has been edited since.
#include <gmock/gmock.h>

#include <csignal>

#include "cli/python_model.hpp"

namespace cmatune::test {
namespace {

constexpr const char* kTune = "cmatune tune p.toml --output p.h5";
constexpr const char* kChanged = "the objective of problem \"own\" has changed";

class EditedModel : public PythonModelTest {
 protected:
  void write_study(int evaluations, const std::string& keys = "optimum = 0") {
    write_model_problem(2, 40,
                        fmt::format("instances = [1, 2]\ntest_instances = [3]\nruns = 1\n{}\n"
                                    "[tuning]\nvalidations = 2\nevaluations = {}",
                                    keys, evaluations));
  }
};

TEST_F(EditedModel, IsNeitherShownAsCurrentNorExtended) {
  write_model("s");
  write_study(4);
  const std::string summary = succeed(kTune);
  const std::string before = folder_.read("p.h5");
  for (const char* edit : {"s + 0.001", "s / 2 if s < 0.01 else s", "s * 2 if instance == 2 else s",
                           "s * 2 if instance == 3 else s", "s + random.gauss(0, 1e-3)"}) {
    write_model(edit);
    expect_refusal(kTune, kChanged);
  }
  write_study(8);
  expect_refusal(kTune, kChanged);
  const Ending on_ranks = run(std::string("$ranks 2 ") + kTune);
  EXPECT_EQ(on_ranks.status, 2);
  EXPECT_THAT(on_ranks.err, testing::HasSubstr(kChanged));
  EXPECT_TRUE(folder_.read("p.h5") == before);
  EXPECT_FALSE(folder_.has("p.h5.journal"));

  write_model("(s + 3) * (1 + 1e-12) - 3 * (1 + 1e-12)");
  write_study(4);
  EXPECT_EQ(succeed(kTune), summary);
  write_model("s + 1");
  write_study(8);
  succeed(kTune + std::string(" --same-objective"));
}

TEST_F(EditedModel, AKilledJobDoesNotResumeOnIt) {
  write_model("-s");
  write_study(1'000'000, "maximize = true\nvariables = ['real', 'integer']");
  {
    Process job(folder_, std::string("exec ") + kTune);
    wait_for_progress("p.h5");
    kill(job.pid(), SIGKILL);
  }
  write_model("-s - 1");
  expect_refusal(kTune + std::string(" --time-limit 20s"), kChanged);
}

TEST_F(EditedModel, AnInterruptedPilotDoesNotResumeOnIt) {
  write_study(4, "retries = 0");
  write_model("s if instance == 1 else exit(1)");
  expect_failure(kTune + std::string(" --threads 1"), {"is kept"});
  write_model("s + 1");
  expect_refusal(kTune, kChanged);
  write_model("s");
  succeed(kTune);
}

TEST_F(EditedModel, AnalysesDoNotRunIt) {
  write_model("s");
  write_study(4);
  succeed(kTune);
  write_model("s + 1");
  for (const std::string command :
       {"explain", "report --output r.html", "export --format ioh --output ioh",
        "export --format trace --output t.csv"}) {
    expect_refusal("cmatune " + command + " p.h5 --run-objective", kChanged);
  }
  succeed("cmatune explain p.h5 --run-objective --same-objective --scores 2");
  succeed("cmatune report p.h5 --output r.html");
}

TEST_F(EditedModel, AMendedFailureIsNoEdit) {
  write_model("nan if x[0] < 0 else s");
  write_study(4);
  succeed(kTune);
  write_model("s");
  write_study(8);
  succeed(kTune);
}

TEST_F(EditedModel, NoiseIsNoEditButHidesNone) {
  write_model("s + random.gauss(0, 1)");
  write_study(4);
  succeed(kTune);
  write_study(8);
  succeed(kTune);
  write_model("s + 3 + random.gauss(0, 1)");
  expect_refusal(kTune, kChanged);
}

TEST_F(EditedModel, WitnessesStayWithTheirProblemWhenAnotherComesBefore) {
  write_model("s");
  write_study(4);
  succeed(kTune);
  folder_.write("p.toml", "[[problem]]\nfunctions = [1]\ndimension = 3\nbudget = 9\nruns = 1\n" +
                              folder_.read("p.toml"));
  succeed(kTune);
  write_model("s + 1");
  expect_refusal(kTune, kChanged);
}

}  // namespace
}  // namespace cmatune::test
