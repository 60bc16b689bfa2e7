#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cmatune {

/// Without white space at either end.
std::string_view trimmed(std::string_view text);

/// Whether two ASCII words differ in letter case at most.
bool same_word(std::string_view a, std::string_view b);

/// The whole text as a number, in any locale. "nan" and "inf" are numbers.
std::optional<double> parse_number(std::string_view text);

/// Likewise, as a whole number; also from "2e3" and "10.0".
std::optional<std::int64_t> parse_whole(std::string_view text);

/// A user's text for a message: in quotes, control characters escaped, shortened if long.
std::string in_quotes(std::string_view text);

std::string capitalised(std::string_view text);

/// Sorted numbers as a list with ranges, as in "1,3,7-9".
std::string describe_numbers(std::span<const int> numbers);

}  // namespace cmatune
