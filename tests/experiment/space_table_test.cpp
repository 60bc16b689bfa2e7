#include "experiment/refusal.hpp"
#include "support/cma_target.hpp"

namespace cmatune::test {
namespace {

Space space_from(const std::string& lines) { return with_problem("[space]\n" + lines).space; }

std::string entry_of(const Space& space, std::string_view name) {
  return describe(space.entries[find_parameter(name)->index]);
}

void expect_space_refused(const std::string& lines, std::initializer_list<std::string_view> parts) {
  expect_refused("[space]\n" + lines, parts);
}

TEST(SpaceTable, AnEntryReplacesThePapers) {
  const Space space = space_from(R"(
    lambda = { min = 4, max = 200, log = true }
    weights = ["equal", "default"]
    elitist = true
    c1 = "default"
    cs = [0.5, "default"]
    damping = { min = 1, max = 2, when = { lambda = { min = 10 }, elitist = true } })");
  EXPECT_EQ(entry_of(space, "lambda"), "{ min = 4, max = 200, log = true }");
  EXPECT_EQ(entry_of(space, "weights"), R"(["default", "equal"])");
  EXPECT_EQ(entry_of(space, "elitist"), "true");
  EXPECT_EQ(entry_of(space, "c1"), R"("default")");
  EXPECT_EQ(entry_of(space, "cs"), R"(["default", 0.5])");
  EXPECT_EQ(entry_of(space, "damping"),
            "{ min = 1, max = 2, when = { lambda = { min = 10, max = 4096 }, elitist = true } }");
  EXPECT_EQ(entry_of(space, "mu_ratio"), "[0.3, 0.5, 0.7]");
  EXPECT_EQ(tuned_parameters(space).size(), 14);
}

TEST(SpaceTable, ReadsBackWhatDescribePrints) {
  const Space extended = space_from("base = \"extended\"");
  EXPECT_EQ(entries_of(extended), entries_of(extended_space()));
  std::string lines;
  for (const Parameter& parameter : cma_schema().parameters) {
    lines.append(parameter.name).append(" = " + entry_of(extended, parameter.name) + '\n');
  }
  EXPECT_EQ(entries_of(space_from(lines)), entries_of(extended));
}

TEST(SpaceTable, StepsThroughWholeNumbers) {
  EXPECT_EQ(entries_of(space_from("lambda = { min = 4, max = 21, step = 2 }")),
            entries_of(paper_space()));
}

TEST(SpaceTable, TunesOneParameterOverTheDefaults) {
  const Space space = space_from("base = \"default\"\nsigma0 = { min = 0.1, max = 1 }");
  EXPECT_EQ(tuned_parameters(space), std::vector{find_parameter("sigma0")});
}

TEST(SpaceTable, FirstSettingsTakeFixedValuesAndOtherwiseDefaults) {
  const Space space = space_from("elitist = true\nfirst = [{}, { lambda = 50, elitist = false }]");
  EXPECT_EQ(space.first, with_first({}, {{.elitist = true}, {.lambda = 50}}).first);
  expect_refused("[tuning]\nevaluations = 1\n[[space.first]]\n[[space.first]]",
                 {"space.first holds 2 settings"});
}

TEST(SpaceTable, RefusesBadEntries) {
  expect_space_refused("lamda = 4", {"line 6", "did you mean lambda?"});
  expect_space_refused("base = \"all\"", {"space.base", "paper, extended, default"});
  expect_space_refused("c1 = { min = 0, max = 2 }", {"space.c1.max is 2", "from 0 to 1"});
  expect_space_refused("c1 = { min = 0.5, max = 0.1 }", {"space.c1", "not above the max"});
  expect_space_refused("c1 = { min = 0, max = 1, log = true }", {"min above 0"});
  expect_space_refused("c1 = { min = 0.1 }", {"min and max"});
  expect_space_refused("c1 = { min = 0, max = 1, step = 0.1 }", {"step only for whole numbers"});
  expect_space_refused("c1 = { values = [0.1], max = 1 }", {"unknown key \"max\""});
  expect_space_refused("lambda = [4, 4.5]", {"space.lambda is 4.5"});
  expect_space_refused("lambda = [4, 6, 4]", {"holds 4 twice"});
  expect_space_refused("lambda = []", {"one value or more"});
  expect_space_refused("weights = { min = 0, max = 1 }", {"default, equal, halving"});
  expect_space_refused("restart = \"ipopp\"", {"did you mean ipop?"});
  expect_space_refused("first = [{ c1 = 7 }]", {"space.first.c1 is 7"});
  expect_space_refused("base = \"default\"", {"space has nothing to tune"});
}

TEST(SpaceTable, RefusesConditionsThatCannotWork) {
  expect_space_refused("pairwise = [false, true]\nmirrored = false",
                       {"space.pairwise", "never matters", "mirrored is not false"});
  expect_space_refused("damping = { values = 2, when = { step_size = \"tpa\" } }",
                       {"never matters", "step_size is \"tpa\""});
  expect_space_refused("lambda = { values = [4, 8], when = { mirrored = true } }",
                       {"space.lambda", "do not depend on lambda"});
  expect_space_refused("cs = { values = 0.5, when = { cs = 0.5 } }", {"do not depend on cs"});
}

}  // namespace
}  // namespace cmatune::test
