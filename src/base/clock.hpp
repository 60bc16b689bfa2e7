#pragma once

#include <chrono>
#include <ctime>

namespace cmatune {

using Seconds = std::chrono::duration<double>;

/// Seconds since some fixed moment.
inline double clock_seconds() {
  return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Unlike the time of day, it does not depend on what else the machine is doing.
inline double processor_seconds() { return 1.0 * std::clock() / CLOCKS_PER_SEC; }

}  // namespace cmatune
