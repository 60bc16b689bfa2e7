// A command with more instances than a thread keeps processes for.
#include <gtest/gtest.h>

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

}  // namespace
}  // namespace cmatune::test
