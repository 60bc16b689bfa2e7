// From a TOML file to Fields: the only use of toml++.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <cerrno>
#include <fstream>
#include <map>
#include <system_error>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "input/field.hpp"

namespace cmatune {
namespace {

constexpr std::size_t kLargestTomlFile = 1'000'000;

Field field_of(const toml::node& node, const std::string& file, std::string path,
               std::string_view key) {
  Field field{
      .place = path.empty() ? file : fmt::format("{}, line {}", file, node.source().begin.line),
      .path = std::move(path),
      .key = std::string(key)};
  const auto set = [&](Field::Kind kind, std::string spelling) {
    field.kind = kind;
    field.spelling = std::move(spelling);
  };
  if (const auto* table = node.as_table()) {
    field.kind = Field::Kind::table;
    const std::string prefix = field.path.empty() ? "" : field.path + '.';
    // In the order of the file, which is that of a runner's switches.
    std::multimap<toml::source_position, std::pair<std::string_view, const toml::node*>> in_order;
    for (const auto& [name, child] : *table)
      in_order.insert({name.source().begin, {name.str(), &child}});
    for (const auto& [position, entry] : in_order) {
      const auto& [name, child] = entry;
      field.children.push_back(field_of(*child, file, prefix + std::string(name), name));
    }
  } else if (const auto* array = node.as_array()) {
    field.kind = Field::Kind::array;
    for (const auto& child : *array)
      field.children.push_back(field_of(child, file, field.path, key));
  } else if (const auto* text = node.as_string()) {
    set(Field::Kind::text, text->get());
  } else if (const auto* whole = node.as_integer()) {
    set(Field::Kind::number, fmt::to_string(whole->get()));
  } else if (const auto* real = node.as_floating_point()) {
    set(Field::Kind::number, fmt::to_string(real->get()));
  } else if (const auto* flag = node.as_boolean()) {
    set(Field::Kind::flag, fmt::to_string(flag->get()));
  } else {
    set(Field::Kind::date, "a date or time");
  }
  return field;
}

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1; --number) text.remove_prefix(text.find('\n') + 1);
  return trimmed(text.substr(0, text.find('\n')));
}

}  // namespace

Field parse_toml(std::string_view text, const std::filesystem::path& file) {
  try {
    return field_of(toml::parse(text), file.string(), "", "");
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    throw InputError(fmt::format("{}, line {}: {} is not valid TOML in UTF-8. {}", file.string(),
                                 line, in_quotes(line_of(text, line)), error.description()));
  }
}

std::string read_toml_text(const std::filesystem::path& file) {
  std::string text(kLargestTomlFile + 1, '\0');
  std::ifstream input(file, std::ios::binary);
  if (input) input.read(text.data(), std::ssize(text));
  if (input.fail() && !input.eof()) {
    throw InputError(
        fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
  }
  if (!input.eof()) {
    throw InputError(fmt::format("{} is too large; allowed: a TOML file of {} bytes at most",
                                 file.string(), kLargestTomlFile));
  }
  return text.substr(0, input.gcount());
}

}  // namespace cmatune
