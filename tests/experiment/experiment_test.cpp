#include "cma/settings_file.hpp"
#include "cma_target/problem_options.hpp"
#include "experiment/refusal.hpp"
#include "simd/scalar.hpp"
#include "space/configuration_file.hpp"
#include "support/cma_target.hpp"
#include "tuning/coordinates.hpp"

namespace cmatune::test {
namespace {

Experiment from_text(std::string text) { return parse_experiment(std::move(text), "x.toml"); }

TEST(Experiment, FillsInTheDefaults) {
  const Experiment experiment = with_problem("");
  ASSERT_EQ(experiment.problems.size(), 1);
  const Problem expected{.name = "f20", .dimension = 2, .budget = 2000, .bbob = {{20}}};
  EXPECT_EQ(cma_problem(*experiment.problems[0].own), expected);
  EXPECT_FALSE(experiment.problems[0].held_out);
  EXPECT_EQ(experiment.tuners, std::vector<std::string>{"cmawm"});
  EXPECT_EQ(experiment.evaluations, 3000);
  EXPECT_EQ(entries_of(experiment.space), entries_of(paper_space()));
  EXPECT_EQ(experiment.text, kProblem);
}

TEST(Experiment, ReadsMixturesAndMovedOptima) {
  const TuningProblem moved =
      with_problem("optimum = 'Anywhere'\ntest_optimum = 'standard'").problems[0];
  EXPECT_EQ(moved.name, "f20 anywhere");
  EXPECT_TRUE(cma_problem(*moved.own).bbob.moved);
  EXPECT_FALSE(cma_problem(*moved.held_out).bbob.moved);
  const TuningProblem mixed =
      from_text(
          "[[problem]]\nfunctions = 'MA_BBOB'\ndimension = 3\nbudget = 9\ntest_functions = '1-24'")
          .problems[0];
  EXPECT_EQ(mixed.name, "ma-bbob");
  EXPECT_EQ(mixed.own->objective_text, "MA-BBOB");
  EXPECT_EQ(mixed.held_out->count(), 96);
  expect_refused("optimum = 3", {"optimum", "standard, anywhere"});
  expect_refused("test_optimum = 'standard'", {"test_optimum", "instance 1 of f20"});
  expect_refused("test_functions = [1, 'ma-bbob']", {"test_functions", "\"ma-bbob\" alone"});
  expect_refusal(
      [] {
        check_extension(with_problem("name = 'p'"),
                        with_problem("name = 'p'\noptimum = 'anywhere'"));
      },
      {"optimum of problem \"p\" is anywhere"});
}

TEST(Experiment, ReadsSeveralDimensions) {
  const std::string start = "[[problem]]\nfunctions = '1-2'\nbudget_per_dimension = 10\n";
  const Experiment experiment = from_text(start + "dimension = '2-3,10'\ntest_dimensions = 20");
  const TuningProblem& problem = experiment.problems[0];
  EXPECT_EQ(problem.own->size_text, "dimensions 2-3,10, budget 10 per dimension");
  EXPECT_EQ(problem.own->count(), 24);
  EXPECT_EQ(problem.held_out->size_text, "dimension 20, budget 200");
  EXPECT_NO_THROW(check_extension(
      experiment, from_text(start + "dimensions = [10, 3, 2]\ntest_dimensions = [20]")));
  expect_refusal(
      [&] {
        check_extension(experiment, from_text(start + "dimension = 2\ntest_dimensions = 20"));
      },
      {"dimension of problem", "is 2, but the results were made with 2-3,10"});
  expect_refused("test_dimensions = [2, 5]",
                 {"test_dimensions", "instance 1 of f20 in dimension 2"});
  expect_refused("test_dimensions = [5, 101]", {"test_dimensions", "from 2 to 100"});
  expect_refused("test_dimensions = '3-100'\ninstances = '1-200'", {"19600 cases"});
  expect_refused("dimensions = 3", {"give only one"});
  expect_refusal(
      [] { from_text("[[problem]]\ncommand = 'x'\ndimension = 2\ntest_dimensions = 3"); },
      {"test_dimensions is for BBOB"});
}

TEST(Experiment, PooledRunsAreThoseOfEachDimensionInAnyRange) {
  const SharedCases cases = from_text(
                                "[[problem]]\nfunctions = [1, 8]\ndimension = [2, 3, "
                                "7]\nbudget_per_dimension = 150\nruns = 2")
                                .problems[0]
                                .own;
  const auto scorer = cases->make_scorer();
  const RunResults all = scorer->run({{}, Stream(1), {0, 48}}, [] {});
  RunResults joined;
  for (const RunRange range : {RunRange{0, 1}, {1, 4}, {5, 43}})
    joined.append(scorer->run({{}, Stream(1), range}, [] {}));
  EXPECT_EQ(encode(joined), encode(all));
  const Score score = score_of(*cases, all);
  double mean = 0;
  for (int k = 0; const Problem& problem : cma_problems(*cases)) {
    const CmaCases alone(problem);
    const RunResults own =
        alone.make_scorer()->run({{}, Stream(1).child(problem.dimension), {0, 16}}, [] {});
    EXPECT_EQ(all.final_values[3 * 5 + k], own.final_values[5]);
    EXPECT_TRUE(std::equal(&own.hitting_times[5 * 81], &own.hitting_times[6 * 81],
                           &all.hitting_times[(3 * 5 + k) * 81]));
    EXPECT_NEAR(score.by_dimension.at(k++).value, score_of(alone, own).value, 1e-12);
    mean += score_of(alone, own).value / 3;
  }
  EXPECT_NEAR(score.value, mean, 1e-12);
}

TEST(Experiment, ReadsEveryKey) {
  const Experiment experiment = from_text(R"(seed = 9223372036854775807
    [[problem]]
    name = "</script><b>"
    functions = ["10-12", 1]
    dimension = 100
    budget_per_dimension = 1e3
    instances = "7,1-2"
    runs = 3
    targets = [0, 10, 0.5]
    test_instances = [3]
    [tuning]
    tuners = ["Random", "cmawm-default"]
    evaluations = 10
    repetitions = 4
    validations = 5
    traces = "candidates")");
  Problem expected{"</script><b>", 100, 100'000, 3, {{1, 10, 11, 12}, {1, 2, 7}}, {10, 0.5, 0}};
  EXPECT_EQ(experiment.seed, 9223372036854775807U);
  EXPECT_EQ(cma_problem(*experiment.problems[0].own), expected);
  expected.bbob.instances = {3};
  EXPECT_EQ(cma_problem(*experiment.problems[0].held_out), expected);
  EXPECT_EQ(experiment.tuners, (std::vector<std::string>{"random", "cmawm-default"}));
  EXPECT_EQ(experiment.evaluations, 10);
  EXPECT_EQ(experiment.repetitions, 4);
  EXPECT_EQ(experiment.validations, 5);
  EXPECT_EQ(experiment.traces, Traces::candidates);
}

TEST(Experiment, AcceptsAFileSavedOnWindowsAndAnyLetterCase) {
  const Experiment experiment =
      from_text("\xEF\xBB\xBF[Problem]\r\nFunctions = 20\r\nDIMENSION = 2.0\r\nbudget = 2_000\r\n");
  EXPECT_EQ(cma_problem(*experiment.problems[0].own),
            cma_problem(*with_problem("").problems[0].own));
}

TEST(Experiment, TargetGridsKeepTheirEndsAndTheDefaultsBits) {
  const auto targets = [](const char* line) {
    return cma_problem(*with_problem(line).problems[0].own).targets;
  };
  EXPECT_EQ(targets("targets = { max = 1e8, min = 1e-8, per_decade = 5 }"), default_targets());
  EXPECT_EQ(targets("targets = { max = 100 }").size(), 51);
  EXPECT_EQ(targets("targets = { max = 30, min = 0.5, per_decade = 1 }"),
            (std::vector<double>{30, 10, 1, 0.5}));
  EXPECT_EQ(targets("targets = { max = 2, min = 2 }"), std::vector<double>{2});
}

TEST(Experiment, NamesFileLineKeyValueAndWhatIsAllowed) {
  expect_refused("runs = 0",
                 {"x.toml, line 5: problem.runs is 0; allowed: a whole number from 1 to 1000000"});
  expect_refused("runs = 2.5", {"runs is 2.5"});
  expect_refused("runs = nan", {"runs is nan"});
  expect_refused("runs = \"25\"", {"runs is \"25\"", "without quotes"});
  expect_refused("runs = 2024-01-01", {"runs is a date"});
  expect_refused("rnus = 1\n", {"line 5", "unknown key \"rnus\" in problem", "allowed: name,"});
  expect_refused("[tuning]\nevalutions = 1", {"line 6", "did you mean evaluations?"});
  expect_refused("[tuning]\ntuners = [\"cmaes\"]", {"tuning.tuners is \"cmaes\"", "cmawm-default"});
  expect_refused("[tuning]\ntuners = []", {"tuning.tuners is []"});
  expect_refused("[tuning]\ntraces = true", {"traces is true", "runs, candidates"});
  expect_refused("name = \"\"", {"problem.name"});
  expect_refused("instances = [0]", {"instances is [0]", "from 1 to"});
  expect_refused("instances = \"4-1\"", {"instances is \"4-1\""});
  expect_refused("targets = [1, -1]", {"targets is -1"});
  expect_refused("targets = { min = 1e9 }", {"targets is { min = 1000000000 }"});
  expect_refused("runs 3", {"x.toml, line 5", "\"runs 3\" is not valid TOML"});
  expect_refusal([] { from_text(""); }, {"x.toml: the file lacks the key problem"});
  expect_refusal([] { from_text("[[problem]]\nfunctions = [25]"); }, {"[25]", "from 1 to 24"});
  expect_refusal([] { from_text("[[problem]]\nfunctions = 1"); }, {"line 1", "key dimension"});
}

TEST(Experiment, RefusesDuplicates) {
  expect_refused("budget = 3", {"line 5", "budget"});
  expect_refused("Budget = 3", {"Budget is given twice"});
  expect_refused("budget_per_dimension = 3", {"stands beside budget"});
  expect_refused("instances = [1, \"1-3\"]", {"holds 1 twice"});
  expect_refused("targets = [1, 1.0]", {"each target once"});
  expect_refused("[tuning]\ntuners = [\"random\", \"RANDOM\"]", {"each tuner once"});
  expect_refused(kProblem, {"line 5", "repeats the name \"f20\""});
}

TEST(Experiment, RefusesSizesPastItsLimits) {
  expect_refused("instances = \"1-10000000\"", {"10000 numbers at most"});
  expect_refused("runs = 250001", {"4 cases", "1000000 runs"});
  expect_refused("targets = { per_decade = 100 }", {"1000 targets at most"});
  std::string many = "[tuning]\nrepetitions = 10000\n";
  for (int i = 1; i <= 20; ++i) {
    many += "[[problem]]\nfunctions = 1\ndimension = 2\nbudget = 9\nname = 'p" + std::to_string(i) +
            "'\n";
  }
  expect_refused(many, {"repetitions is 10000", "200000 in all"});
  expect_refused("[tuning]\nevaluations = 1000001", {"from 1 to 1000000"});
  expect_refused("[tuning]\ntuners = \"tpe\"\nevaluations = 1e6", {"100000 at most", "tpe"});
}

TEST(Experiment, TestCasesMustBeUnseen) {
  EXPECT_TRUE(with_problem("test_functions = [21]").problems[0].held_out);
  expect_refused("test_instances = [4, 5]", {"test_instances", "instance 4 of f20"});
  expect_refused("test_functions = [20, 21]", {"test_functions", "instance 1 of f20"});
}

TEST(Experiment, SaysWhyAFileCannotBeRead) {
  expect_refusal([] { read_experiment(CMATUNE_SOURCE_DIR "/absent.toml"); }, {"No such file"});
  expect_refusal([] { read_experiment(CMATUNE_SOURCE_DIR); }, {"Is a directory"});
}

TEST(Experiment, TheExamplesAreValid) {
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(CMATUNE_SOURCE_DIR "/jobs")) {
    if (entry.path().extension() != ".toml") continue;
    ++examples;
    EXPECT_NO_THROW(read_experiment(entry.path())) << entry.path();
  }
  EXPECT_GT(examples, 0);
}

TEST(ProblemOptions, ShareTheFilesLimits) {
  const Problem expected{"f1,3,7-9", 5, 10'000, 25, {{1, 3, 7, 8, 9}, {1, 2, 3, 4}}};
  EXPECT_EQ(cma_problem(*problem_from_options({"1,3, 7-9", "5", "1e4"}).own), expected);
  expect_refusal([] { problem_from_options({"25", "2", "1"}); }, {"--function is 25", "1 to 24"});
  expect_refusal([] { problem_from_options({"1", "1", "1"}); }, {"--dimension is 1", "2 to 100"});
  expect_refusal([] { problem_from_options({"1", "2", "many"}); }, {"--budget is \"many\""});
  expect_refusal([] { problem_from_options({"1", "2", "1", "1,"}); }, {"--instances is \"1,\""});
}

TEST(SettingsFile, ReadsBackExactlyWhatItWrote) {
  EXPECT_EQ(parse_settings(format_configuration(cma_schema(), {}), "s.toml"), Settings{});
  const Coordinates coordinates(extended_space());
  Random random(Stream(1));
  std::vector<double> point(coordinates.size());
  for (int i = 0; i < 200; ++i) {
    for (double& position : point) position = random.uniform();
    const Configuration drawn = coordinates.configuration_at(point);
    ASSERT_EQ(parse_settings(format_configuration(cma_schema(), drawn), "s.toml"),
              settings_of(drawn));
  }
}

TEST(SettingsFile, RefusesWhatIsNoSetting) {
  expect_refusal([] { parse_settings("lamda = 4", "s.toml"); }, {"s.toml, line 1", "mean lambda?"});
  expect_refusal([] { parse_settings("", "s.toml"); }, {"s.toml", "is empty"});
  expect_refusal([] { parse_settings("c1 = 2", "s.toml"); }, {"c1 is 2", "from 0 to 1"});
  expect_refusal([] { parse_settings("active = 2", "s.toml"); }, {"active is 2", "true or false"});
}

}  // namespace
}  // namespace cmatune::test
