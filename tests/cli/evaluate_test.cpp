#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdio>
#include <sstream>
#include <string>

#include "problems/point_evaluator.hpp"

namespace cmatune {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct ScriptOutcome {
  int status;
  std::string printed;  ///< Both streams.
};

/// Runs a shell script in which `evaluate` is the command and `sphere` is its 2-D f1.
ScriptOutcome run_script(const std::string& script) {
  const std::string whole = "exec 2>&1; evaluate() { '" CMATUNE_PROGRAM
                            "' evaluate \"$@\"; }; "
                            "sphere() { evaluate --function 1 --dimension 2 --instance 1; }; " +
                            script;
  std::FILE* const pipe = popen(whole.c_str(), "r");
  std::string printed;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) printed += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WEXITSTATUS(status), printed};
}

ScriptOutcome sphere_of(const std::string& input) {
  return run_script("printf -- '" + input + "' | sphere");
}

TEST(Evaluate, PrintsSeventeenDigits) {
  const ScriptOutcome outcome = sphere_of("0.118 4.505\\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.printed, testing::MatchesRegex("111\\.[0-9]{14}\n"));
  EXPECT_NEAR(std::stod(outcome.printed), 111.55415028, 1e-12);
}

TEST(Evaluate, AnswersALongInputInOrderAndToTheBit) {
  constexpr int kLines = 30'000;
  std::vector<double> points;
  for (int i = 1; i <= kLines; ++i) points.insert(points.end(), {i / 1e4, -1.5, 2});
  const Problem problem{.dimension = 3, .bbob = {{21}, {7}}};
  const ScriptOutcome outcome = run_script(fmt::format(
      "seq {} | sed 's/$/e-4 -1.5 2/' | evaluate --function 21 --dimension 3 --instance 7",
      kLines));
  std::istringstream text(outcome.printed);
  std::vector<double> printed;
  for (double value = 0; text >> value;) printed.push_back(value);
  EXPECT_EQ(printed, PointEvaluator(problem, 0, active_isa())(points));
}

TEST(Evaluate, TakesMixturesAndMovedOptima) {
  // IOHexperimenter's own test has this value.
  EXPECT_NEAR(std::stod(run_script("echo 1 2 | evaluate --function ma-bbob --dimension 2").printed),
              3.521076347, 1e-8);
  const Problem moved{.dimension = 2, .bbob = {{24}, {1}, true}};
  EXPECT_EQ(
      std::stod(
          run_script("echo 1 2 | evaluate --function 24 --dimension 2 --optimum anywhere").printed),
      PointEvaluator(moved, 0, active_isa())(std::vector{1.0, 2.0})[0]);
}

TEST(Evaluate, AnswersEachLineWhileItsInputIsOpen) {
  // The second line arrives in two chunks, the last only after the first line's answer.
  const ScriptOutcome outcome = run_script(
      "cd \"$(mktemp -d)\"; mkfifo points values; sphere <points >values & "
      "exec 3>points 4<values; rm -r \"$PWD\"; "
      "printf '1 2\\r3' >&3; timeout 20 head -n 1 <&4 && "
      "printf ' 4\\n' >&3 && timeout 20 head -n 1 <&4");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.printed, sphere_of("1 2\\n3 4\\n").printed);
}

TEST(Evaluate, ReadsPointsAsPeopleSaveThem) {
  const std::string clean = sphere_of("1 -2.5\\n3 4\\n").printed;
  for (const std::string input :
       {"1 -2.5\\n3 4", "1 -2.5\\r\\n3 4\\r\\n", R"(\357\273\2771 -2.5\n3 4\n)",
        R"(\n  +1 \t -25E-1 \n\n3.\t4\n\n)", "1,-2.5\\n3, 4,\\n", "1;-2.5\\n3 ; 4\\n",
        "1 -2.5\\r3 4\\r", R"("1","-2.5"\n"3" "4"\n)", R"(1;-2,5\n;\n3|4\n)", R"(1\t-2,5\n3,\t4\n)",
        R"("1","-2,5"\n3,4\n)", R"(x1,x_2\n1,-2.5\n# the second\n3,4\n)"}) {
    EXPECT_EQ(sphere_of(input).printed, clean) << input;
  }
  EXPECT_EQ(sphere_of("").printed, "");
}

TEST(Evaluate, PassesNonFiniteCoordinatesOn) {
  EXPECT_EQ(sphere_of("nan 0\\n-nan 0\\n0 -inf\\n").printed, "nan\nnan\ninf\n");
}

TEST(Evaluate, NamesABadLineAfterAnsweringThoseBefore) {
  const std::string first = sphere_of("1 2\\n").printed;
  for (const auto& [line, message] : {std::pair{"1 two", "coordinate 2 is \"two\""},
                                      {"1", "the number of coordinates is 1; allowed: 2"},
                                      {"1 2 3", "the number of coordinates is 3; allowed: 2"},
                                      {"1,,2", "coordinate 2 is \"\""},
                                      {"1,5 2,5", "coordinate 2 is \"5 2\""},
                                      {"x y", "coordinate 1 is \"x\""},
                                      {"\"1 2", "a quote is opened"},
                                      {"1.000,5;2", "coordinate 1 is \"1.000,5\""}}) {
    const ScriptOutcome outcome = sphere_of(fmt::format("1 2\\n\\n{}\\n3 4\\n", line));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.printed, StartsWith(first + "cmatune: standard input, line 3: " + message));
  }
}

TEST(Evaluate, RefusesAHeaderThatMayMeanOtherColumns) {
  for (const std::string header : {"x2,x1", "id,x1", "x1,x2,note"}) {
    const ScriptOutcome outcome = sphere_of(header + "\\n1,2\\n");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.printed, HasSubstr("line 1: the header is \"" + header));
  }
}

TEST(Evaluate, RefusesAnEndlessLine) {
  const ScriptOutcome outcome = run_script("tr '\\0' 1 </dev/zero | sphere");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.printed, HasSubstr("line 1: the row is too long"));
}

TEST(Evaluate, RefusesOptionsOutOfRange) {
  for (const auto& [options, named] : {std::pair{"--function 25 --dimension 2", "--function"},
                                       {"--function 1-2 --dimension 2", "--function"},
                                       {"--function 1 --dimension 1", "--dimension"},
                                       {"--function 1 --dimension 101", "--dimension"},
                                       {"--function 1 --dimension 2 --instance 0", "--instance"}}) {
    const ScriptOutcome outcome = run_script(fmt::format("evaluate {} </dev/null", options));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.printed, testing::AllOf(HasSubstr(named), HasSubstr("allowed")));
  }
}

TEST(Evaluate, FailsIfItCannotWrite) {
  const ScriptOutcome outcome = run_script("echo 1 2 | sphere >/dev/full");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.printed, HasSubstr("cannot write standard output"));
}

}  // namespace
}  // namespace cmatune
