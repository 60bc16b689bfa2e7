#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/clock.hpp"
#include "base/units.hpp"
#include "parallel/launcher.hpp"

namespace cmatune {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

// A rank's standard error is a pipe to mpirun, so it is mpirun's own that counts.
bool writes_to_terminal() {
  const char* const terminal = std::getenv("TERM");
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return false;
  if (!launched()) return isatty(STDERR_FILENO) == 1;
  std::error_code unknown;
  const std::string target =
      std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", getppid()), unknown).string();
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

}  // namespace

void print_notice(const std::string& line) {
  std::fprintf(stderr, "%s%s\n", writes_to_terminal() ? kEraseLine : "", line.c_str());
}

Progress::Progress(double share)
    : on_terminal_(writes_to_terminal()),
      first_share_(share),
      start_(clock_seconds()),
      next_(start_ + (on_terminal_ ? 0.1 : 0.5)) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs(kEraseLine, stderr);
}

bool Progress::is_due() const { return clock_seconds() >= next_; }

void Progress::show(double share, std::string_view detail) {
  const double now = clock_seconds();
  const double elapsed = now - start_;
  std::string line = fmt::format("{:3.0f}%  {}", std::floor(100 * share), detail);
  if (share > first_share_) {
    line += fmt::format(", {} left", duration_text(elapsed * (1 - share) / (share - first_share_)));
  }
  if (on_terminal_) {
    constexpr std::size_t kBarWidth = 16;
    const std::string filled(static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * kBarWidth),
                             '#');
    line = fmt::format("{}[{:.<{}}] {}", kEraseLine, filled, kBarWidth, line);
  } else {
    line += '\n';
  }
  std::fputs(line.c_str(), stderr);
  next_ = now + (on_terminal_ ? 0.1 : std::clamp(elapsed, 1.0, 300.0));
}

}  // namespace cmatune
