#include "process/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace cmatune {
namespace {

/// TERM comes first, so that a launcher such as mpirun can end its own ranks.
constexpr const char* kReaperScript = R"sh(
trap '' HUP INT TERM USR1
read -r _
marked() { grep -lszxF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
left=$(marked "$1")
kill -TERM 0 $left
for pause in 0.002 0.01 0.05 0.1 0.2 0.3 0.5 0.5 0.5; do
  [ -n "$left" ] || break
  sleep $pause
  left=$(marked "$1")
done
[ -z "$left" ] || kill -KILL $left
[ -z "$2" ] || rm -rf -- "$2"
kill -KILL 0
)sh";

[[noreturn]] void throw_error(int number) {
  throw std::system_error(number, std::generic_category());
}

std::vector<char*> as_c_list(const std::vector<std::string>& texts) {
  std::vector<char*> list(texts.size() + 1);
  std::ranges::transform(texts, list.begin(),
                         [](auto& text) { return const_cast<char*>(text.c_str()); });
  return list;
}

/// MPI opens sockets that children would inherit.
std::vector<int> descriptors_beyond_the_standard() {
  std::vector<int> numbers;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int number = std::stoi(entry.path().filename());
    if (number > STDERR_FILENO) numbers.push_back(number);
  }
  return numbers;
}

void wait_for(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// Runs in the child of vfork, so it only makes system calls. Returns errno, if it returns.
int become(const Launch& launch, char* const* words, char* const* environment,
           const std::vector<int>& inherited) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_DFL);
  if (setpgid(0, launch.group) != 0 || dup2(launch.input, STDIN_FILENO) < 0 ||
      dup2(launch.output, STDOUT_FILENO) < 0 || dup2(launch.errors, STDERR_FILENO) < 0 ||
      chdir(launch.folder.c_str()) != 0) {
    return errno;
  }
  for (const int number : inherited) ::close(number);
  execvpe(words[0], words, environment);
  return errno;
}

// posix_spawn can change the folder only since glibc 2.29, which many clusters lack.
[[gnu::noinline]] pid_t fork_to(const Launch& launch, char* const* words, char* const* environment,
                                const std::vector<int>& inherited, volatile int& error) {
  const pid_t child = vfork();
  if (child == 0) {
    error = become(launch, words, environment, inherited);
    _exit(127);
  }
  return child;
}

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw_error(errno);
}

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw_error(errno);
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

pid_t start_process(const Launch& launch) {
  volatile int error = 0;
  const pid_t child =
      fork_to(launch, as_c_list(launch.words).data(), as_c_list(launch.environment).data(),
              descriptors_beyond_the_standard(), error);
  if (child < 0) throw_error(errno);
  if (error == 0) return child;
  wait_for(child);
  throw_error(error);
}

std::vector<std::string> environment_without_mpi() {
  std::vector<std::string> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    // Those of a SLURM job stay. Those of its step tell MPI that srun has started the process.
    const auto prefixes = {"OMPI_",          "ORTE_",      "PMIX_",
                           "PMI_",           "PRTE_",      "SLURM_STEP",
                           "SLURM_PMI",      "SLURM_PTY_", "SLURM_SRUN_COMM_",
                           "SLURM_TASK_PID="};
    const bool is_mpi =
        std::ranges::any_of(prefixes, [&](auto* p) { return variable.starts_with(p); });
    if (!is_mpi || variable.starts_with("OMPI_ALLOW_RUN_AS_ROOT")) kept.emplace_back(variable);
  }
  return kept;
}

Reaper::Reaper(const std::filesystem::path& scratch) {
  Pipe lifeline;
  lifeline_ = std::move(lifeline.writing);
  // While the reaper holds the pipe, no other has its name, on this machine.
  const auto pipe_name =
      std::filesystem::read_symlink(fmt::format("/proc/self/fd/{}", int{lifeline_}));
  mark_ = fmt::format("CMATUNE_KEEPER={}", pipe_name.string());
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  group_ = start_process({{"/bin/sh", "-c", kReaperScript, "cmatune-reaper", mark_, scratch},
                          environment_without_mpi(),
                          "/",
                          lifeline.reading,
                          nowhere,
                          nowhere});
}

Reaper::~Reaper() {
  lifeline_.close();
  wait_for(group_);
  for (const pid_t child : children_) {
    kill(child, SIGKILL);
    wait_for(child);
  }
}

pid_t Reaper::start(Launch launch) {
  launch.group = group_;
  launch.environment.push_back(mark_);
  return children_.emplace_back(start_process(launch));
}

std::optional<int> Reaper::reap(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, WNOHANG) == 0) return {};
  std::erase(children_, child);
  return status;
}

}  // namespace cmatune
