// Tuning on users' objectives.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "cli/python_model.hpp"

namespace cmatune::test {
namespace {

class OwnObjective : public PythonModelTest {
 protected:
  /// Tunes p.toml anew, and gives what `show --json` prints.
  std::string tuned(const std::string& environment = "") {
    return succeed("rm -f p.h5 && " + environment +
                   " cmatune tune p.toml --output p.h5 >&2 && cmatune show p.h5 --json");
  }

  /// Those that the pilot sets for one instance of a model.
  std::vector<double> piloted(const std::string& value, int dimension, int budget,
                              const std::string& keys = "") {
    write_model(value);
    write_model_problem(
        dimension, budget,
        "instances = [1]\nruns = 2\n" + keys + "\n[tuning]\nevaluations = 1\nvalidations = 1");
    tuned();
    return stored_targets();
  }

  std::string signature_of(const std::string& problem) {
    folder_.write("p.toml", "[[problem]]\nname = 'p'\nbudget = 1\nruns = 1\n" + problem +
                                "\n[tuning]\ntuners = 'random'\nevaluations = 1\nvalidations = 1");
    tuned();
    return succeed("h5dump -d provenance/signature p.h5 | grep '(0)'");
  }
};

constexpr const char* kBriefTuning = "[tuning]\nevaluations = 18\nvalidations = 4\n";

std::string f20_optima(double shift) {
  return fmt::format("optimum = {{ 1 = {}, 2 = {} }}\n", -546.5 + shift, 1000 + shift);
}

TEST_F(OwnObjective, BbobThroughACommandOrALibraryScoresAsTheBuiltInOne) {
  // 1,000 runs each; the difference of two such AUCs has a standard error of 0.002.
  const std::string rest =
      "instances = [1, 2]\nruns = 500\n[tuning]\nevaluations = 1\nvalidations = 1\n";
  folder_.write("p.toml", "[[problem]]\nfunctions = [20]\ndimension = 2\nbudget = 400\n" + rest);
  const double built_in = json_number(tuned(), "default_auc");
  const auto expect_same = [&](const std::string& source, double shift) {
    write_problem(source + f20_optima(shift) + rest, 400);
    EXPECT_NEAR(json_number(tuned(fmt::format("OBJECTIVE=f20 SHIFT={}", shift)), "default_auc"),
                built_in, 0.008);
  };
  expect_same(
      "command = ['cmatune', 'evaluate', '--function=20', '--dimension=2', "
      "'--instance={instance}']\n",
      0);
  expect_same(kLibrary, 0);
  expect_same(kLibrary, 1000);
}

TEST_F(OwnObjective, ScaleAndSignChangeNothingThatMatters) {
  // There every candidate has a c1 of its own, which tells which one won.
  const std::string tuning = kBriefTuning + std::string("[space]\nbase = 'paper'");
  write_problem(kLibrary + tuning, 200);
  const std::string plain = tuned("OBJECTIVE=bowl");
  const double auc = json_number(plain, "default_auc");
  EXPECT_TRUE(auc > 0.2 && auc < 0.8) << auc;
  const auto expect_same = [&](const std::string& scale) {
    const std::string scaled = tuned("OBJECTIVE=bowl SCALE=" + scale);
    EXPECT_NEAR(json_number(scaled, "default_auc"), auc, 1e-4) << scale;
    EXPECT_EQ(json_number(scaled, "c1"), json_number(plain, "c1")) << scale;
    EXPECT_NEAR(json_number(scaled, "auto_mean_auc"), json_number(plain, "auto_mean_auc"), 0.05)
        << scale;
  };
  expect_same("1e-20");
  expect_same("1e20");
  expect_same("1e300");
  // The smallest values underflow, so the hardest targets differ.
  EXPECT_NEAR(json_number(tuned("OBJECTIVE=bowl SCALE=1e-300"), "default_auc"), auc, 0.02);
  write_problem(kLibrary + "maximize = true\n" + tuning, 200);
  expect_same("-1");
}

TEST_F(OwnObjective, GivenTargetsAreValuesInTheUsersSign) {
  write_problem(kLibrary + "targets = [-4, -4.9, -4.999]\n" + kBriefTuning, 200);
  const double auc = json_number(tuned("OBJECTIVE=bowl SHIFT=-5"), "default_auc");
  EXPECT_TRUE(auc > 0.5 && auc < 0.95) << auc;
  write_problem(kLibrary + "maximize = true\ntargets = [4, 4.9, 4.999]\n" + kBriefTuning, 200);
  EXPECT_EQ(json_number(tuned("OBJECTIVE=bowl SCALE=-1 SHIFT=5"), "default_auc"), auc);
  EXPECT_NE(succeed("cmatune show p.h5").find("of the tuned runs passed the last target"),
            std::string::npos);
  tuned("OBJECTIVE=bowl SCALE=-1");
  EXPECT_NE(succeed("cmatune show p.h5").find("No run hit a target"), std::string::npos);
}

TEST_F(OwnObjective, ThePilotIsRecordedAndTheResultsAreTheSameOnRanksAndAfterExtension) {
  const auto write = [&](int evaluations) {
    write_problem(kLibrary +
                  fmt::format("variables = ['real', 'integer']\ntest_instances = [9]\nruns = 5\n"
                              "[tuning]\nevaluations = {}\nvalidations = 3\n",
                              evaluations));
  };
  write(20);
  succeed("OBJECTIVE=bowl CMATUNE_ISA=portable cmatune tune p.toml --output a.h5");
  write(40);
  const Ending extended = run("OBJECTIVE=bowl cmatune tune p.toml --output a.h5");
  EXPECT_EQ(extended.err.find("Pilot"), std::string::npos);
  succeed("OBJECTIVE=bowl $ranks 3 cmatune tune p.toml --output b.h5");
  expect_same_results("a.h5", "b.h5");
  EXPECT_EQ(
      succeed(
          "h5diff a.h5 b.h5 /pilot && h5diff a.h5 b.h5 /targets && h5diff a.h5 b.h5 /witnesses"),
      "");
  EXPECT_NE(succeed("h5ls a.h5/pilot/best").find("{70}"), std::string::npos);
  succeed("sed -i 's/upper = 5/upper = 6/' p.toml");
  expect_refusal("cmatune tune p.toml --output a.h5", "lower, upper or variables");
}

TEST_F(OwnObjective, PenaltiesDoNotBendTheTargets) {
  using testing::AllOf, testing::Gt, testing::Lt;
  const std::vector<double> targets = piloted("1e20 if sum(x) < 1 else s", 4, 300);
  EXPECT_THAT(targets.front(), AllOf(Gt(1), Lt(150)));
  EXPECT_LT(targets.back(), 1e-20);
  // On 87% of the box; flat, then rising.
  for (const char* value : {"1e20 if s > 4 else s", "1e9 * s if s > 4 else s"}) {
    EXPECT_THAT(piloted(value, 2, 150).front(), AllOf(Gt(0.1), Lt(4))) << value;
  }
  EXPECT_THAT(piloted("-1.797e308 if s > 9 else -s", 2, 100, "maximize = true\nstart = -4").front(),
              AllOf(Gt(-9), Lt(-0.1)));
}

TEST_F(OwnObjective, TargetsReachThePrecisionOfTheValuesAtAnyOffset) {
  // The best line through (0, 0), (1, 1) and (2, 0) leaves 2/3.
  const std::string fit = "sum((x[0] + x[1] * t - t % 2) ** 2 for t in range(3))";
  EXPECT_NEAR(piloted(fit, 2, 100).back(), 2.0 / 3, 1e-14);
  EXPECT_NEAR(piloted("1e9 + s", 2, 100).back(), 1e9, 1e-5);
  EXPECT_LT(piloted("s", 4, 60, "variables = 'integer'").back(), 1);
}

TEST_F(OwnObjective, TargetsLieDenseWhereRunsGetAndReachFarBeyond) {
  // With this budget the default settings get from about 150 to about 20.
  const std::vector<double> targets = piloted("s", 12, 100);
  EXPECT_GT(std::ranges::count_if(targets, [](double target) { return target > 10; }), 30);
  EXPECT_LT(targets.back(), 0.01);
}

TEST_F(OwnObjective, TargetsStayAboveTheNoise) {
  const double last = piloted("s + random.gauss(0, 0.01)", 2, 150).back();
  EXPECT_TRUE(last > 0 && last < 0.1) << last;
}

TEST_F(OwnObjective, AStartAtTheOptimumLeavesNothingToTuneOn) {
  piloted("s", 2, 20, "start = 1");
  EXPECT_THAT(succeed("cmatune show p.h5"),
              testing::HasSubstr("Every run hit all targets at once"));
}

TEST_F(OwnObjective, TheSignatureComesFromTheProblemsOwnKernel) {
  write_model("s");
  const std::string own = "command = ['python3', 'model.py']\nlower = -5\nupper = 5\noptimum = 0\n";
  const std::string ten = signature_of(own + "dimension = 10");
  EXPECT_NE(signature_of(own + "dimension = 11"), ten);
  EXPECT_NE(signature_of(own + "dimension = 10\nvariables = 'integer'"), ten);
  EXPECT_NE(signature_of("functions = [1]\ndimension = 20"),
            signature_of("functions = [1]\ndimension = 100"));
  write_model("2 * s");
  EXPECT_EQ(signature_of(own + "dimension = 10"), ten);
}

TEST_F(OwnObjective, ValuesThatAreNotFiniteRankLast) {
  write_problem(kLibrary + kBriefTuning, 300);
  EXPECT_GT(json_number(tuned("OBJECTIVE=half"), "default_auc"), 0.2);
  const std::string best = succeed("OBJECTIVE=half cmatune minimize p.toml --json");
  EXPECT_NEAR(json_number(best, "x"), 1, 1e-2);
  EXPECT_NEAR(json_number(best, "value"), 0, 1e-4);
  expect_failure("OBJECTIVE=nowhere cmatune minimize p.toml",
                 {"no finite value in 300 evaluations"});
  expect_failure("OBJECTIVE=nowhere cmatune tune p.toml --output q.h5", {"no finite value"});
  EXPECT_EQ(folder_.names(), (std::vector<std::string>{"p.h5", "p.toml"}));
}

TEST_F(OwnObjective, AConstantHasAFiniteScore) {
  write_problem(kLibrary + kBriefTuning + "[space]\nc1 = 1\ncmu = 1\nactive = true\nlambda = 4\n");
  EXPECT_EQ(json_number(tuned("OBJECTIVE=constant"), "validated_auc"), 1);
}

TEST_F(OwnObjective, ADryRunNeedsNoPilot) {
  write_problem(script("echo >>calls; bowl"), 100000);
  EXPECT_NE(succeed("cmatune tune p.toml --dry-run").find("core-hours"), std::string::npos);
  EXPECT_LT(lines_in("calls"), 100);
}

TEST_F(OwnObjective, PathsAndArgumentsStayText) {
  const std::string folder = "it's \"a\" $HOME; b";
  create_directory(folder_ / folder);
  folder_.write(folder + "/my model",
                "#!/bin/bash\nprintf '%s\\n' \"$@\" \"$CMATUNE_INSTANCE\" >\"$1/seen\"\n"
                "while read -r _; do echo 1; done\n");
  for (const char* per_point : {"false", "true"}) {
    folder_.write(
        folder + "/p.toml",
        fmt::format(
            "[[problem]]\ndimension = 1\nlower = 0\nupper = 1\nbudget = 2\ninstances = [7]\n"
            "per_point = {}\ncommand = ['./my model', '{{folder}}', '$(id) `id` *', \"'\\\"\", "
            "'']\n",
            per_point));
    succeed("chmod +x */my* && rm -f */seen && cmatune minimize */p.toml --threads 1");
    EXPECT_EQ(folder_.read(folder + "/seen"),
              (folder_ / folder).string() + "\n$(id) `id` *\n'\"\n\n7\n");
  }
}

TEST_F(OwnObjective, EachPointOfASimulatorHasAFolderOfItsOwn) {
  write_problem(script(R"sh([ "$(ls)" = point.txt ] && [ "$(cat point.txt)" = "$x $y" ] || exit 1
                          touch litter; echo "step 1 of 1"; bowl; echo)sh") +
                    "per_point = true",
                12);
  EXPECT_EQ(
      json_number(succeed("mkdir tmp && TMPDIR=tmp cmatune minimize p.toml --json"), "evaluations"),
      12);
  EXPECT_EQ(succeed("ls tmp"), "");
}

TEST_F(OwnObjective, WrongKeysAreRefused) {
  const auto expect = [&](const std::string& lines, const std::string& message) {
    write_problem(lines);
    expect_refusal("cmatune tune p.toml --output p.h5", message);
    EXPECT_EQ(folder_.names(), std::vector<std::string>{"p.toml"});
  };
  expect("command = ['no-such-program']", "\"no-such-program\" cannot be started");
  expect("command = 'python3 model.py'", "each argument in quotes of its own");
  expect("library = 'none.so'", "none.so");
  expect(kLibrary + "functions = [1]", "functions is for BBOB");
  expect("functions = [1]", "lower is for an objective of your own");
  expect(kLibrary + "timeout = 3", "timeout is for a command");
  expect(kLibrary + "start = [1, 6]", "start is 6 for variable 2; allowed: -5 to 5");
  expect(kLibrary + "start = [1, 2, 3]", "a list of 2, the dimension");
  expect(kLibrary + "variables = ['real', [1, 9]]",
         "variables is 9; allowed: a number from -5 to 5");
  expect(kLibrary + "optimum = { 1 = 0 }", "lacks the key 2");
  expect(kLibrary + "test_instances = [4]", "tuning never sees");
  expect(kLibrary + "failures = 'skip'", "allowed: stop, worst");
}

TEST_F(OwnObjective, FinalValuesAreInTheUsersSignAndTheMeasureUsesThePilotsTargets) {
  write_problem(test::kLibrary +
                "maximize = true\nmeasure = 'final'\ninstances = 1\nruns = 8\n"
                "[tuning]\nevaluations = 5\nvalidations = 2");
  succeed("OBJECTIVE=bowl SCALE=-1 SHIFT=5 cmatune tune p.toml --output r.h5");
  const double score = test::json_number(succeed("cmatune show r.h5 --json"), "default_final");
  EXPECT_TRUE(score > 0.1 && score < 0.9) << score;
  // The run with the highest value has the highest score.
  EXPECT_EQ(succeed(R"(
    numbers() { h5dump -y -m %.15f -o $1 -d $2 r.h5 >/dev/null
                tr -s ', \n' '\n' <$1 | grep .; }
    paste <(numbers a /final_values/objective/local/0) \
          <(numbers b /results/objective/local/0/run_final) | sort -g |
      awk '$1 <= 5 && $2 >= last { ++n } { last = $2 } END { print n }')"),
            "40\n");
}

}  // namespace
}  // namespace cmatune::test
