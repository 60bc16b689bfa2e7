#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cli/program.hpp"
#include "cma_target/cma_cases.hpp"
#include "scoring/scorer.hpp"
#include "target/score.hpp"

namespace cmatune {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

class ScoreCommand : public test::ProgramTest {
 protected:
  const std::string score_ = "cmatune score --function 1-2,8 --dimension 2 --budget 50 --runs 2 ";
};

TEST_F(ScoreCommand, PrintsTheScorersResultAfterTheInputColumns) {
  const Problem problem{.dimension = 2, .budget = 50, .runs = 2, .bbob = {{1, 2, 8}}};
  std::string expected = "note,lambda,auc,stderr,evaluations\n";
  for (const int row : {0, 1}) {
    const Settings settings{.lambda = row == 0 ? std::optional(9) : std::nullopt};
    const RunResults results =
        make_scorer(problem)->run(settings, Stream(4).child("score").child(row), {0, 24});
    const Score score = score_of(CmaCases(problem), results);
    expected += fmt::format("{},{},{},1200\n", row == 0 ? "\"a, b\",9" : "c,", score.value,
                            score.standard_error);
  }
  folder_.write("s.csv", "note,lambda\n\"a, b\",9\nc,\n");
  EXPECT_EQ(succeed(score_ + "--seed 4 s.csv"), expected);
  EXPECT_THAT(succeed(score_),
              MatchesRegex("auc,stderr,evaluations\n0\\.[0-9]+,0\\.[0-9]+,1200\n"));
}

TEST_F(ScoreCommand, NamesItsColumnAfterTheMeasure) {
  const Problem problem{
      .dimension = 2, .budget = 50, .runs = 2, .bbob = {{1, 2, 8}}, .measure = MeasureKind::final};
  const Score score = score_of(
      CmaCases(problem), make_scorer(problem)->run({}, Stream(1).child("score").child(0), {0, 24}));
  EXPECT_EQ(
      succeed(score_ + "--measure final"),
      fmt::format("final,stderr,evaluations\n{},{},1200\n", score.value, score.standard_error));
  folder_.write("s.csv", "lambda\n5\n");
  EXPECT_THAT(succeed(score_ + "--measure final s.csv | " + score_ + "--measure log_auc -"),
              HasSubstr(",log_auc,stderr,evaluations\n5,"));
  expect_refusal(score_ + "--measure ert", "log_auc");
}

TEST_F(ScoreCommand, SettingsGiveWhatARowLeavesOut) {
  folder_.write("s.toml", "lambda = 9\nelitist = true");
  const auto scores = [&](const std::string& rows, const std::string& options) {
    folder_.write("s.csv", "label,lambda,elitist\n" + rows);
    return succeed(score_ + options + " s.csv | cut -d, -f4-");
  };
  EXPECT_EQ(scores("a,,\nb,5,\nc,default,false\n", "--settings s.toml"),
            scores("a,9,true\nb,5,true\nc,,\n", ""));
  EXPECT_EQ(succeed(score_ + "--settings s.toml"), scores("a,9,true\n", ""));
  EXPECT_NE(succeed(score_ + "--settings auto"), succeed(score_ + "--settings default"));
  expect_refusal(score_ + "--settings none.h5", "none.h5");
  expect_refusal(score_ + "--budget-per-dimension 5", "either");
}

TEST_F(ScoreCommand, TellsOfSettingsFarFromWhatTheyWereTunedFor) {
  folder_.write(
      "e.toml",
      "[[problem]]\nfunctions = 1\ndimension = [4, 5]\nbudget_per_dimension = 30\nruns = 2\n"
      "[tuning]\nevaluations = 1\nvalidations = 1");
  succeed("cmatune tune e.toml --output r.h5 && cmatune export r.h5 --format toml --output x.toml");
  folder_.write(
      "r.toml",
      "\xEF\xBB\xBF# Tuned in dimensions 4-5, budget 30 per dimension.\r\nlambda = 9\r\n");
  for (const std::string file : {"r.h5", "x.toml", "r.toml"}) {
    const auto told = [&](const std::string& size) {
      const test::Ending ending =
          run(fmt::format("cmatune score --function 1 --settings {} {}", file, size));
      EXPECT_EQ(ending.status, 0) << ending.err;
      const std::size_t at = ending.err.find(
          file + ": The settings were tuned in dimensions 4-5, budget 30 per dimension");
      return at == std::string::npos ? "" : ending.err.substr(ending.err.find("auto in ", at) + 8);
    };
    EXPECT_EQ(told("--dimension 3,9 --budget-per-dimension 89"), "");
    EXPECT_EQ(told("--dimension 2,5,10 --budget-per-dimension 30"),
              "dimensions 2,10, budget 30 per dimension.\n");
    EXPECT_EQ(told("--dimension 5 --budget 450"), "dimension 5, budget 450.\n");
    EXPECT_EQ(told("--dimension 5 --budget 50"), "dimension 5, budget 50.\n");
  }
  folder_.write("p.toml", "[[problem]]\nfunctions = 1\ndimension = 20\nbudget = 600");
  EXPECT_THAT(run("cmatune minimize p.toml --settings r.toml").err,
              HasSubstr("auto in dimension 20"));
  folder_.write("r.toml", "# Tuned in dimension x, budget 5.\nlambda = 9");
  EXPECT_THAT(run("cmatune minimize p.toml --settings r.toml").err,
              testing::Not(HasSubstr("r.toml")));
}

TEST_F(ScoreCommand, ManyRowsAreTheSameOnAnyThreadsAndRanks) {
  succeed("(echo id,lambda; seq 9000 | awk '{ print $1 \",\" 2 + $1 % 9 }') >s.csv");
  const std::string quick = "cmatune score --function 1 --dimension 2 --budget 10 --runs 1 ";
  const std::string expected = succeed(quick + "s.csv --threads 1");
  EXPECT_THAT(expected, HasSubstr("\n9000,2,0."));
  EXPECT_TRUE(succeed("cat s.csv | " + quick + "- --threads 5") == expected);
  EXPECT_TRUE(succeed("$ranks 3 " + quick + "- <s.csv") == expected);
}

TEST_F(ScoreCommand, OneRowOfManyRunsIsTheSameWhenSplit) {
  const std::string many = "cmatune score --function 4 --dimension 2 --budget 100 --runs 3000";
  EXPECT_EQ(succeed(many + " --threads 1"), succeed(many + " --threads 7"));
}

TEST_F(ScoreCommand, AnswersEachRowWhileItsInputIsOpen) {
  for (const std::string launcher : {"", "$ranks 2 "}) {
    EXPECT_EQ(succeed("coproc { " + launcher + score_ + R"(-; }
      for row in lambda 5 6; do
        echo $row >&${COPROC[1]} && read -rt 30 answer <&${COPROC[0]} && echo ${answer%%,*}
      done
      job=$COPROC_PID; exec {COPROC[1]}>&-; wait $job)"),
              "lambda\n5\n6\n");
  }
}

TEST_F(ScoreCommand, AnswersALabelThatLooksLikeAComment) {
  folder_.write("s.csv", "label,lambda\n# 1,5\n# a remark\n# 2,6\n");
  EXPECT_EQ(succeed(score_ + "s.csv | cut -d, -f1,2"), "label,lambda\n# 1,5\n# 2,6\n");
}

TEST_F(ScoreCommand, SkipsARowOfTotalsAndSaysSo) {
  folder_.write("clean.csv", "label,lambda\na,5\nb,6\n");
  folder_.write("s.csv", folder_.read("clean.csv") + "Total,11\n");
  const test::Ending ending = run(score_ + "s.csv");
  EXPECT_EQ(ending.out, succeed(score_ + "clean.csv"));
  EXPECT_EQ(test::count_messages(ending), 1);
  EXPECT_THAT(ending.err, HasSubstr("s.csv, line 4: skipped \"Total,11\""));
}

TEST_F(ScoreCommand, ABadRowStopsAFileAtOnceAndAPipeWhenItComes) {
  folder_.write("s.csv", "lambda\n5\nmany\n6\n");
  expect_refusal(score_ + "s.csv", "many");
  expect_refusal(score_ + "none.csv", "none.csv");
  const test::Ending ending = run("cat s.csv | " + score_ + "-");
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.out, MatchesRegex("lambda,[a-z,]+\n5,[0-9.,]+\n"));
}

}  // namespace
}  // namespace cmatune
