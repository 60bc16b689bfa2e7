#include "input/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace cmatune {
namespace {

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string bare_name(std::string_view name) {
  std::string bare;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) bare += static_cast<char>(std::tolower(letter));
  }
  return bare;
}

std::optional<std::string_view> nearest_name(std::string_view typed,
                                             std::span<const std::string_view> names) {
  const std::string bare = bare_name(typed);
  std::optional<std::string_view> nearest;
  std::size_t least = bare.size() / 3 + 1;
  for (const std::string_view name : names) {
    const std::size_t distance = edit_distance(bare, bare_name(name));
    if (distance >= least) continue;
    least = distance;
    nearest = name;
  }
  if (nearest || bare.size() < 2) return nearest;
  for (const std::string_view name : names) {
    if (bare_name(name).starts_with(bare)) return name;
  }
  return {};
}

std::string spelling_hint(std::string_view typed, std::span<const std::string_view> names) {
  const auto nearest = nearest_name(typed, names);
  return nearest ? fmt::format(" (did you mean {}?)", *nearest) : "";
}

}  // namespace cmatune
