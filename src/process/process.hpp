#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cmatune {

class Descriptor {
 public:
  Descriptor() = default;
  /// Throws std::system_error if `number` reports a failure.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  /// Negative once closed.
  operator int() const { return number_; }
  void close();

 private:
  int number_ = -1;
};

/// No child inherits its ends unless it is given them.
struct Pipe {
  Pipe();
  Descriptor reading;
  Descriptor writing;
};

struct Launch {
  std::vector<std::string> words;
  std::vector<std::string> environment;
  std::filesystem::path folder;
  int input;
  int output;
  int errors;
  pid_t group = 0;  ///< 0 for a new one.
};

/// The child has no other descriptor and no blocked signal. Throws std::system_error.
pid_t start_process(const Launch& launch);

/// This process's, less what would make a child think it is one of our MPI ranks, or a task of
/// srun.
std::vector<std::string> environment_without_mpi();

/// Ends the processes in its care, and all that they started, when it is destroyed or this process
/// dies in any way. SIGKILL leaves no time to clean up, so the work is done by a small process that
/// waits for a pipe to close. It finds them by their process group, and those that left the group
/// by a mark in their environment.
class Reaper {
 public:
  /// `scratch`, if any, is removed with them.
  explicit Reaper(const std::filesystem::path& scratch = {});
  Reaper(const Reaper&) = delete;
  ~Reaper();

  pid_t start(Launch launch);
  /// The status of one that has ended, as from waitpid.
  std::optional<int> reap(pid_t child);

 private:
  std::string mark_;
  Descriptor lifeline_;
  pid_t group_;
  std::vector<pid_t> children_;
};

}  // namespace cmatune
