// The variables stand in for srun; tests/jobs/slurm_test.sh has the real one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cli/objective_fixture.hpp"
#include "parallel/pool.hpp"
#include "storage/results.hpp"

namespace cmatune {
namespace {

using testing::HasSubstr;

class UnderALauncher : public test::ObjectiveTest {
 protected:
  UnderALauncher() { write_experiment("evaluations = 18"); }

  int threads_of(const std::string& file) {
    return Results(folder_ / file).overview().jobs.back().threads;
  }
};

TEST_F(UnderALauncher, CopiesThatMpiDoesNotJoinAreRefused) {
  for (const std::string command : {"tune e.toml --output r.h5", "minimize e.toml"}) {
    for (const int rank : {0, 1}) {
      expect_refusal(fmt::format("ASAN_OPTIONS=detect_leaks=0 PMI_RANK={} PMI_SIZE=2 cmatune {}",
                                 rank, command),
                     fmt::format("as rank {} of 2, but MPI found no other rank", rank));
    }
  }
  EXPECT_THAT(folder_.names(), testing::ElementsAre("e.toml"));
}

TEST_F(UnderALauncher, AShellThatIsTheOnlyRankRunsSeveralJobsOnAllItsCores) {
  succeed(
      "unset SLURM_CPUS_ON_NODE; $ranks 1 bash -c 'for f in a b; do cmatune tune e.toml --output "
      "$f.h5 || exit; done'");
  EXPECT_EQ(threads_of("a.h5"), available_cores());
  EXPECT_EQ(threads_of("b.h5"), available_cores());
}

TEST_F(UnderALauncher, AShellFromSrunRunsOnTheCoresThatItWasGranted) {
  // `set -m` gives each command a process group, as a terminal does.
  const std::string shell =
      "set -m; export SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_TASK_PID=$$ "
      "SLURM_PTY_PORT=4000; ";
  EXPECT_THAT(succeed(shell + "cmatune tune e.toml --dry-run; exit"), HasSubstr("is valid"));
  succeed(shell + "SLURM_CPUS_ON_NODE=1 cmatune tune e.toml --output one.h5; exit");
  EXPECT_EQ(threads_of("one.h5"), 1);
  succeed(shell + "SLURM_CPUS_ON_NODE=4 PMIX_RANK=0 cmatune tune e.toml --output four.h5; exit");
  EXPECT_EQ(threads_of("four.h5"), std::min(4, available_cores()));
}

TEST_F(UnderALauncher, ACommandSeesTheSlurmJobButNotItsStep) {
  write_problem(script("env >environment; bowl"), 6);
  succeed(
      "SLURM_JOB_ID=7 SLURM_LOCALID=0 SLURM_STEP_ID=0 SLURM_STEPID=0 SLURM_STEP_NUM_TASKS=1 "
      "SLURM_PMIX_MAPPING_SERV=x cmatune minimize p.toml --threads 1");
  EXPECT_EQ(succeed("grep -E '^SLURM_(JOB_ID|LOCALID|STEP|PMI)' environment | sort"),
            "SLURM_JOB_ID=7\nSLURM_LOCALID=0\n");
}

}  // namespace
}  // namespace cmatune
