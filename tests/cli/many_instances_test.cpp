// A command with more instances than a thread keeps processes for.
#include <gtest/gtest.h>

#include "cli/objective_fixture.hpp"
#include "problems/objective.hpp"
#include "scoring/scorer.hpp"
#include "support/folder.hpp"

namespace cmatune::test {
namespace {

/// Values are flat, so each run restarts several times. The file `log` gets a + for each start and
/// a - for each end.
Problem logging_problem(const Folder& folder, int instances) {
  const char* const script = R"sh(printf + >>log
    while read -r x y; do case $x in -*) echo {instance};; *) echo 0;; esac; done; printf - >>log)sh";
  UserObjective user{.source = {.words = {"sh", "-c", script}, .folder = folder.path()},
                     .box = {std::vector(2, Variable::real(-5, 5))}};
  for (int i = 1; i <= instances; ++i) user.instances.push_back(i);
  user.offsets.assign(instances, 0);
  return {.dimension = 2, .budget = 200, .targets = {10, 0.5, -1}, .user = user};
}

TEST(ManyInstances, EachInstanceTooManyCostsACandidateOneStart) {
  constexpr int kInstances = kMostProcesses + 3;
  const Folder folder;
  const Settings settings{.restart = Restart::bipop};
  const RunRange runs{0, 2 * kInstances};
  const auto scorer = make_scorer(logging_problem(folder, kInstances), Isa::portable);
  const RunResults first = scorer->run(settings, Stream(1), runs);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(scorer->run(settings, Stream(1), runs).hitting_times, first.hitting_times);
  }
  int starts = 0;
  int running = 0;
  for (const char event : folder.read("log")) {
    starts += event == '+' ? 1 : 0;
    running += event == '+' ? 1 : -1;
    ASSERT_LE(running, kMostProcesses);
  }
  EXPECT_EQ(starts, kInstances + 3 * 3);
}

using ManyInstancesJob = ObjectiveTest;

TEST_F(ManyInstancesJob, StartsGrowWithTheInstancesAndNotWithTheCandidates) {
  const std::string rest =
      "targets = [4e6, 1e6]\ninstances = '1-35'\nruns = 2\n"
      "[tuning]\nevaluations = 18\nvalidations = 2\n";
  write_problem(script("(( served++ )) || echo >>starts; bowl") + rest, 6);
  succeed("cmatune tune p.toml --output a.h5 --threads 1");
  // A generation, validation and confirmation, and the checks of the objective before them.
  EXPECT_LT(lines_in("starts"), 5 * 35);
  succeed("$ranks 2 cmatune tune p.toml --output b.h5");
  expect_same_results("a.h5", "b.h5");
}

}  // namespace
}  // namespace cmatune::test
