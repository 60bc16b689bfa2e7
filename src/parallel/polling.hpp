#pragma once

#include <algorithm>
#include <thread>

#include "base/clock.hpp"

namespace cmatune {

/// How long to sleep before looking for messages again. A blocking MPI receive would burn a core;
/// this spins through the short waits between tasks, and adds a sixteenth to a longer one.
inline Seconds polling_pause(double seconds_waited) {
  constexpr double kSpin = 1.5e-3;
  constexpr double kLongest = 2e-3;
  return Seconds(seconds_waited < kSpin ? 0 : std::min(seconds_waited / 16, kLongest));
}

inline void pause_after(double seconds_waited) {
  const Seconds pause = polling_pause(seconds_waited);
  if (pause.count() > 0) return std::this_thread::sleep_for(pause);
  std::this_thread::yield();
}

}  // namespace cmatune
