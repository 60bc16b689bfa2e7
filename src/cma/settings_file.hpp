// Settings as a TOML file of `parameter = value` lines.
#pragma once

#include <filesystem>
#include <string_view>

#include "cmatune/settings.hpp"

namespace cmatune {

/// A missing parameter takes its default. `file` is named in messages. Throws InputError.
Settings parse_settings(std::string_view text, const std::filesystem::path& file);
Settings read_settings(const std::filesystem::path& file);

}  // namespace cmatune
