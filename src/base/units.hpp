// Quantities for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cmatune {

/// As in "4.2s", "3m05s" or "26h10m", which --time-limit reads.
std::string duration_text(double seconds);

/// As in "12.5 MB".
std::string size_text(double bytes);

/// As in "1 rank" or "2 ranks".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace cmatune
