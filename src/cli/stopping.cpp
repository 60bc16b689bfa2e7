#include "cli/stopping.hpp"

#include <csignal>
#include <limits>

#include "parallel/launcher.hpp"

namespace cmatune {

void hold_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  if (!launched()) {
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

std::optional<std::string_view> stop_signal() {
  sigset_t pending;
  sigpending(&pending);
  if (sigismember(&pending, SIGUSR1) == 1) return "USR1";
  if (sigismember(&pending, SIGINT) == 1) return "INT";
  if (sigismember(&pending, SIGTERM) == 1) return "TERM";
  return std::nullopt;
}

Option time_limit_option() {
  return {"--time-limit", "TIME", "Stop after this long with exit status 75, as in 3h50m"};
}

JobClock::JobClock(const Arguments& arguments)
    : limit_(arguments.has("--time-limit") ? arguments.seconds("--time-limit")
                                           : std::numeric_limits<double>::infinity()) {}

std::string stop_cause() {
  const std::optional<std::string_view> signal = stop_signal();
  return signal ? "signal " + std::string(*signal) : "--time-limit";
}

}  // namespace cmatune
