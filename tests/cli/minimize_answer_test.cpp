// Problems as users pose them, through the command and with no settings.
#include <cmath>

#include "cli/python_model.hpp"

namespace cmatune::test {
namespace {

class MinimizeAnswer : public PythonModelTest {
 protected:
  /// The JSON result for a model's value and these lines of its problem.
  std::string solve(const std::string& value, const std::string& lines,
                    const std::string& options = "") {
    write_model(value);
    folder_.write("p.toml", "[[problem]]\ncommand = ['python3', '-S', 'model.py']\n" + lines);
    return succeed("cmatune minimize p.toml --json --threads 1 " + options);
  }

  double least(const std::string& value, const std::string& lines,
               const std::string& options = "") {
    return json_number(solve(value, lines, options), "value");
  }
};

TEST_F(MinimizeAnswer, ReachesAnOptimumOnTheBounds) {
  const std::string box =
      "dimension = 10\nlower = [1, -3, 1, -3, 1, -3, 1, -3, 1, -3]\nupper = 3\n";
  EXPECT_NEAR(least("sum(a * a for a in x)", box + "budget = 1230"), 5, 1e-8);
  EXPECT_NEAR(least("-sum(a * a for a in x)", box + "budget = 1230\nmaximize = true"), -5, 1e-8);
  folder_.write("s.toml", "active = true");
  EXPECT_NEAR(least("sum(a * a for a in x)", box + "budget = 10000", "--settings s.toml"), 5, 1e-8);
  EXPECT_NEAR(least("sum(1000 ** (i / 19) * (a - (3.3, 11)[i % 2]) ** 2 for i, a in enumerate(x))",
                    "dimension = 20\nlower = 0\nupper = 10\nbudget = 6300"),
              1933.98745003, 2e-8);
}

TEST_F(MinimizeAnswer, IsPreciseInAnyBox) {
  for (const std::string box : {"lower = -1e12\nupper = 1e12", "lower = -1e20\nupper = 1e20",
                                "lower = 0\nupper = 1e20\nstart = 2", "lower = 0\nupper = 1e20",
                                "lower = 0\nupper = inf\nstart = 300\nstep = 10"}) {
    EXPECT_LT(least("s", "dimension = 5\nbudget = 6000\n" + box), 1e-16) << box;
  }
}

TEST_F(MinimizeAnswer, NeverLosesTheStart) {
  const std::string box = "dimension = 10\nlower = -5\nupper = 5\n";
  const std::string rosenbrock =
      "sum(100 * (a * a - b) ** 2 + (a - 1) ** 2 for a, b in zip(x, x[1:]))";
  const std::string result = solve(rosenbrock, box + "budget = 500\nstart = 1");
  EXPECT_EQ(json_number(result, "value"), 0);
  EXPECT_EQ(json_number(result, "found_at"), 1);
  EXPECT_LT(least("s if s < 0.25 else nan", box + "budget = 2000\nstart = 1.1"), 1e-8);
}

TEST_F(MinimizeAnswer, SolvesIntegerProblems) {
  EXPECT_EQ(least("(x + [0]).index(0)",
                  "dimension = 40\nlower = 0\nupper = 1\nvariables = 'integer'\nbudget = 3500\n"
                  "maximize = true"),
            40);
  EXPECT_EQ(least("sum(1e6 ** (i / 19) * a * a for i, a in enumerate(x))",
                  "dimension = 20\nlower = -10\nupper = 10\nvariables = 'integer'\nbudget = 4740"),
            0);
}

TEST_F(MinimizeAnswer, IsHonestAboutNoise) {
  for (const int sign : {1, -1}) {
    // The generator is seeded at the first point.
    const std::string result =
        solve(fmt::format("{} * s + globals().setdefault('r', random.Random(1)).gauss(0, 1)", sign),
              fmt::format("dimension = 1\nlower = -5\nupper = 5\nbudget = 2000\nmaximize = {}",
                          sign < 0));
    const double truth = sign * std::pow(json_number(result, "x") - 1, 2);
    EXPECT_NEAR(json_number(result, "value"), truth, 0.3);
    EXPECT_NEAR(json_number(result, "stderr"), 0.08, 0.03);
  }
  EXPECT_EQ(solve("s", "dimension = 2\nlower = 0\nupper = 3\nbudget = 300").find("stderr"),
            std::string::npos);
}

TEST_F(MinimizeAnswer, EndsAtAnOptimumNeitherByLuckNorByASmallScale) {
  const std::string problem = "dimension = 3\nlower = -5\nupper = 5\nbudget = 1000\noptimum = 0";
  for (const std::string scale : {"1", "1e-12"}) {
    const std::string result = solve(scale + " * s", problem);
    EXPECT_NEAR(json_number(result, "x"), 1, 1e-3);
    EXPECT_LT(json_number(result, "evaluations"), 600);
  }
  for (int seed = 0; seed < 5; ++seed) {
    const std::string noise =
        fmt::format("globals().setdefault('r', random.Random({})).gauss(0, 1)", seed);
    EXPECT_EQ(json_number(solve("s + " + noise, problem), "evaluations"), 1000);
  }
}

TEST_F(MinimizeAnswer, SaysHowManyPointsFailedAndWhy) {
  write_model("s if x[0] > -3 else (open('failed', 'a').write('\\n'), 'mesh error')[1]");
  write_model_problem(2, 200, "failures = 'worst'\nretries = 0\nstart = [-4, 0]");
  const Ending ending = run("cmatune minimize p.toml --json --output p.h5");
  const int failed = lines_in("failed");
  EXPECT_GT(failed, 0);
  EXPECT_EQ(json_number(ending.out, "failed"), failed);
  EXPECT_NE(ending.err.find(fmt::format("{} of 200 points failed", failed)), std::string::npos);
  EXPECT_NE(ending.err.find("mesh error"), std::string::npos) << ending.err;
  EXPECT_EQ(succeed("cmatune minimize p.toml --json --output p.h5"), ending.out);
  EXPECT_EQ(succeed("$ranks 3 cmatune minimize p.toml --json"), ending.out);
}

}  // namespace
}  // namespace cmatune::test
