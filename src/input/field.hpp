#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cmatune {

/// A value that a user gave, in a TOML file or on the command line. It knows where it stood, so
/// its readers can throw an InputError that names the place, the key, the value and what is
/// allowed.
struct Field {
  enum class Kind { text, number, flag, array, table, date };

  std::string place;  ///< Such as "f20.toml, line 7"; empty on the command line.
  std::string path;   ///< Such as "tuning.evaluations" or "--budget".
  std::string key;    ///< The last part of the path.
  Kind kind = Kind::text;
  std::string spelling;  ///< Of anything but an array or a table.
  std::vector<Field> children;

  /// For values that come from a program, not from a file.
  template <class T>
  static Field of(const std::string& key, const T& value) {
    return {{},
            key,
            key,
            std::is_arithmetic_v<T> ? Kind::number : Kind::text,
            fmt::format("{}", value)};
  }
  static Field table_of(const std::string& key, std::vector<Field> children) {
    return {{}, key, key, Kind::table, {}, std::move(children)};
  }

  /// "<place>: <path> <complaint>"
  [[noreturn]] void fail(std::string_view complaint) const;
  /// "<place>: <path> is <value>; allowed: <allowed>"
  [[noreturn]] void refuse(std::string_view allowed) const;
  [[nodiscard]] std::string shown() const;

  /// Requires a table with these keys at most. Letter case does not count, here or in `find`.
  void allow_keys(const std::vector<std::string_view>& keys) const;
  [[nodiscard]] const Field* find(std::string_view name) const;
  [[nodiscard]] const Field& require(std::string_view name, std::string_view allowed) const;

  /// An array's elements, of which there must be one at least, or else the value itself.
  [[nodiscard]] std::span<const Field> items() const;

  [[nodiscard]] std::string line_of_text(std::size_t longest) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double min, double max) const;
  [[nodiscard]] std::int64_t whole(std::int64_t min, std::int64_t max) const;
  /// The index of the name that it spells.
  [[nodiscard]] int one_of(const std::vector<std::string_view>& names) const;
  /// Sorted and without repeats, from 3, [1, 3] or "1,3,7-9".
  [[nodiscard]] std::vector<int> whole_set(int min, int max, int most) const;
};

/// The root table. `file` is named in messages. Throws InputError.
Field parse_toml(std::string_view text, const std::filesystem::path& file);

/// Throws InputError if the file cannot be read or is too large for a TOML file of ours.
std::string read_toml_text(const std::filesystem::path& file);

}  // namespace cmatune
