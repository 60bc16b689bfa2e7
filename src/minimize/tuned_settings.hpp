#pragma once

#include <filesystem>
#include <string>

#include "cmatune/settings.hpp"

namespace cmatune {

struct TunedSettings {
  Settings advised;  ///< As in `Advice`.
  Settings tuned;
  std::string note;
};

/// As `advice_in`. Throws InputError, also if the results are another target's.
TunedSettings tuned_settings_in(const std::filesystem::path& results, std::string_view problem);

}  // namespace cmatune
