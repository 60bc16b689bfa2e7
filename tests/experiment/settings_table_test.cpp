#include "cma_target/settings_table.hpp"

#include <sstream>

#include "experiment/refusal.hpp"
#include "input/csv.hpp"
#include "simd/scalar.hpp"
#include "support/cma_target.hpp"

namespace cmatune::test {
namespace {

using Cells = std::vector<std::string>;

std::vector<Settings> rows_of(const std::string& text) {
  std::istringstream input(text);
  SettingsTable table(input, "t.csv");
  std::vector<Settings> rows;
  while (const auto row = table.next()) rows.push_back(settings_of(row->settings));
  return rows;
}

void expect_table_refused(const std::string& text, std::initializer_list<std::string_view> parts) {
  expect_refusal([&] { rows_of(text); }, parts);
}

TEST(SettingsTable, ReadsEveryWayOfSavingOneTable) {
  const std::vector<Settings> expected{{.lambda = 10, .mu_ratio = 0.3, .active = true},
                                       {.mu_ratio = 0.7}};
  for (const char* text : {
           "lambda,mu_ratio,active\n10,0.3,true\n,0.7,false\n",
           "\xEF\xBB\xBFlambda,mu_ratio,active\r\n10,0.3,true\r\n,0.7,false",
           "lambda,mu_ratio,active\r10,0.3,true\r,0.7,false\r",
           "lambda;mu_ratio;active\n10;0,3;TRUE\n;0,7;FALSE\n",
           "lambda\tmu_ratio\tactive\n10\t0,3\t1\n\t0.7\t0\n",
           "sep=:\nlambda:mu_ratio:active\n10:0.3:yes\ndefault:0.7:no\n",
           "\"lambda\",\"mu_ratio\",\"active\"\n\"10\",\"0,3\",\"true\"\n\"\",\"0,7\",\"\"\n",
           " Lambda , Mu Ratio , ACTIVE \n 10 , 3E-01 , True \n , .7 , False \n",
           ("My settings; 2nd try,,\nMade on,2024-01-02,\n,,\nlambda,mu_ratio,active\n\n"
            "10,0.3,true\n,,\n# the other one\n,0.7,false\n\n"),
           ",lambda,mu_ratio,active\n0,10.0,0.3,True\n1,,0.7,False\n",
           "```csv\nlambda,mu_ratio,active\n10,0.3,true\n,0.7,false\n```\n",
           "lambda,mu_ratio,active,,\n10,0.3,true,,\n,0.7,false,\n",
           "lambda,mu_ratio,active\n10,0.3,true\nlambda,mu_ratio,active\n,0.7,false\n",
           "Notes,lambda,mu_ratio,active\n\"two\nlines, \"\"a\"\"\",10,0.3,true\n#2,,0.7,false\n",
       }) {
    EXPECT_EQ(rows_of(text), expected) << text;
  }
}

TEST(SettingsTable, ReadsASingleColumn) {
  EXPECT_EQ(rows_of("sigma0\n0,5\n\n\"\"\n"), (std::vector<Settings>{{.sigma0 = 0.5}, {}}));
  EXPECT_EQ(rows_of("lambda,\n8,\n"), std::vector<Settings>{{.lambda = 8}});
  EXPECT_EQ(rows_of("lambda\n4.000\n"), std::vector<Settings>{{.lambda = 4}});
}

TEST(SettingsTable, ReadsSeparatedThousands) {
  EXPECT_EQ(rows_of("lambda;damping\n1.200;1,500\n1,200;1,5\n1\u00A0200;1.5\n"),
            std::vector<Settings>(3, {.lambda = 1200, .damping = 1.5}));
}

TEST(SettingsTable, KeepsItsColumnsForTheEcho) {
  std::istringstream input("Config ID;Sigma0\n1,5;0,25\n");
  SettingsTable table(input, "t.csv");
  EXPECT_EQ(table.columns(), (Cells{"Config ID", "Sigma0"}));
  EXPECT_EQ(table.next().value_or(SettingsRow{}).cells, (Cells{"1,5", "0.25"}));
}

TEST(SettingsTable, TellsOfSkippedRowsThatMayHaveBeenMeant) {
  std::istringstream input(
      "name,tuner,c1\nsum,,0.7\nsum,race,0.6\n# old, and worse\nGrand Total:,,1.3\n# it's \"new, "
      "too\n");
  Cells notices;
  SettingsTable table(input, "t.csv", [&](const std::string& text) { notices.push_back(text); });
  EXPECT_TRUE(table.next());
  EXPECT_TRUE(table.next());
  EXPECT_FALSE(table.next());
  ASSERT_EQ(notices.size(), 3);
  EXPECT_TRUE(notices[0].starts_with("t.csv, line 4") && notices[0].ends_with("as a comment"));
  EXPECT_TRUE(notices[1].starts_with("t.csv, line 5: skipped"));
  EXPECT_EQ(rows_of("c1,note\n# 0.5,off for now\n"), std::vector<Settings>{});
}

TEST(SettingsTable, NeverGuesses) {
  expect_table_refused("c1,lamda\n0.1,4\n", {"t.csv, line 1", "\"lamda\"", "mean lambda?"});
  expect_table_refused("lamda\n4\n", {"did you mean lambda?"});
  expect_table_refused("c1,popsize\n0.1,4\n", {"unknown column \"popsize\""});
  expect_table_refused("c1,C1\n0.1,0.2\n", {"c1 appears twice"});
  expect_table_refused("c1,cc\n\n0,1,0,2\n", {"line 3", "4 cells", "with a point"});
  expect_table_refused("c1,cc\n0.1\n", {"line 2", "1 cells"});
  expect_table_refused("c1,,cc\n0,1,0.2\n", {"column 2", "no name"});
  expect_table_refused("lambda;c1\n1.000;0,5\n", {"can mean 1 or 1000"});
  expect_table_refused("damping,c1\n\"1,000\",0.5\n", {"can mean 1 or 1000"});
  expect_table_refused("c1\n1.5\n", {"line 2: c1 is 1.5; allowed: a number from 0 to 1"});
  expect_table_refused("c1\nnan\n", {"c1 is nan"});
  expect_table_refused("note,c1\n\"open,0.1\nb,0.2\n", {"line 2", "never closed"});
  expect_table_refused("0.1,4\n0.2,6\n", {"line 1", "no header"});
  expect_table_refused("", {"no header"});
  expect_table_refused(std::string("\xFF\xFE"
                                   "c\0001\0",
                                   6),
                       {"UTF-8"});
  expect_table_refused("c1\n" + std::string(100'001, '0'), {"too long"});
}

TEST(SettingsTable, ReadsNothingPastTheRowItGives) {
  for (const char* text : {"c1\n0.5\n0.25", "c1\r0.5\r0.25"}) {
    std::istringstream input(text);
    SettingsTable table(input, "pipe");
    EXPECT_EQ(input.tellg(), 3);
    EXPECT_TRUE(table.next());
    EXPECT_EQ(input.tellg(), 7);
  }
}

TEST(CsvCell, KeepsFormulasAsTextAndNumbersAsNumbers) {
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell("@a,b"), "\"'@a,b\"");
  EXPECT_EQ(csv_cell("-1.5"), "-1.5");
  EXPECT_EQ(csv_cell(""), "");
}

TEST(CsvCell, SplitsBackIntoTheSameText) {
  constexpr std::string_view kLetters = "a ,;\"\n\t";
  Random random(Stream(1));
  for (int i = 0; i < 500; ++i) {
    std::string text = "x";
    for (int n = random.below(8); n > 0; --n) text += kLetters[random.below(kLetters.size())];
    text += random.below(2) == 0 ? '"' : 'y';
    Cells cells;
    ASSERT_TRUE(split_cells(csv_cell(text) + ",z", ',', cells));
    ASSERT_EQ(cells, (Cells{text, "z"}));
  }
}

}  // namespace
}  // namespace cmatune::test
