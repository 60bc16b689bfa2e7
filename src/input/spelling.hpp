// Matches what users typed against the names that exist.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cmatune {

/// In lower case, without spaces and punctuation: "Step-Size" and "step size" are both "stepsize".
std::string bare_name(std::string_view name);

/// The name that `typed` most likely is a misspelling of, if any.
std::optional<std::string_view> nearest_name(std::string_view typed,
                                             std::span<const std::string_view> names);

/// For messages: " (did you mean lambda?)", or nothing.
std::string spelling_hint(std::string_view typed, std::span<const std::string_view> names);

}  // namespace cmatune
