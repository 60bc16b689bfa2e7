// strace shows the program's system calls, and makes them fail as some file systems do.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cli/program.hpp"

namespace cmatune {
namespace {

/// The parameter is a command that writes an output.
class FileSystem : public test::ProgramTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    write_experiment("evaluations = 18");
    if (run("strace -o /dev/null true").status != 0) GTEST_SKIP() << "strace does not work here";
  }

  static std::string job() { return fmt::format("cmatune {} e.toml --output r.h5", GetParam()); }

  /// LeakSanitizer cannot work under a tracer.
  static std::string traced(const std::string& options, const std::string& command) {
    return fmt::format("ASAN_OPTIONS=detect_leaks=0 strace -f -y -o calls {} {}", options, command);
  }

  /// So that the job extends its output.
  void raise_budget() {
    const bool tunes = std::string_view(GetParam()) == "tune";
    write_experiment(tunes ? "evaluations = 36" : "", tunes ? 100 : 200);
  }
};

TEST_P(FileSystem, NeedsNoFlock) {
  for (const std::string error : {"ENOLCK", "524"}) {
    const std::string failing = "-e trace=flock -e inject=flock:error=" + error;
    write_experiment("evaluations = 18");
    succeed("rm -f r.h5; " + traced(failing, job()));
    raise_budget();
    succeed(traced(failing, job()));
    EXPECT_THAT(folder_.names(), testing::ElementsAre("calls", "e.toml", "r.h5"));
  }
}

TEST_P(FileSystem, WithoutFcntlLocksSaysWhatToDoAndLeavesNothing) {
  for (const std::string error : {"ENOSYS", "ENOLCK"}) {
    expect_refusal(traced("-P \"$(pwd -P)/r.h5.journal\" -e inject=fcntl:error=" + error, job()),
                   "Choose an --output on another file system");
    EXPECT_THAT(folder_.names(), testing::ElementsAre("calls", "e.toml"));
  }
}

TEST_P(FileSystem, SyncsTheJournalsFolderBeforeItsFirstRecord) {
  succeed(traced("-e trace=openat,fsync,pwrite64", job()));
  const std::string calls = folder_.read("calls");
  const std::size_t made = calls.find("r.h5.journal\", O_RDWR|O_CREAT");
  const std::size_t written = calls.find("r.h5.journal>, \"cmatune journal");
  ASSERT_LT(made, written);
  ASSERT_NE(written, std::string::npos);
  EXPECT_THAT(calls.substr(made, written - made),
              testing::ContainsRegex("fsync\\([0-9]+<" + canonical(folder_.path()).string() + ">"));
}

TEST_P(FileSystem, PrivateResultsStayPrivateWhileTheyAreExtended) {
  succeed("umask 022; " + job() + " && chmod 440 r.h5");
  raise_budget();
  // Killed at its first write of the new file.
  run("umask 022; " +
      traced("-P \"$(pwd -P)/r.h5.partial\" -e inject=pwrite64:signal=KILL", job()));
  EXPECT_EQ(succeed("stat -c %a r.h5.journal r.h5.partial"), "640\n640\n");
  succeed("umask 022; " + job());
  EXPECT_EQ(succeed("stat -c %a r.h5*"), "440\n");
}

INSTANTIATE_TEST_SUITE_P(Commands, FileSystem, testing::Values("tune", "minimize"));

}  // namespace
}  // namespace cmatune
