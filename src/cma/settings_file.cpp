#include "cma/settings_file.hpp"

#include "cma/parameters.hpp"
#include "space/configuration_file.hpp"

namespace cmatune {

Settings parse_settings(std::string_view text, const std::filesystem::path& file) {
  const Field table = parse_toml(text, file);
  // A failed export leaves such a file, and the defaults would then pass for tuned settings.
  if (table.children.empty()) table.fail("is empty; allowed: lines such as lambda = 10");
  return settings_of(read_configuration(table, cma_schema()));
}

Settings read_settings(const std::filesystem::path& file) {
  return parse_settings(read_toml_text(file), file);
}

}  // namespace cmatune
