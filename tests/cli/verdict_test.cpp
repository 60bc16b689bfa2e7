// What `tune` says of its result, and which settings a results file gives.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <regex>

#include "cli/objective_fixture.hpp"

namespace cmatune::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kTuneTrials = "cmatune tune e.toml --output r.h5";

class Verdict : public ObjectiveTest {
 protected:
  /// Writes e.toml. A problem's name decides its streams, so each is a trial of its own.
  void write_trials(int problems, const std::string& keys, const std::string& tuning) {
    std::string text;
    for (int i = 0; i < problems; ++i) {
      text += fmt::format(
          "[[problem]]\nname = 'p{}'\nfunctions = [1]\ninstances = [1]\ndimension = 2\n"
          "budget = 30\nruns = 4\n{}\n",
          i, keys);
    }
    folder_.write("e.toml", text + "[tuning]\ntraces = 'candidates'\n" + tuning);
  }

  /// How many matches there are. The first group of each, less the second, must be the third.
  static int expect_differences(const std::string& text, const std::string& pattern,
                                std::array<int, 3> groups = {1, 2, 3}) {
    const std::regex expression(pattern);
    int count = 0;
    for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end;
         ++match, ++count) {
      const auto steps = [&](int i) { return std::lround(1e4 * std::stod(match->str(groups[i]))); };
      EXPECT_EQ(steps(0) - steps(1), steps(2)) << match->str();
    }
    return count;
  }
};

TEST_F(Verdict, FiguresThatStandTogetherAddUp) {
  for (const int repetitions : {1, 3}) {
    write_trials(6, "test_instances = [2]",
                 fmt::format("evaluations = 20\nvalidations = 5\ntuners = ['cmawm', 'random']\n"
                             "repetitions = {}",
                             repetitions));
    const std::string text = succeed("rm -f r.h5 && " + std::string(kTuneTrials));
    EXPECT_EQ(
        expect_differences(
            text, R"(validated AUC +(\S+)\s+default AUC +(\S+)\n.*\n +gain over default +(\S+))"),
        12);
    EXPECT_EQ(
        expect_differences(
            text, R"(validated AUC +(\S+)\n.*\n +auto AUC +(\S+)\n.*\n +gain over auto +(\S+))"),
        12);
    EXPECT_EQ(expect_differences(text, R"(\d/\d +\S+ +(\S+) +(\S+) +(\S+))"), 24);
    const std::string page = succeed("cmatune report r.h5 --output - | grep -v svg");
    EXPECT_EQ(expect_differences(page, R"(<b>([\d.]+)</b></td><td>([\d.]+)</td><td>([^<]+))"), 12);
    const auto cards = [&](const std::string& over, const std::string& rival) {
      const std::string pattern = fmt::format(
          R"(<strong>([^<]+).*over {}.*\n.*AUC <b>([\d.]+)</b>.*?, {} (\d\.\d+))", over, rival);
      return expect_differences(page, pattern, {2, 3, 1});
    };
    EXPECT_EQ(cards("auto", "auto") + cards("the default", "default"), 12);
  }
}

TEST_F(Verdict, TheHeadlineIsTheConfirmationsAndFollowsTheWinner) {
  const auto tune = [&](int repetitions, const std::string& launcher, const std::string& file) {
    write_trials(1, "test_instances = [2]",
                 fmt::format("evaluations = 20\nvalidations = 5\nrepetitions = {}", repetitions));
    return succeed(fmt::format("{} cmatune tune e.toml --output {}", launcher, file));
  };
  tune(1, "", "r.h5");
  EXPECT_THAT(tune(2, "", "r.h5"), testing::ContainsRegex("settings by cmawm, repetition [01],"));
  const std::string summary = tune(30, "", "r.h5");
  EXPECT_THAT(summary, Not(testing::ContainsRegex("settings by cmawm, repetition [01],")));
  tune(30, "$ranks 3", "fresh.h5");
  expect_same_results("r.h5", "fresh.h5");
  EXPECT_EQ(succeed("h5diff r.h5 fresh.h5 /confirmation"), "");

  const std::string mean = succeed(
      "h5dump -y -m %.17g -o aucs -d confirmation/p0/auc r.h5 >/dev/null && "
      R"(awk '$1 { sum += $1; ++n } END { printf "%.4f", sum / n }' aucs)");
  EXPECT_THAT(summary, HasSubstr("On fresh runs\n    validated AUC     " + mean));
  EXPECT_THAT(succeed("cmatune report r.h5 --output -"), HasSubstr("AUC <b>" + mean));
  EXPECT_THAT(succeed("cmatune export r.h5 --format toml --output -"), HasSubstr("AUC " + mean));
  EXPECT_NEAR(json_number(succeed("cmatune show r.h5 --json"), "mean_auc"), std::stod(mean), 5e-5);
}

TEST_F(Verdict, SettingsThatLostAreNotHandedOut) {
  write_experiment("evaluations = 5\n[space]\nsigma0 = 1e-9\nthreshold = false\ncs = 1e-9");
  EXPECT_THAT(succeed(kTuneTrials), HasSubstr("The tuned settings lost to the"));
  succeed("cmatune export r.h5 --format toml --output tuned.toml");
  EXPECT_THAT(folder_.read("tuned.toml"), HasSubstr("# The tuned settings lost to the"));
  const std::string minimize = "cmatune minimize e.toml --json";
  const bool use_auto =
      succeed("cmatune show r.h5 --json").find(R"("use": "auto")") != std::string::npos;
  EXPECT_EQ(succeed(minimize + " --settings r.h5"),
            succeed(minimize + (use_auto ? " --settings auto" : " --settings default")));
  EXPECT_EQ(succeed(minimize + " --settings r.h5"), succeed(minimize + " --settings tuned.toml"));
  succeed("sed '1,/^# The tuned settings:/d; s/^# //' tuned.toml >lost.toml");
  EXPECT_NE(succeed(minimize + " --settings r.h5"), succeed(minimize + " --settings lost.toml"));
}

TEST_F(Verdict, TheTargetsOfHeldOutInstancesAreStored) {
  write_problem(kLibrary +
                "name = 'own'\n"
                "instances = [1]\ntest_instances = [9]\noptimum = { 1 = 10, 9 = 90 }\n"
                "targets = [2, 1]\nruns = 1\n[tuning]\nevaluations = 1\nvalidations = 1");
  succeed("OBJECTIVE=bowl cmatune tune p.toml --output p.h5");
  EXPECT_EQ(succeed("h5dump -y -o values -d targets/own p.h5 >/dev/null; tr -d ' \\n' <values"),
            "12,11,92,91");
}

}  // namespace
}  // namespace cmatune::test
