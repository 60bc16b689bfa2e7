// Where `auto` enters an experiment.
#include <fmt/format.h>

#include <algorithm>

#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/named_spaces.hpp"
#include "experiment/refusal.hpp"

namespace cmatune::test {
namespace {

Experiment users(std::string_view more, int dimension = 3, int format = kFormatVersion) {
  return parse_experiment(
      fmt::format("[[problem]]\ncommand = ['f']\ndimension = {}\nlower = 0\nupper = 1\n"
                  "budget = 300\n{}",
                  dimension, more),
      "x.toml", format);
}

Space tuners_space(const Experiment& experiment) {
  return experiment.target->space_for(experiment.space, *experiment.problems.front().own);
}

const Domain& domain_of(const Space& space, std::string_view name) {
  return space.entries[cma_schema().find(name)->index].domain;
}

TEST(AutoInExperiments, AUsersObjectiveIsTunedOverAllModulesFromItsOwnAuto) {
  const Experiment experiment = users("batch = 8");
  EXPECT_EQ(entries_of(experiment.space), entries_of(extended_space()));
  EXPECT_EQ(experiment.tuners, std::vector<std::string>{"local"});
  const Space space = tuners_space(experiment);
  const Configuration automatic =
      experiment.target->automatic(*experiment.problems.front().own).value();
  EXPECT_TRUE(space.first == std::vector{automatic});
  EXPECT_FALSE(space.first == tuners_space(users("")).first);
  EXPECT_EQ(describe(domain_of(space, "batch")), "8");
}

TEST(AutoInExperiments, BbobAndFormat1KeepThePapersSpaceAndTuner) {
  for (const Experiment& experiment :
       {with_problem(""), users("", 3, 1), users("[space]\nbase = 'paper'")}) {
    EXPECT_EQ(entries_of(experiment.space), entries_of(paper_space()));
    EXPECT_EQ(experiment.tuners, std::vector<std::string>{"cmawm"});
    EXPECT_TRUE(tuners_space(experiment).first.empty());
  }
  EXPECT_TRUE(tuners_space(users("[space]\nbase = 'extended'", 3, 1)).first.empty());
}

TEST(AutoInExperiments, TheFullModelIsInTheRangeUpTo12Variables) {
  const Value full = static_cast<int>(Surrogate::full);
  EXPECT_TRUE(domain_of(users("", 12).space, "surrogate").contains(full));
  EXPECT_FALSE(domain_of(users("", 13).space, "surrogate").contains(full));
  EXPECT_TRUE(
      domain_of(users("[space]\nsurrogate = 'full'", 13).space, "surrogate").contains(full));
}

TEST(AutoInExperiments, TheStartKeepsToWhatTheUserGave) {
  const Space space = tuners_space(
      users("[space]\nlambda = [300, 400]\nsigma0 = { min = 3, max = 4 }\nelitist = true\n"
            "first = [{ lambda = 5 }]"));
  ASSERT_EQ(space.first.size(), 2);
  const Settings start = settings_of(space.first[0]);
  EXPECT_GE(start.lambda, 300);
  EXPECT_EQ(start.sigma0, 3);
  EXPECT_TRUE(start.elitist);
  EXPECT_EQ(start.surrogate, Surrogate::none);
  EXPECT_EQ(settings_of(space.first[1]).lambda, 5);
}

TEST(AutoInExperiments, EachOfSeveralDimensionsRunsItsOwn) {
  const Experiment experiment = parse_experiment(
      "[[problem]]\nfunctions = [8]\ndimension = [2, 50]\nbudget = 150\ninstances = [1]\nruns = 1",
      "x.toml");
  const CaseSet& cases = *experiment.problems.front().own;
  const Stream stream(1);
  const RunResults pooled = cases.make_scorer()->run(
      {experiment.target->automatic(cases).value(), stream, {0, 2}}, [] {});
  for (int run = 0; const Problem& problem : cma_problems(cases)) {
    const RunResults alone = CmaCases(problem).make_scorer()->run(
        {configuration_of(auto_settings(problem)), stream.child(problem.dimension), {0, 1}}, [] {});
    EXPECT_EQ(pooled.final_values[run++], alone.final_values[0]);
  }
}

TEST(AutoInExperiments, TheBatchIsCheckedAndCannotChange) {
  expect_refused("batch = 0", {"batch is 0", "1 to 4096"});
  expect_refusal([] { check_extension(users(""), users("batch = 2")); }, {"batch", "made with 1"});
}

}  // namespace
}  // namespace cmatune::test
